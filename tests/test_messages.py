"""A message is put into words where it is shown, in the language of that place."""

import ctypes
import io
import json
import os
import pickle
import plistlib
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from rich.cells import cell_len

from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.cli.main import _COMMANDS, main
from spacy_mpbcner.core import user_language as choosing
from spacy_mpbcner.core.messages import Message
from spacy_mpbcner.core.user_language import LANGUAGE_VARIABLE, user_language
from spacy_mpbcner.project.store.database import ProjectRefusal

from .helpers import RECORDS, write_jsonl

NESTED = Message(
    "corpus:note",
    name=Path("{甲}.txt"),
    what=MpbcnerError("corpus:label_dropped", label="LOC"),
    count=1200,
    places=[Message("core:line", number=3), "b.txt"],
)


@pytest.fixture
def chinese(monkeypatch):
    monkeypatch.setenv(LANGUAGE_VARIABLE, "zh")


@pytest.fixture
def no_variables(monkeypatch):
    for name in (LANGUAGE_VARIABLE, "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    choosing._desktop_language.cache_clear()
    yield
    choosing._desktop_language.cache_clear()


def test_parameters_are_worded_in_the_same_language_and_texts_stay_texts():
    assert NESTED.words("en") == "{甲}.txt: LOC entities dropped: 1,200 (first at line 3, b.txt)"
    assert NESTED.words("zh") == "{甲}.txt：去掉了 LOC 类的实体：1,200（首见于：第 3 行、b.txt）"


def test_a_message_survives_json_and_another_process():
    stored = Message.from_json(json.loads(json.dumps(NESTED.to_json())))
    assert stored == NESTED and stored.words("zh") == NESTED.words("zh")
    for kind in (MpbcnerError, MpbcnerWarning, ProjectRefusal):
        copy = pickle.loads(pickle.dumps(kind(NESTED)))
        assert (type(copy), copy.message, str(copy)) == (kind, NESTED, NESTED.words("en"))


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("a.docx: it has a {password}.", "a.docx: it has a {password}."),
        ({"code": "later:code", "parameters": {"path": "a.docx"}}, "later:code a.docx"),
        ({"code": "core:line", "parameters": {"row": 3}}, "core:line 3"),
        ({"code": "corpus:line_too_long", "parameters": {"limit": "x"}}, "corpus:line_too_long x"),
    ],
)
def test_what_another_version_stored_still_shows(stored, shown):
    assert Message.from_json(stored).words("zh") == shown


def test_the_page_is_told_of_its_controls_and_not_of_flags():
    cause = Message("formats:ambiguous", choices=["--format msra", "--format text"])
    message = Message("core:at", place="a.txt", cause=cause)
    assert "--format msra 或 --format text" in message.words("zh")
    assert "“格式”" in (shown := message.words("zh", on_page=True)) and "--" not in shown


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "zh_CN.GBK"}, "zh"),
        ({"LANG": "zh_TW.UTF-8", "LC_ALL": ""}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "zh_CN.UTF-8", LANGUAGE_VARIABLE: "en"}, "en"),
        ({"LC_ALL": "en_US.UTF-8", LANGUAGE_VARIABLE: "ZH-cn"}, "zh"),
    ],
)
def test_the_language_is_the_systems_unless_ours_is_set(
    no_variables, monkeypatch, variables, language
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert user_language() == language


@pytest.mark.parametrize(("number", "language"), [(0x804, "zh"), (0x404, "zh"), (0x409, "en")])
def test_windows_is_asked_for_its_display_language(no_variables, monkeypatch, number, language):
    windows = SimpleNamespace(kernel32=SimpleNamespace(GetUserDefaultUILanguage=lambda: number))
    monkeypatch.setattr(ctypes, "windll", windows, raising=False)
    monkeypatch.setattr(choosing, "sys", SimpleNamespace(platform="win32"))
    assert user_language() == language


def test_macos_gives_its_first_preferred_language(no_variables, monkeypatch, tmp_path):
    (folder := tmp_path / "Library" / "Preferences").mkdir(parents=True)
    settings = plistlib.dumps({"AppleLanguages": ["zh-Hans-CN", "en"]}, fmt=plistlib.FMT_BINARY)
    (folder / ".GlobalPreferences.plist").write_bytes(settings)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(choosing, "sys", SimpleNamespace(platform="darwin"))
    assert user_language() == "zh"


@pytest.mark.parametrize("command", ["", *_COMMANDS])
def test_help_is_chinese_and_fits_the_window(chinese, monkeypatch, capsys, command):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    usage, _, rest = capsys.readouterr().out.partition("\n\n")
    assert usage.startswith("用法：mpbcner") and "显示本帮助并退出" in rest
    assert not re.findall(r"\b(?:the|and|of|for|options|arguments|default:)(?= |:)", rest)
    assert max(map(cell_len, rest.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ("convert a", "缺少必需的参数：-o/--output"),
        ("convert a -o", "参数 -o/--output：后面需要跟一个值"),
        ("convert a -o b --wat", "无法识别的参数：--wat"),
        ("convert a -o b --to pdf", "不能是 'pdf'"),
        ("sample a -o b -k 0", "'0' 不是正整数"),
    ],
)
def test_argparse_refuses_in_chinese(chinese, capsys, arguments, shown):
    with pytest.raises(SystemExit):
        main(arguments.split())
    assert shown in capsys.readouterr().err


def test_errors_and_tables_are_chinese_and_json_is_the_same(chinese, cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert cli("check", "a", status=1).err == "错误：无法读取 a：没有这个文件或文件夹。\n"
    write_jsonl(tmp_path / "a", [*RECORDS, RECORDS[0]])
    shown, for_programs = cli("check", "a").out, cli("check", "a", "--json").out
    assert "长度中位数" in shown and "重复的文本：1\n" in shown
    monkeypatch.setenv(LANGUAGE_VARIABLE, "en")
    assert cli("check", "a", "--json").out == for_programs


@pytest.mark.parametrize(
    ("encoding", "is_terminal", "shown"),
    [
        ("gbk", True, "错误：无法读取 \\U0001f600：".encode("gbk")),
        ("ascii", True, b"\\u9519\\u8bef"),
        ("gbk", False, "错误：无法读取 😀：".encode()),
    ],
)
def test_a_terminal_gets_its_own_encoding(chinese, monkeypatch, encoding, is_terminal, shown):
    class Screen(io.BytesIO):
        def isatty(self):
            return is_terminal

    monkeypatch.setattr(sys, "stderr", stream := io.TextIOWrapper(Screen(), encoding))
    assert not os.path.exists("😀") and main(["check", "😀"]) == 1
    stream.flush()
    assert stream.buffer.getvalue().startswith(shown)

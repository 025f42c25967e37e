import errno
import json
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import openpyxl
import pytest
import spacy

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.core.user_language import LANGUAGE_VARIABLE
from spacy_mpbcner.workflow.files import outputs
from spacy_mpbcner.workflow.files.outputs import new_file
from spacy_mpbcner.workflow.files.saving import claim_folder, save_pipeline
from spacy_mpbcner.workflow.predict import prediction
from spacy_mpbcner.workflow.train import training

from .helpers import RECORDS, ROOT, record, write_jsonl
from .test_cli import train_arguments

COMMAND = [sys.executable, "-m", "spacy_mpbcner"]
CONTROLS = "\x1b[2J\x07\x9b\x7f\u202e\r"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def snapshot():
    return {one: one.is_file() and one.read_bytes() for one in Path().rglob("*")}


def after(monkeypatch, module, name, action):
    original = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: (original(*a, **k), action())[0])


@pytest.mark.parametrize(
    "line",
    [
        "sample train.jsonl -k 1 -o train.jsonl",
        "sample link.jsonl -k 1 -o train.jsonl",
        "convert train.jsonl -o link.jsonl",
        "convert train.jsonl -o hard.jsonl",
        "sample docs -k 1 --exclude train.jsonl -o train.jsonl",
        "suggest docs -n 1 -o docs/a.txt --to inline",
        "convert docs -o far/b.txt --to inline",
        "convert docs/a.txt -o docs/a.ann --to inline",
        "convert docs/a.ann -o docs/a.txt --to inline",
        "convert train.jsonl --names LOC=far/b.txt -o far/b.txt --to inline",
        "predict model docs -o model/mpbcner/network.json --to jsonl",
        "evaluate model train.jsonl --html train.jsonl",
        "train train.jsonl --labels model/meta.json -o model",
        "train train.jsonl --encoder model -o model",
        "train train.jsonl --preset model/config.cfg -o model",
        "train train.jsonl --set components.mpbcner.source=model -o model",
    ],
)
def test_an_output_that_is_an_input_is_refused(cli, corpus, line):
    shutil.copytree(ROOT / "tests/saved/format-3/pipeline", "model")
    for name in ("docs/a.txt", "docs/a.ann", "far/b.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("x")
    os.symlink("../far", "docs/linked")
    os.symlink(".", "docs/loop")
    os.symlink(corpus, "link.jsonl")
    os.link(corpus, "hard.jsonl")
    before = snapshot()
    assert "would destroy the input" in cli(*line.split(), "--overwrite", status=1).err
    assert snapshot() == before


def test_a_file_that_the_shell_gives_is_an_input_too(corpus):
    with corpus.open() as given:
        line = [*COMMAND, "sample", "-", "-k", "1", "-o", corpus, "--overwrite"]
        assert b"would destroy" in subprocess.run(line, stdin=given, capture_output=True).stderr


def test_a_result_among_the_documents_can_be_made_again(cli):
    Path("a.txt").write_text("x")
    for _ in range(2):
        assert ": 1" in cli("convert", ".", "-o", "out.jsonl", "--overwrite").err


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_file_that_appears_during_the_run_stays(cli, saved, corpus, monkeypatch, name):
    after(monkeypatch, prediction, "predict_records", lambda: Path(name).write_text("mine"))
    errors = cli("predict", saved, corpus, "-o", name, status=1).err
    assert "Give --overwrite" in errors and "--resume" in errors
    assert Path(name).read_text() == "mine"


def test_a_file_that_appears_while_converting_stays():
    with pytest.raises(MpbcnerError, match="exists"), new_file(Path("out"), overwrite=False):
        Path("out").write_text("mine")
    assert snapshot() == {Path("out"): b"mine"}


@pytest.fixture
def open_in_excel(monkeypatch):
    """Windows then lets nobody else write to that file, or replace it."""
    held = set()

    def refusing(original, position):
        def call(*arguments):
            if Path(arguments[position]).name in held:
                raise PermissionError(errno.EACCES, "Permission denied", arguments[position])
            return original(*arguments)

        return call

    monkeypatch.setattr(outputs, "open", refusing(open, 0), raising=False)
    monkeypatch.setattr(os, "replace", refusing(os.replace, 1))
    return lambda name: (Path(name).write_text("mine"), held.add(name))


def test_an_output_that_is_open_in_excel_is_told_before_the_work(cli, corpus, open_in_excel):
    open_in_excel("out.xlsx")
    errors = cli("predict", "never-loaded", corpus, "-o", "out.xlsx", "--overwrite", status=1).err
    assert "out.xlsx is open in another program" in errors
    assert sorted(os.listdir()) == ["out.xlsx", "train.jsonl"]


def test_work_is_kept_if_its_output_is_opened_while_it_is_written(open_in_excel):
    with pytest.raises(MpbcnerError) as caught, new_file(Path("out.xlsx"), overwrite=True) as new:
        new.write(b"work")
        open_in_excel("out.xlsx")
    [kept] = Path().glob("out-kept-*.xlsx")
    assert snapshot() == {Path("out.xlsx"): b"mine", kept: b"work"}
    assert kept.name in str(caught.value)


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx"])
def test_predictions_are_kept_if_their_output_is_opened(
    cli, corpus, monkeypatch, open_in_excel, name
):
    after(monkeypatch, prediction, "predict_records", lambda: open_in_excel(name))
    words = ["predict", ROOT / "tests/saved/format-5/export", corpus, "-o", name, "--overwrite"]
    assert "--resume" in cli(*words, status=1).err
    assert Path(name).read_text() == "mine"
    assert len(Path(f"{name}.partial").read_bytes().splitlines()) == len(RECORDS)


def test_people_get_their_own_language_and_programs_english(cli, corpus, monkeypatch):
    monkeypatch.setenv(LANGUAGE_VARIABLE, "zh")
    for words in ("a.xlsx", "b.xlsx --headers zh", "c.xlsx --headers en", "d.csv"):
        cli("convert", corpus, "-o", *words.split())
    usual, chinese, english = (openpyxl.load_workbook(f"{one}.xlsx").sheetnames for one in "abc")
    assert usual == chinese != english
    assert Path("d.csv").read_text("utf-8-sig").splitlines()[0].isascii()


@pytest.mark.parametrize(
    "line",
    [
        "convert missing.txt -o out.jsonl",
        "convert train.jsonl -o train.jsonl/out.jsonl",
        "predict model train.jsonl -o out.jsonl",
        "train --labels missing.json -o out",
    ],
)
def test_the_systems_errors_are_in_chinese(cli, corpus, monkeypatch, line):
    shutil.copytree(ROOT / "tests/saved/format-5/export", "model")
    os.remove("model/meta.json")
    monkeypatch.setenv(LANGUAGE_VARIABLE, "zh")
    assert not re.search("[A-Za-z]{2} [a-z]{2}", cli(*line.split(), status=1).err)


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_a_model_whose_place_was_taken_is_kept(cli, encoder, corpus, monkeypatch, flags):
    after(monkeypatch, training, "train", lambda: os.makedirs("model/mine"))
    errors = cli("train", corpus, *train_arguments(encoder), "-o", "model", *flags, status=1).err
    assert spacy.load(errors.split("is kept in ")[1].strip()).pipe_names == ["mpbcner"]
    assert os.listdir("model") == ["mine"]


@pytest.mark.parametrize("mine", ["mpbcner/notes.txt", "vocab/old/a", "mpbcner/model"])
def test_overwriting_spares_files_at_any_depth(saved, mine):
    path = Path(shutil.copytree(saved, "model"), mine)
    path.parent.mkdir(exist_ok=True)
    path.touch()
    with pytest.raises(MpbcnerError, match="no part of the pipeline"):
        claim_folder(Path("model"), overwrite=True)


def test_earlier_pipelines_and_spacys_own_are_replaced(trained):
    other = spacy.blank("zh")
    for name in ("sentencizer", "entity_ruler", "span_ruler", "attribute_ruler", "ner"):
        other.add_pipe(name)
    other.initialize()
    other.to_disk("other")
    spacy.blank("en").to_disk("english")
    for old in [*ROOT.glob("tests/saved/format-*/*/"), "other", "english"]:
        save_pipeline(trained, Path(shutil.copytree(old, "model")), overwrite=True)
        assert sorted(os.listdir("model")) == ["config.cfg", "meta.json", "mpbcner", "vocab"]
        shutil.rmtree("model")


def test_the_working_folder_or_a_new_disk_takes_a_pipeline(trained):
    os.mkdir("lost+found")
    for overwrite in (False, True):
        save_pipeline(trained, Path(), overwrite=overwrite)
        assert spacy.load(Path()).pipe_names == ["mpbcner"] and os.path.isdir("lost+found")


def test_outputs_and_their_new_folders_get_ordinary_permissions(cli, encoder, corpus, monkeypatch):
    os.mkdir("folder")
    usual = {Path(name).is_dir(): os.stat(name).st_mode for name in ("folder", corpus)}
    after(monkeypatch, training, "train", lambda: os.makedirs("taken/mine"))
    cli("convert", corpus, "-o", "a/b/out.xlsx")
    places = ["-o", "taken", "--checkpoints", "c/steps"]
    cli("train", corpus, *train_arguments(encoder, 3), *places, status=1)
    assert len([*Path().glob("taken-kept-*"), *Path().glob("c/steps/step-*")]) == 4
    assert [one for one in Path().rglob("*") if one.stat().st_mode != usual[one.is_dir()]] == []


def press_ctrl_c():
    """A real signal would be ignored where the tests run as a background job."""
    raise KeyboardInterrupt


def test_a_stop_amid_the_swap_keeps_both_pipelines(trained, monkeypatch):
    shutil.copytree(ROOT / "tests/saved/format-1/pipeline", "model")
    before, stops = snapshot(), iter([False] * 5 + [True])
    after(monkeypatch, Path, "rename", lambda: next(stops, False) and press_ctrl_c())
    with pytest.raises(KeyboardInterrupt), pytest.warns(match="is kept in"):
        save_pipeline(trained, Path("model"), overwrite=True)
    (kept,) = Path().glob("model-kept-*")
    assert spacy.load(kept).pipe_names == ["mpbcner"]
    shutil.rmtree(kept)
    assert snapshot() == before


def test_a_terminated_run_leaves_nothing(cli, encoder, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    after(monkeypatch, training, "train", lambda: signal.raise_signal(signal.SIGTERM))
    places = ["-o", "a/b/model", "--checkpoints", "c/steps"]
    cli("train", corpus, *train_arguments(encoder, 3), *places, status=143)
    assert [one for one in os.listdir() if "torchinductor" not in one] == ["train.jsonl"]


@pytest.mark.parametrize("command", ["convert", "predict", "evaluate"])
def test_a_failed_run_takes_back_its_folders(cli, corpus, command):
    Path("bad.jsonl").write_text('{"text": 5}')
    given = ["bad.jsonl"] if command == "convert" else ["missing", corpus]
    cli(command, *given, "--html" if command == "evaluate" else "-o", "a/b/c.html", status=1)
    assert sorted(os.listdir()) == ["bad.jsonl", "train.jsonl"]


@linux_only
@pytest.mark.parametrize(
    "line",
    [
        "check train.jsonl > /dev/full",
        "convert train.jsonl -o - > /dev/full",
        "convert train.jsonl -o a/out.html",
        "convert train.jsonl -o a/out.xlsx",
    ],
)
def test_a_full_disk_gives_one_error_and_leaves_nothing(corpus, line):
    script = f'ulimit -f 2; TMPDIR=$PWD "$@" {line}'
    run = subprocess.run(["bash", "-c", script, "-", *COMMAND], capture_output=True, text=True)
    assert run.returncode == 1 and re.fullmatch("error: Cannot write .*Free some.*\n", run.stderr)
    assert os.listdir() == ["train.jsonl"]


@linux_only
def test_controls_are_escaped_on_a_terminal_and_exact_in_a_pipe(cli):
    import pty

    one = record(f"北京{CONTROLS}。", ("北京", f"L{CONTROLS}C"))
    path = write_jsonl(Path(f"{CONTROLS}.jsonl"), [one])
    ours, theirs = pty.openpty()
    subprocess.run([*COMMAND, "convert", path, "-o", "-"], stdout=theirs, check=True)
    shown = os.read(ours, 4096).decode().strip()
    assert json.loads(shown)["text"] == one["text"]
    as_json = cli("check", path, "--json").out
    assert list(json.loads(as_json)["labels"]) == [f"L{CONTROLS}C"]
    shown += as_json + cli("check", path).out + cli("check", f"{path}x", status=1).err
    shown += cli("sample", path, "-k", 2, "-o", "-").err
    assert not set(shown) & set("\x1b\x07\x9b\x7f\u202e\r")
    assert "\x07\x9b\x7f" in cli("convert", path, "-o", "-", "--to", "inline").out


def test_no_bar_is_drawn_into_a_pipe(cli, encoder, corpus):
    assert "\r" not in cli("train", corpus, *train_arguments(encoder, 3), "-o", "model").err


@pytest.mark.usefixtures("on_a_terminal")
def test_only_our_own_warnings_and_bars_are_shown(cli, encoder, saved, corpus, monkeypatch):
    def chatter():
        warnings.warn("[W095] chatter", stacklevel=1)
        assert not logging.getLogger("huggingface_hub").isEnabledFor(logging.WARNING)

    monkeypatch.setattr(sys, "warnoptions", [])
    after(monkeypatch, training, "train", chatter)
    errors = cli("train", corpus, *train_arguments(encoder), "-o", "model").err
    assert "\rTraining" in errors and not re.search("chatter|Loading weights", errors)
    pool = write_jsonl(Path("pool.jsonl"), [one | {"id": 1} for one in RECORDS])
    errors = cli("suggest", saved, pool, "-n", 9, "-o", "-", "--to", "inline").err
    assert "only 5 texts" in errors and "dropped" not in errors

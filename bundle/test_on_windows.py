"""The unpacked archive at $MPBCNER_BUNDLE, on Windows or, from scripts/test-windows.sh, in Wine."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import openpyxl
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

BUNDLE = Path(os.environ["MPBCNER_BUNDLE"])
SAVED = Path(__file__).parents[1] / "tests" / "saved"
DOCUMENTS = BUNDLE / "assets" / "audit" / "documents"
WINE = [] if sys.platform == "win32" else ["wine"]
SECONDS = 900
# Wine cannot take a file for a standard stream.
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
expect.set_options(timeout=1000 * SECONDS)


@pytest.fixture(autouse=True)
def office(tmp_path, monkeypatch):
    """No hub, and another Python's settings."""
    (folder := tmp_path / "我的 文件").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("PYTHONHOME", r"C:\Python27")
    monkeypatch.setenv("MPBCNER_LANGUAGE", "zh")


def windows_name(path):
    return "Z:" + str(path).replace("/", "\\") if WINE else str(path)


def start(script, *words):
    words = [windows_name(one) if isinstance(one, Path) else one for one in (script, *words)]
    return subprocess.Popen([*WINE, "cmd", "/c", "call", *words], **PIPES)


def mpbcner(*words, status=0):
    process = start(BUNDLE / "app" / "bin" / "mpbcner.bat", *words)
    output = process.communicate(timeout=SECONDS)[0].decode("utf-8", "replace")
    assert process.returncode == status, output
    return output


def read_jsonl(path):
    return [*map(json.loads, Path(path).read_bytes().splitlines())]


def pythons():
    """Those of the bundle, the eldest first. Wine's are no children of what started them."""
    own = windows_name(BUNDLE / "app")
    running = [one for one in psutil.process_iter(["cmdline"]) if one.info["cmdline"]]
    found = [one for one in running if one.info["cmdline"][0].startswith(own)]
    return sorted(found, key=psutil.Process.create_time)


@contextmanager
def launched(*words):
    with start(BUNDLE / "启动.bat", "--no-browser", "--port", "0", *words) as launcher:
        try:
            lines = (line.decode("utf-8", "replace") for line in launcher.stdout)
            yield next(found[0] for line in lines if (found := re.search(r"http://\S+", line)))
        finally:
            for one in pythons():
                with suppress(psutil.NoSuchProcess):
                    one.kill()


def test_the_page_ends_in_a_download_and_its_processes_end_with_it():
    def click(name):
        page.get_by_role("button", name=name, exact=True).click()

    with launched() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(locale="zh-CN")
        page.set_default_timeout(1000 * SECONDS)
        page.goto(address)
        page.get_by_label("项目名称").fill(f"审计 {os.getpid()}")
        click("新建")
        chooser = page.locator("#documents [type=file]:not([webkitdirectory])")
        chooser.set_input_files(DOCUMENTS / "审计报告.docx")
        expect(page.locator("#documents .badge")).to_have_text(["已读取"])
        for name in ("前往标注", "+ 金额", "开始标注", "结果", "开始运行"):
            click(name)
        with page.expect_download() as download:
            click("下载台账")
        download.value.save_as("台账.xlsx")
        server, *children = pythons()
        server.kill()  # As closing its window does, with no time to stop the others.
        assert children and not psutil.wait_procs(children, 60)[1]
    titles, *rows = openpyxl.load_workbook("台账.xlsx").active.values
    assert any(row[titles.index("金额（元）")] for row in rows)


def test_training_and_a_register_of_every_kind_of_file():
    examples = BUNDLE / "assets" / "audit" / "tr*.jsonl"
    mpbcner("train", examples, "-o", "模型", "--preset", "fast", "--set", "training.max_steps=2")
    rules = BUNDLE / "assets" / "audit" / "rules.csv"
    mpbcner("predict", "模型", DOCUMENTS, "--rules", rules, "-o", "台账.xlsx")
    titles, *rows = openpyxl.load_workbook("台账.xlsx").active.values
    by_model = [row for row in rows if row[titles.index("来源")] == "模型"]
    assert {row[titles.index("文件")] for row in by_model} == set(os.listdir(DOCUMENTS))
    assert "青审报〔2024〕12号" in [row[titles.index("原文")] for row in rows]


@pytest.mark.parametrize("kind", ["export", "pipeline"])
def test_child_processes_give_the_spans_that_linux_gave(kind):
    def scores(path):
        spans = ((n, span) for n, record in enumerate(read_jsonl(path)) for span in record["spans"])
        return {(n, one["start"], one["end"], one["label"]): one["score"] for n, one in spans}

    given = SAVED / "format-5" / "predicted.jsonl"
    mpbcner("predict", given.with_name(kind), given, "--processes", "2", "-o", "结果.jsonl")
    assert scores("结果.jsonl") == pytest.approx(scores(given), abs=1e-3)


def test_a_project_on_a_share_opens():
    project = shutil.copytree(SAVED / "project-3", Path("项目 #1").absolute())
    mpbcner("convert", "\\\\localhost\\" + windows_name(project).replace(":", "$"), "-o", "a.jsonl")
    texts = [one["text"] for one in read_jsonl(project / "labels.jsonl")]
    assert [one["text"] for one in read_jsonl("a.jsonl")] == texts


@pytest.mark.parametrize("depth", [1, 8])
def test_a_deep_document_is_read(depth):
    if WINE and depth == 8:
        pytest.skip("Wine 8's GetFinalPathNameByHandle fails past 260 characters")
    deep = Path("材料", *["某单位的审计材料" * 4] * depth).absolute()
    shutil.copytree(DOCUMENTS, deep if WINE else rf"\\?\{deep}", ignore=lambda *_: ["收款证明.png"])
    mpbcner("convert", "材料", "-o", "a.jsonl")
    read = {Path(one["file"]).name for one in read_jsonl("a.jsonl") if one["text"]}
    assert read == set(os.listdir(DOCUMENTS)) - {"收款证明.png"}


def test_an_output_that_another_program_holds_is_told():
    Path("a.xlsx").write_bytes(b"old")
    code = "import _winapi; _winapi.CreateFile('a.xlsx', 3 << 30, 1, 0, 3, 0, 0); input('held')"
    python = BUNDLE / "app" / "python.exe"
    with subprocess.Popen([*WINE, python, "-c", code], **PIPES) as excel:
        assert excel.stdout.read(4) == b"held"
        words = "convert", DOCUMENTS / "谈话记录.txt", "-o", "a.xlsx", "--overwrite"
        assert "Excel" in mpbcner(*words, status=1)
    assert Path("a.xlsx").read_bytes() == b"old"


@pytest.mark.skipif(not WINE, reason="only Wine turns a signal into one program's Ctrl-C")
def test_ctrl_c_closes_the_project():
    project = shutil.copytree(SAVED / "project-3", Path("项目"))
    with launched("--project", "项目"):
        server, *_ = running = pythons()
        server.send_signal(signal.SIGINT)
        assert len(running) > 1 and not psutil.wait_procs(running, SECONDS)[1]
    assert not [*project.glob("*-wal")]

"""The manual's examples. Labels come from the bundled corpus, and the encoder is a tiny one."""

import re
import shlex
import subprocess
import sys
import tomllib
import zipfile
from dataclasses import fields
from inspect import signature
from pathlib import Path

import openpyxl
import pytest
import spacy

import spacy_mpbcner
from spacy_mpbcner import fit
from spacy_mpbcner.cli.main import build_parser
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.sink import WriteOptions
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.model.engine.settings import PointerSettings
from spacy_mpbcner.pipeline.verifier.settings import VerifierSettings
from spacy_mpbcner.project.intake.adding import import_labels
from spacy_mpbcner.project.intake.scanning import read_documents
from spacy_mpbcner.project.session import Session
from spacy_mpbcner.project.store.database import connected
from spacy_mpbcner.workflow.files.writers import save_records
from spacy_mpbcner.workflow.labelling.workers import open_project
from spacy_mpbcner.workflow.train import training

from .document_files import paragraph, write_docx
from .helpers import MODEL, ROOT

PACKAGE = ROOT / "spacy_mpbcner"
ARCHITECTURE = ROOT / "docs" / "architecture.md"
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")])
OTHER_PAGES = [ROOT / "CHANGELOG.md", *ROOT.glob("assets/*/*.md"), *PACKAGE.rglob("*.md")]


def blocks(page, language, section=None):
    text = page.read_text("utf-8")
    if section:
        text = text.partition(f"\n## {section}\n")[2].partition("\n## ")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def commands(page, section=None):
    lines = "".join(blocks(page, "sh", section)).replace("\\\n", "").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def test_every_command_in_the_manual_parses():
    ours = [words[1:] for page in PAGES for words in commands(page) if words[0] == "mpbcner"]
    assert len([build_parser().parse_args(words) for words in ours]) > 30


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=lambda one: str(one.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    text = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
            assert anchor in slugs, (name, anchor)


@pytest.mark.filterwarnings("ignore:The encoder does not know")
def test_the_python_examples_run(saved_verified, encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model").symlink_to(saved_verified)
    Path("assets").symlink_to(ROOT / "assets")
    quick = {"encoder": encoder, "overrides": {"training.max_steps": 2, f"{MODEL}.start": None}}
    monkeypatch.setattr(training, "fit", lambda *given, **named: fit(*given, **named, **quick))
    # tests/test_spark.py has Spark's.
    examples = [one for page in PAGES for one in blocks(page, "python") if "spark." not in one]
    assert len(examples) > 5
    for example in examples:
        exec(example, {"spacy": spacy})


def test_the_tutorial_ends_in_a_package(cli, encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labelled = {one.text: one for one in read_corpus(ROOT / "assets" / "audit" / "train.jsonl")}
    for folder in ("documents", "packages"):
        Path(folder).mkdir()
    for number, text in enumerate(labelled):
        write_docx(Path("documents", f"{number}.docx"), paragraph(text))
    Path("documents", "old.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    Path("rules.csv").write_text(blocks(ROOT / "docs" / "tutorial.md", "csv")[0], encoding="utf-8")
    Path("assets").symlink_to(ROOT / "assets")
    quick = ["--encoder", encoder, "--set", "training.max_steps=40"]
    quick += ["--set", "components.mpbcner.model.head_rate=10.0"]
    quick += ["--set", "components.mpbcner.threshold=0.02"]
    steps = commands(ROOT / "docs" / "tutorial.md", "Make a register")
    steps += commands(ROOT / "docs" / "training.md", "In a text editor")
    steps += commands(ROOT / "docs" / "deployment.md", "Package a pipeline")
    for program, *words in steps:
        if words[0] == "label":  # tests/test_label_page.py has the page.
            session = Session(Path(words[-1]), Path(words[1]))
            with open_project(session), connected(session.folder) as db:
                read_documents(session)
                assert import_labels(db, labelled.values()).added == len(labelled)
        elif program == "mpbcner":
            cli(*words, *(quick if words[0] == "train" else []))
        elif words[:2] == ["-m", "spacy"]:
            subprocess.run([sys.executable, *words], check=True, capture_output=True)
        if words[0] == "suggest":
            picks = Path(words[words.index("-o") + 1])
            corrected = [labelled[one.text] for one in read_corpus(picks, ReadOptions("inline"))]
            with pytest.warns(UserWarning, match="other keys"):
                save_records(corrected, picks, WriteOptions("inline"), overwrite=True)
    assert "cross-validated" in Path("report.html").read_text("utf-8")
    register, demo = map(openpyxl.load_workbook, ("register.xlsx", "demo.xlsx"))
    assert register.active.max_row > 1 and register["skipped"]["A2"].value == "old.doc"
    found = [row[:6] for row in demo["entities"].values]
    assert ("青审报〔2024〕12号", "文号", None, 2, 2, "审计报告.docx; 整改报告.pdf") in found
    [path] = Path("packages").glob("zh_audit-1.0.0/dist/*.whl")
    with zipfile.ZipFile(path) as wheel:
        assert b"onnxruntime" in wheel.read("zh_audit-1.0.0.dist-info/METADATA")
        wheel.extractall("installed")
    assert spacy.load("installed/zh_audit/zh_audit-1.0.0").get_pipe("mpbcner").holder.is_exported


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*.zh.md")), ids=lambda page: page.name)
def test_a_chinese_page_is_in_step_with_the_english(page):
    def outline(page):
        lines = (" ".join(words) for words in commands(page))
        given = [re.sub(r"( --headers zh)? -o \S+\.xlsx", "", line) for line in lines]
        return given, re.findall(r"^(#+|-|\|) ", page.read_text("utf-8"), re.M)

    assert outline(page) == outline(page.with_name(page.name.replace(".zh", "")))
    assert f"(docs/{page.name})" in (ROOT / "README.zh.md").read_text("utf-8")


def test_every_stable_name_and_setting_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    names = [name for group in project["entry-points"].values() for name in group]
    names += [
        one.name for settings in (PointerSettings, VerifierSettings) for one in fields(settings)
    ]
    names += [*spacy_mpbcner.__all__, *list(signature(fit).parameters)[1:]]
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_the_architecture_names_what_exists():
    def defined(*files):
        source = "".join(one.read_text("utf-8") for one in files)
        return {*re.findall(r"^ *(?:def|class) (\w+)", source, re.M)}

    text = re.sub(r"```.*?```", "", ARCHITECTURE.read_text("utf-8"), flags=re.S)
    paths = re.findall(r"`(\w+/[\w/.]*)`", text)
    assert [one for one in paths if not ((PACKAGE / one).exists() or (ROOT / one).exists())] == []
    placed = re.findall(r"`([\w.]+)` \(`([\w/]+\.py)`\)", text)
    assert len(placed) > 20
    assert [name for name, at in placed if {*name.split(".")} - defined(PACKAGE / at)] == []
    names = {
        part
        for name in re.findall(r"`([A-Z][a-z][\w.]+|[a-z]+_\w+)`", text)
        for part in name.split(".")
    }
    assert names - defined(*PACKAGE.rglob("*.py")) == set()


def test_the_architectures_table_gives_its_rows(cli, saved, tmp_path):
    def cells(table):
        head, _, *body = (
            [one.strip() for one in row.split("|")[1:-1]] for row in table.splitlines()
        )
        return [head, *body]

    _, given, (head, *shown), _ = map(
        cells, re.findall(r"(?:^\|.*\n)+", ARCHITECTURE.read_text("utf-8"), re.M)
    )
    rows = ("".join(f"<w:tc>{paragraph(one)}</w:tc>" for one in row) for row in given)
    table = "".join(f"<w:tr>{row}</w:tr>" for row in rows)
    write_docx(tmp_path / "a.docx", f"{paragraph('单位：万元')}<w:tbl>{table}</w:tbl>")
    (tmp_path / "rules.csv").write_text("label,text\n金额,一元\n", encoding="utf-8")
    options = "--rules", tmp_path / "rules.csv", "--threshold", 1, "-o", tmp_path / "a.xlsx"
    cli("predict", saved, tmp_path / "a.docx", *options)
    titles, *found = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert [[str(row[titles.index(one)] or "") for one in head] for row in found[::2]] == shown

"""project.yml, and the wheels that it builds, away from the checkout."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
import spacy
import srsly
from PIL import Image

from spacy_mpbcner.model.runtime.backend import REQUIREMENT

from .helpers import RECORDS, ROOT, TEXTS, gold, read_jsonl, scored, write_jsonl

# As pip does it, in a fraction of the time.
UV_INSTALL = [sys.executable, "-m", "uv", "pip", "install", "--compile-bytecode"]


def run(*command, cwd, status=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "check out"
    for name in ("spacy_mpbcner", "configs", "scripts", "assets/audit"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (
        "project.yml",
        "pyproject.toml",
        "requirements-runtime.txt",
        "README.md",
        "LICENSE",
    ):
        shutil.copy(ROOT / name, folder)
    return folder


def new_environment(folder):
    """It borrows the dependencies. This checkout's editable install is not among them."""
    venv.create(folder)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"


def test_train_runs_first_and_the_wheels_work_elsewhere(project, encoder, corpus, tmp_path):
    def run_project(command):
        settings = ["--vars.encoder", encoder, "--vars.preset", "fast", "--vars.k", "5"]
        return run(
            sys.executable, "-m", "spacy", "project", "run", command, ".", *settings, cwd=project
        )

    run_project("train")
    # The rest of `all`, since a second training would show nothing new.
    config = srsly.read_yaml(project / "project.yml")
    config["workflows"]["all"].remove("train")
    srsly.write_yaml(project / "project.yml", config)
    run_project("all")
    assert "spans_sc_f" in json.loads((project / "metrics" / "scores.json").read_text())
    text = read_jsonl(project / "assets" / "audit" / "train.jsonl")[0]["text"]
    low = {"components.mpbcner.threshold": 0.0}
    expected = scored(spacy.load(project / "training" / "model-best", config=low)(text))

    programs = new_environment(tmp_path / "environment")
    wheels = [shutil.copy(wheel, tmp_path) for wheel in (project / "packages").rglob("*.whl")]
    shutil.rmtree(project)
    install = ["-m", "pip", "install", "--no-deps", "--no-index", "--ignore-installed"]
    run(programs / "python", *install, *wheels, cwd=tmp_path)
    code = "import importlib.metadata as m; print(m.requires('zh_mpbcner_model'))"
    assert "spacy-mpbcner" in run(programs / "python", "-c", code, cwd=tmp_path).replace("_", "-")
    texts = write_jsonl(tmp_path / "texts.jsonl", [{"text": text}])
    arguments = ["zh_mpbcner_model", texts, "-o", "out.jsonl", "--threshold", "0"]
    run(programs / "mpbcner", "predict", *arguments, cwd=tmp_path)
    spans = read_jsonl(tmp_path / "out.jsonl")[0]["spans"]
    kept = {(s["start"], s["end"], s["label"]): s["score"] for s in spans}
    assert kept and kept == pytest.approx({key: expected[key] for key in kept}, abs=1e-5)
    # `predict` keeps one reading of each sum.
    assert all(set(text[a:b]) & set("0123456789元") for a, b, _ in expected.keys() - kept.keys())
    (tmp_path / "labels.json").write_text('{"LOC": null}')
    run(programs / "mpbcner", "train", "--labels", "labels.json", "-o", "named", cwd=tmp_path)
    assert (5, 7, "LOC") in scored(spacy.load(tmp_path / "named")(TEXTS[0]))
    arguments = [corpus, "-o", "model", "--encoder", encoder, "--preset", "fast"]
    run(programs / "mpbcner", "train", *arguments, cwd=tmp_path)
    scores = scored(spacy.load(tmp_path / "model")(TEXTS[0]))
    assert {span for span, score in scores.items() if score > 0.9} == gold(RECORDS[0])


def test_an_export_runs_from_a_small_install_with_no_torch(project, tmp_path):
    venv.create(environment := tmp_path / "small", with_pip=True)
    python, saved = environment / "bin" / "python", ROOT / "tests" / "saved" / "format-4"
    for arguments in (["-r", "requirements-runtime.txt"], ["--no-deps", "."]):
        run(*UV_INSTALL, "--python", python, *arguments, cwd=project)
    files = [one for one in environment.rglob("*") if one.is_file() and not one.is_symlink()]
    assert sum(one.stat().st_size for one in files) < 500e6
    assert not {"torch", "transformers"} & {
        one.parent.name for one in files if one.parent.parent.name == "site-packages"
    }
    command = [python, "-I", "-m", "spacy_mpbcner"]
    run(
        *command,
        "predict",
        saved / "export",
        saved / "predicted.jsonl",
        "-o",
        "out.jsonl",
        cwd=tmp_path,
    )
    ours, theirs = (read_jsonl(one) for one in (tmp_path / "out.jsonl", saved / "predicted.jsonl"))
    assert list(map(gold, ours)) == list(map(gold, theirs))
    assert "LOC" in run(*command, "explain", saved / "export", TEXTS[0], cwd=tmp_path)
    code = "import spacy, sys; doc = spacy.load(sys.argv[1])(sys.argv[2]); print(doc.spans['sc'])"
    assert "北京银行" in run(python, "-I", "-c", code, saved / "export", TEXTS[0], cwd=tmp_path)
    Image.new("RGB", (40, 40)).save(tmp_path / "scan.png")
    printed = run(*command, "convert", "scan.png", "-o", "scan.jsonl", cwd=tmp_path, status=1)
    assert "lacks a library" in printed and "Traceback" not in printed
    for needs_torch in (
        ["explain", saved / "pipeline", TEXTS[0]],
        ["train", saved / "predicted.jsonl", "-o", "model"],
        ["label", "--project", "project"],
    ):
        printed = run(*command, *needs_torch, cwd=tmp_path, status=1)
        assert "needs torch" in printed and "Traceback" not in printed


def test_the_runtimes_requirements_are_ours_less_those_of_training_and_ocr():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    left_out = ("huggingface-hub", "torch", "transformers", "opencv", "rapidocr")
    wanted = [one for one in project["dependencies"] if not one.startswith(left_out)]
    lines = (ROOT / "requirements-runtime.txt").read_text("utf-8").splitlines()
    assert {line for line in lines if not line.startswith("#")} == {*wanted, REQUIREMENT}


def test_a_public_corpus_is_checked_against_its_md5(project, corpus):
    config = srsly.read_yaml(project / "project.yml")
    for asset in config["assets"]:
        asset |= {"url": corpus.as_uri(), "checksum": hashlib.md5(corpus.read_bytes()).hexdigest()}
    srsly.write_yaml(project / "project.yml", config)
    fetch = [sys.executable, "scripts/fetch_corpus.py", "msra", "raw", "--downloads", "kept"]
    run(*fetch, cwd=project)
    assert (project / "raw" / "test").read_bytes() == corpus.read_bytes()
    corpus.write_text("changed")
    run(*fetch, cwd=project)
    kept = project / "kept" / "msra" / "train.txt"
    kept.write_text("cut short")
    assert "Delete it" in run(*fetch, cwd=project, status=1)
    kept.unlink()
    assert "Expected the MD5" in run(*fetch, cwd=project, status=1)
    os.remove(corpus)
    assert "Cannot download" in run(*fetch, cwd=project, status=1)
    assert not kept.exists()

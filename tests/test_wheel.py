"""The wheel, installed outside the checkout. Only its dependencies are this environment's."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import openpyxl
import pytest

from .helpers import ROOT

PACKAGE = ROOT / "spacy_mpbcner"


def files_in(folder):
    files = (one for one in folder.rglob("*") if one.is_file() and "__pycache__" not in one.parts)
    return {one.relative_to(folder) for one in files if not one.name.startswith(".")}


def run(*words, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, words)), cwd=cwd, env=env, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment's folder of programs, and the package's folder in it."""
    folder = tmp_path_factory.mktemp("wheel")
    # A copy, since an earlier build's files would make up for any that this one lacks.
    for name in (PACKAGE.name, "configs"):
        shutil.copytree(ROOT / name, folder / "source" / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder / "source")
    build = [sys.executable, "-m", "build", "--installer", "uv"]
    run(*build, "--wheel", "--outdir", ".", "source", cwd=folder)
    venv.create(home := folder / "environment")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    scripts, library = Path(paths["scripts"]), Path(paths["purelib"])
    install = [sys.executable, "-m", "uv", "pip", "install", "--python", home]
    run(*install, "--no-deps", *folder.glob("*.whl"), cwd=folder)
    # A path that is added so has its own .pth files ignored, and so the editable install too.
    (library / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return scripts, library / PACKAGE.name


def test_the_wheel_has_every_file(installed):
    presets = {"configs" / one for one in files_in(ROOT / "configs")}
    assert files_in(installed[1]) == files_in(PACKAGE) | presets


def test_every_module_imports_from_the_wheel(installed, tmp_path):
    scripts, package = installed
    programs = ("__main__.py", "ddparser_worker.py")
    files = [one for one in files_in(PACKAGE) if one.suffix == ".py" and one.name not in programs]
    names = [".".join([PACKAGE.name, *one.with_suffix("").parts]) for one in files]
    names = [name.removesuffix(".__init__") for name in names]
    code = (
        "import importlib, sys\nfor n in sys.argv[1:]: print(importlib.import_module(n).__file__)"
    )
    found = run(scripts / "python", "-c", code, *names, cwd=tmp_path).splitlines()
    assert set(map(Path, found)) == {package / one for one in files}


def test_the_wheel_writes_a_register(installed, tmp_path):
    """tests/test_project.py trains from it."""
    mpbcner, audit = installed[0] / "mpbcner", ROOT / "assets" / "audit"
    export = ROOT / "tests" / "saved" / "format-4" / "export"
    options = ["--rules", audit / "rules.csv", "-o", "demo.xlsx"]
    run(mpbcner, "predict", export, audit / "documents" / "审计报告.docx", *options, cwd=tmp_path)
    names = [row[0] for row in openpyxl.load_workbook(tmp_path / "demo.xlsx")["entities"].values]
    assert "青审报〔2024〕12号" in names

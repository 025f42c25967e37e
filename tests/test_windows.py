"""Windows' own ways, as far as they show anywhere. bundle/test_on_windows.py needs Windows."""

import mimetypes
import shutil
import tomllib
from pathlib import Path, PureWindowsPath

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bundle import assembling
from spacy_mpbcner.cli.main import main
from spacy_mpbcner.cli.wildcards import expanded
from spacy_mpbcner.core.languages import CHINESE_ENCODER
from spacy_mpbcner.core.long_paths import extended_form
from spacy_mpbcner.project.store.database import connected
from spacy_mpbcner.web import hosting
from spacy_mpbcner.web.page import app
from spacy_mpbcner.workflow.labelling.opener import Opener

from .test_hosting import call

ROOT = assembling.ROOT


def test_the_bundle_pins_what_the_package_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    lines = (ROOT / "bundle" / "wheels.txt").read_text("utf-8").splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    for one in map(Requirement, project["dependencies"] + extras["export"] + extras["web"]):
        assert pins[canonicalize_name(one.name)] in one.specifier, one
    assert assembling.ENCODER == CHINESE_ENCODER


@pytest.mark.parametrize("names", [["app/Lib", "app/lib"], ["a" * 135]])
def test_the_bundle_has_no_name_that_windows_cannot_unpack(names):
    assembling.check_names(["app/Lib", "a" * 134])
    with pytest.raises(SystemExit, match="Windows"):
        assembling.check_names(names)


def test_wildcards_stand_for_their_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = ["审[1]乙.txt", "审[1]甲.txt", "审1.txt", "~$审.txt"]
    for name in names:
        Path(name).write_text("[北京](LOC)", "utf-8")
    assert expanded([Path("审[1]*"), Path("无*")]) == [*map(Path, [*names[:2], "无*"])]
    assert main(["convert", "*甲.txt", "-o", "a.jsonl"]) == 0
    assert "北京" in Path("a.jsonl").read_text("utf-8")
    assert main(["convert", "*.txt", "-o", "b.jsonl"]) == 1
    assert "stands for 3 files" in capsys.readouterr().err


def test_a_project_on_a_share_opens(tmp_path, monkeypatch):
    """Elsewhere than on Windows, the whole of such a path is one file's name."""

    class OnAShare(PureWindowsPath):
        def absolute(self):
            return self

    monkeypatch.chdir(tmp_path)
    folder = OnAShare(r"\\server\share\项目 #1 100%")
    shutil.copy(ROOT / "tests/saved/project-3/project.sqlite", str(folder / "project.sqlite"))
    with connected(folder) as db:
        assert db.execute("SELECT count(*) FROM types").fetchone()[0]


@pytest.mark.parametrize(
    ("path", "extended"),
    [(r"D:\材料", r"\\?\D:\材料"), (r"\\server\share\a", r"\\?\UNC\server\share\a")],
)
def test_the_extended_form_of_a_path(path, extended):
    assert extended_form(path) == extended_form(extended) == extended


def test_the_pages_files_keep_their_types_whatever_the_registry_says():
    static = Path(app.__file__).with_name("static")
    files = {one.suffix: one.name for one in static.iterdir()}
    for suffix in files:
        mimetypes.add_type("text/plain", suffix)
    with (
        hosting.listen("127.0.0.1", 0) as site,
        hosting.running(app.make_app(site, Opener()), site),
    ):
        kinds = [call(site.port, f"/{one}").getheader("content-type") for one in files.values()]
    wanted = ["image/svg+xml", "text/css", "text/html", "text/javascript"]
    assert sorted(kind.partition(";")[0] for kind in kinds) == wanted

"""Imports point downwards, and each layer keeps to the libraries that are its business."""

import ast
import re
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from .helpers import ROOT

PACKAGE = ROOT / "spacy_mpbcner"
# From the top, for each package that has layers. Names on one line do not import each other.
LAYERS = {
    "spacy_mpbcner": [
        "cli",
        "web",
        "workflow",
        "pipeline",
        "model project",  # Below the pipeline, since `spacy train` takes a project as a corpus.
        "corpus register view",
        "documents",
        "core",
    ],
    "spacy_mpbcner.model": ["network runtime", "engine", "graph"],
}
HEAVY = {"spacy", "thinc", "torch", "torch_geometric", "transformers", "onnxruntime"}
SQL = re.compile(
    r"\b(SELECT|PRAGMA|(INSERT|REPLACE) INTO|DELETE FROM|UPDATE \w+ SET|CREATE TABLE)\b"
    r"|\bsqlite3\b|\.execute(many|script)?\("
)


def upward_imports(source, package):
    """Those inside functions count too."""
    for node in ast.walk(ast.parse(source)):
        base = ""
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package) + "."
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if any(points_upwards(parent, package, base + alias.name) for parent in LAYERS):
                yield base + alias.name


def points_upwards(parent, importer, imported):
    if not (importer.startswith(f"{parent}.") and imported.startswith(f"{parent}.")):
        return False
    depths = {name: depth for depth, line in enumerate(LAYERS[parent]) for name in line.split()}
    own, other = (one.removeprefix(f"{parent}.").split(".")[0] for one in (importer, imported))
    return other not in (own, "__version__") and depths.get(other, -1) <= depths[own]


def test_no_import_points_upwards():
    found = {
        (file.name, name)
        for file in PACKAGE.glob("*/**/*.py")
        for package in [".".join(file.relative_to(ROOT).parent.parts)]
        for name in upward_imports(file.read_text("utf-8"), package)
    }
    assert not found


@pytest.mark.parametrize(
    "source",
    [
        "from ...pipeline import storage",
        "def late():\n    from ... import fit",
        "import spacy_mpbcner.model.runtime.backend",
    ],
)
def test_an_upward_or_sideways_import_is_seen(source):
    assert list(upward_imports(source, "spacy_mpbcner.model.network"))


def folders_with(pattern):
    files = (one for one in PACKAGE.rglob("*.py") if re.search(pattern, one.read_text("utf-8")))
    return {file.parent.relative_to(PACKAGE).as_posix() for file in files}


def test_sql_stands_in_the_store_alone():
    assert folders_with(SQL) == {"project/store"}


def test_a_path_is_read_through_the_function_that_knows_projects():
    """`read_corpus` would take a project for a folder of documents. Call `read_input`."""
    assert {one.split("/")[0] for one in folders_with(r"\bread_corpus\(")} == {"corpus", "project"}


@pytest.mark.parametrize(
    ("modules", "allowed"),
    [
        ("cli.main model.engine.decoding model.engine.survey model.runtime.backend", set()),
        ("project.learner.turns project.review.results workflow.labelling.workers", set()),
        (
            "web.service.app web.page.app workflow.evaluate.explaining workflow.predict.own_rows",
            set(),
        ),
        ("model.network.backend model.network.pointer.trainer", {"torch"}),
    ],
)
def test_a_layer_imports_only_its_own_libraries(modules, allowed):
    imports = ", ".join(f"spacy_mpbcner.{name}" for name in modules.split())
    code = f"import sys, {imports}; print(*sys.modules)"
    assert (
        HEAVY & {*subprocess.check_output([sys.executable, "-c", code], text=True).split()}
        == allowed
    )

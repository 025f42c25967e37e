import gc
import os
import shutil
import sys
import warnings

import pytest
from hypothesis import settings

from spacy_mpbcner.cli.main import main
from spacy_mpbcner.core.local_paths import CACHE_VARIABLE
from spacy_mpbcner.core.user_language import LANGUAGE_VARIABLE
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.source import ReadOptions

from .browsing import no_learner, serve, visit  # noqa: F401
from .helpers import fit_tiny, fit_verified, pretrain_tiny, save_tiny_encoder, write_jsonl

os.environ[LANGUAGE_VARIABLE] = "en"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# UMAP takes far longer to compile than to lay out a few points in plain Python.
os.environ["NUMBA_DISABLE_JIT"] = "1"

_COLLECT_AFTER = 50_000  # New objects.
gc.set_threshold(_COLLECT_AFTER)

_SLOWEST_FILES = ("project", "benchmarks", "docs", "real_encoder", "export", "training", "offline")
_SLOWEST_FILES += ("label_page", "spark", "verifier", "wheel")


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="test the pages in it, not in Chromium")


def pytest_collection_modifyitems(items):
    """Each file goes whole to one worker. With the slow ones first, the two end together."""
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in _SLOWEST_FILES)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ[CACHE_VARIABLE] = str(tmp_path_factory.mktemp("cache"))
    for name in ("XDG_DOCUMENTS_DIR", "XDG_STATE_HOME"):  # Where the page keeps its projects.
        os.environ[name] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session", autouse=True)
def quick_children(tmp_path_factory):
    """spaCy imports every plugin, and the listener's costs each new process seconds. We shadow it.

    The collector would spend more seconds on torch's objects, as they are made and at the exit.
    """
    folder = tmp_path_factory.mktemp("shadow")
    (folder / "sitecustomize.py").write_text(
        f"import atexit, gc; gc.set_threshold({_COLLECT_AFTER}); atexit.register(gc.freeze)"
    )
    (shadow := folder / "spacy_transformers-0.dist-info").mkdir()
    (shadow / "METADATA").write_text("Name: spacy-transformers\nVersion: 0\n")
    paths = [folder, *filter(None, [os.environ.get("PYTHONPATH")])]
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, paths))


@pytest.fixture
def read(tmp_path):
    """Give each record's text and entities, and keep the notes in `read.notes`."""

    def run(content, name="corpus", **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            run.records = list(read_corpus(tmp_path / name, ReadOptions(**options)))
        run.notes = "\n".join(str(warning.message) for warning in caught)
        return [(one.text, [entity.key for entity in one.entities]) for one in run.records]

    return run


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def trained(encoder):
    """A pipeline that knows `RECORDS` by heart. Tests must leave it as it is."""
    return fit_tiny(encoder, steps=200)


@pytest.fixture(scope="session")
def saved(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "pipeline"
    trained.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def verified(encoder):
    """As `trained`, with a verifier."""
    return fit_verified(encoder, steps=300)


@pytest.fixture(scope="session")
def saved_verified(verified, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "verified"
    verified.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def start(encoder, tmp_path_factory):
    """A pre-trained start for the tiny encoder, which knows `RECORDS` by `LABEL_WORDS`."""
    pretrain_tiny(encoder, folder := tmp_path_factory.mktemp("start"), steps=150)
    return folder / "start.safetensors"


@pytest.fixture
def corpus(tmp_path):
    return write_jsonl(tmp_path / "train.jsonl")


@pytest.fixture
def on_a_terminal(capfd, monkeypatch):
    """Progress bars are drawn nowhere else."""
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda _: True)


@pytest.fixture
def cli(capfd):
    """Run `mpbcner` in this process, and give its stdout and stderr."""

    def run(*arguments, status=0):
        capfd.readouterr()
        returned = main([str(argument) for argument in arguments])
        output = capfd.readouterr()
        assert returned == status, output.err
        return output

    return run


@pytest.fixture(scope="module")
def browser(pytestconfig):
    is_firefox = pytestconfig.getoption("firefox")
    names = ("firefox-esr", "firefox") if is_firefox else ("chromium", "google-chrome")
    if (program := next(filter(None, map(shutil.which, names)), None)) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {names[0]} on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if is_firefox:  # This channel drives an ordinary Firefox, by WebDriver BiDi.
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            yield playwright.chromium.launch(executable_path=program)

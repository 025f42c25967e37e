"""A saved pipeline holds no word that it has read, and no path of the machine."""

import shutil
import sys
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train

from spacy_mpbcner.core.local_paths import CACHE_VARIABLE
from spacy_mpbcner.workflow.files.saving import save_pipeline

from .helpers import MODEL, ROOT, TINY, fit_tiny, fit_verified, record, set_options, write_jsonl

RECORDS = [record(f"{one} paid zorblatt {n}.", (one, "ORG")) for n, one in enumerate(["quux"] * 4)]
QUICK = TINY | {"training.max_steps": 3}
ENGLISH = ["--lang", "en", *set_options(QUICK)]


@pytest.fixture
def leaks(tmp_path_factory):
    """Which of a folder's files hold which secret."""
    paths = [tmp_path_factory.getbasetemp().name, str(ROOT), sys.prefix, "/tmp/tmp"]
    secrets = [*paths, *(f'{word}"' for word in ("quux", "zorblatt", "att")), "quux "]

    def find(folder):
        files = {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}
        assert any(file.name == "strings.json" for file in files)
        return [(f.name, one) for f in files for one in secrets if one.encode() in files[f]]

    return find


@pytest.fixture
def sample(tmp_path):
    return write_jsonl(tmp_path / "sample.jsonl", RECORDS)


def test_train_saves_neither_in_its_result_or_its_checkpoints(
    cli, encoder, sample, tmp_path, leaks
):
    out = tmp_path / "out"
    options = ["--encoder", encoder, "--checkpoints", out / "steps", *ENGLISH]
    cli("train", sample, "-o", out / "model", *options)
    assert not leaks(out)


@pytest.mark.parametrize("preset", ["default", "listener"])
@pytest.mark.parametrize("dev", [None, RECORDS])
def test_what_fit_returns_has_neither(encoder, tmp_path, leaks, preset, dev):
    fit_tiny(encoder, RECORDS, lang="en", preset=preset, dev=dev).to_disk(tmp_path)
    assert not leaks(tmp_path)
    assert [one.text for one in spacy.load(tmp_path)("quux didn't.")] == ["quux", "did", "n't", "."]


def test_a_verifier_keeps_only_the_mentions_that_it_is_told_to(encoder, tmp_path, leaks):
    fit_verified(encoder, RECORDS, lang="en").to_disk(tmp_path)
    assert {name for name, _ in leaks(tmp_path)} == {"component.json"}
    none = {"components.mpbcner_verifier.kept_mentions": 0}
    fit_verified(encoder, RECORDS, lang="en", overrides=none).to_disk(tmp_path)
    assert not leaks(tmp_path)


def test_texts_that_were_read_after_training_are_not_saved(encoder, tmp_path, leaks):
    nlp = fit_tiny(encoder, RECORDS, lang="en")
    nlp(RECORDS[0]["text"])
    nlp.to_disk(tmp_path / "plain")
    save_pipeline(nlp, tmp_path / "ours", overwrite=False)
    assert leaks(tmp_path / "plain") and not leaks(tmp_path / "ours")


def test_spacy_train_saves_neither(encoder, sample, tmp_path, leaks):
    paths = {"paths.train": str(sample), "paths.dev": str(sample), "paths.encoder": str(encoder)}
    english = {"nlp.lang": "en", "nlp.tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}
    train(ROOT / "configs" / "default.cfg", tmp_path / "out", overrides=QUICK | paths | english)
    assert not leaks(tmp_path / "out")


def test_only_the_machine_that_saved_a_path_can_follow_it(
    cli, encoder, start, corpus, tmp_path, monkeypatch, leaks
):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(encoder, "client/encoder")
    settings = set_options(QUICK | {f"{MODEL}.start": start})
    cli("train", corpus, "-o", "model", "--encoder", "client/encoder", *settings)
    assert not leaks("model") and "client" not in Path("model/config.cfg").read_text("utf-8")
    cli("evaluate", "model", corpus, "--folds", 2)
    monkeypatch.setenv(CACHE_VARIABLE, "elsewhere")
    cli("evaluate", "model", corpus)
    assert "config.cfg, replace" in cli("evaluate", "model", corpus, "--folds", 2, status=1).err

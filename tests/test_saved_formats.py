"""What each format version saved must open for ever. Add to `saved/`, and never rewrite it."""

import json
from hashlib import sha256

import pytest
import spacy

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.pipeline.storage import FORMAT_VERSION
from spacy_mpbcner.project.intake.adding import _digest
from spacy_mpbcner.workflow.files.loading import load_to_predict
from spacy_mpbcner.workflow.predict.prediction import with_predictions

from .helpers import ROOT, read_jsonl, scored

FOLDERS = [ROOT / "tests" / "saved" / f"format-{n}" for n in range(1, FORMAT_VERSION + 1)]


def scores_in(record):
    return {(span["start"], span["end"], span["label"]): span["score"] for span in record["spans"]}


@pytest.mark.parametrize(
    "folder",
    [*(folder / "pipeline" for folder in FOLDERS), *(folder / "export" for folder in FOLDERS[2:])],
    ids=lambda folder: f"{folder.parent.name}-{folder.name}",
)
@pytest.mark.filterwarnings(r"ignore:\[W095\]")
def test_an_old_pipeline_gives_the_results_that_it_gave(folder):
    nlp, plain = spacy.load(folder), load_to_predict(folder)
    expected = read_jsonl(folder.parent / "predicted.jsonl")
    assert any(record["spans"] for record in expected)
    for record in expected:
        assert scored(nlp(record["text"])) == pytest.approx(scores_in(record), abs=1e-3)
        [(_, found)] = with_predictions(plain, [Record(record["text"])])
        assert {one.key: one.score for one in found} == pytest.approx(scores_in(record), abs=1e-3)


def test_old_rules_mark_what_they_marked():
    nlp = spacy.blank("zh")
    nlp.add_pipe("mpbcner_rules").from_disk(ROOT / "tests" / "saved" / "rules-4")
    doc = nlp("县水利局收到青审报〔2024〕12号")
    assert [(span.label_, span._.mpbcner_name) for span in doc.spans["sc"]] == [
        ("UNIT", "青岚县水利局"),
        ("文号", None),
    ]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("name", ["predicted.jsonl", "predicted.spacy"])
def test_an_old_corpus_opens_whole(folder, name):
    expected = read_jsonl(folder / "predicted.jsonl")
    for record, wanted in zip(read_corpus(folder / name), expected, strict=True):
        assert (record.text, record.extra) == (wanted["text"], {"id": wanted["id"]})
        assert {one.key: one.score for one in record.entities} == pytest.approx(scores_in(wanted))


def test_documents_that_were_converted_without_blocks_get_them():
    """From their places. A project that holds them also knows their files for the same."""
    folder = ROOT / "tests" / "saved" / "documents-1"
    old, new = (list(read_corpus(folder / name)) for name in ("converted.jsonl", "files"))
    assert old == new
    for record, stored in zip(new, read_jsonl(folder / "converted.jsonl"), strict=True):
        keys = {key: stored[key] for key in ("file", "places")}
        assert _digest(record) == sha256(json.dumps([stored["text"], keys]).encode()).digest()

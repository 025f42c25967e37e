import json
import tempfile
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.overlaps import WRITABLE, resolve_overlaps
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.sink import WriteOptions
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.workflow.files.writers import save_records

from .helpers import BY_HEART, RECORDS, fit_tiny, found, gold, read_jsonl, record, write_jsonl
from .strategies import AWKWARD, records

ONE_LINE = AWKWARD.replace("\n", "").replace("\r", "")


def round_trip(originals, to, *, offsets="code-points", detect=False):
    """Give the records read back, and the writer's notes."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        path = Path(folder, "corpus")
        save_records(originals, path, WriteOptions(to, doccano_offsets=offsets))
        notes = "\n".join(str(warning.message) for warning in caught)
        options = ReadOptions(None if detect else to, doccano_offsets=offsets)
        return list(read_corpus(path, options)), notes


def limited(strategy, allowed):
    return strategy.filter(lambda one: one.text.strip()).map(
        lambda one: Record(one.text, resolve_overlaps(one.entities, allowed))
    )


def with_extras(one):
    scored = [entity._replace(score=0.25) for entity in one.entities]
    return Record(one.text, scored, {"id": 7, "meta": {"页": [1, None]}})


PLAIN_LABELS = ("LOC", "罪名", "PER.NAM")
EXPRESSIBLE = {
    "jsonl": records() | records().map(with_extras),
    "docbin": records() | records().map(with_extras),
    "label-studio": records() | records().map(with_extras),
    "doccano": records().map(lambda one: Record(one.text, one.entities, {"page": 7})),
    "inline": limited(records(ONE_LINE, labels=PLAIN_LABELS), WRITABLE),
    "bio": limited(records(ONE_LINE.replace("\t", ""), labels=PLAIN_LABELS), ()),
}


@pytest.mark.parametrize("to", EXPRESSIBLE)
@settings(max_examples=200)
@given(data=st.data())
def test_what_a_format_can_express_reads_back_unchanged(to, data):
    originals = data.draw(st.lists(EXPRESSIBLE[to], min_size=1, max_size=4))
    offsets = data.draw(st.sampled_from(["code-points", "utf-16"]))
    detect = to != "inline"
    assert round_trip(originals, to, offsets=offsets, detect=detect) == (originals, "")


@pytest.mark.parametrize("to", ["inline", "bio"])
@settings(max_examples=200)
@given(original=records())
def test_whatever_changes_is_counted_and_nothing_shifts(to, original):
    copies, notes = round_trip([original], to)
    assert (copies == [original]) == (not notes)
    for copy in copies:
        assert len(copy.text) == len(original.text)
        assert {one[:2] for one in copy.entities} <= {one[:2] for one in original.entities}


def test_bio_keeps_the_outer_entity_and_counts_the_rest():
    nested = Record("北京银行", [Entity(0, 4, "ORG"), Entity(0, 2, "LOC")], {"id": 1})
    copies, notes = round_trip([nested], "bio")
    assert copies[0].entities == [Entity(0, 4, "ORG")]
    assert "entities dropped: 1 (first at record 1)" in notes and "other keys" in notes


def test_label_studio_gets_predictions_in_code_points(cli, tmp_path):
    path = write_jsonl(tmp_path / "in", [record("😀北京", ("北京", "LOC"))])
    (task,) = json.loads(cli("convert", path, "-o", "-", "--to", "label-studio").out)
    (result,) = task["predictions"][0]["result"]
    assert result["value"] == {"start": 1, "end": 3, "text": "北京", "labels": ["LOC"]}


def test_convert_renames_merges_and_drops(cli, corpus, tmp_path):
    changes = ["--rename", "LOC=X", "--rename", "ORG=X", "--drop", "PRODUCT", "--drop", "typo"]
    notes = cli("convert", corpus, "-o", tmp_path / "out.jsonl", *changes).err
    converted = read_jsonl(tmp_path / "out.jsonl")
    assert [gold(one) for one in converted[2:4]] == [{(0, 2, "X")}, {(3, 5, "X")}]
    for note in ("PRODUCT entities dropped: 1", "duplicates dropped: 1", "has no label typo"):
        assert note in notes
    clash = ["--rename", "LOC=X", "--drop", "LOC"]
    assert "Keep one" in cli("convert", corpus, "-o", "-", *clash, status=1).err


@pytest.mark.parametrize("to", ["doccano", "label-studio", "inline"])
def test_a_model_trains_from_a_labelling_tools_file(cli, encoder, corpus, tmp_path, to):
    cli("convert", corpus, "-o", tmp_path / "export", "--to", to)
    nlp = fit_tiny(encoder, tmp_path / "export", steps=BY_HEART)
    assert [found(nlp(one["text"])) for one in RECORDS] == [gold(one) for one in RECORDS]

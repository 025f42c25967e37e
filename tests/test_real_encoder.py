"""The few tests that download bert-base-chinese."""

from functools import cache

import pytest

from spacy_mpbcner import fit
from spacy_mpbcner.core.entities import inner_entities
from spacy_mpbcner.core.outcomes import score_outcomes
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.workflow.evaluate.evaluation import read_outcomes

from .helpers import ROOT

AUDIT = ROOT / "assets" / "audit"


def test_the_bundled_corpus_is_whole_and_nested():
    train, test = (list(read_corpus(AUDIT / f"{name}.jsonl")) for name in ("train", "test"))
    assert len({record.text for record in train + test}) == len(train + test) >= 200
    for records in (train, test):
        labels = {entity.label for record in records for entity in record.entities}
        assert labels == {"TIME", "UNIT", "PROJECT", "AMOUNT"}
        assert any(inner_entities(record.entities) for record in records)


@cache
def train(preset, steps=0):
    settings = {"overrides": {"training.max_steps": steps}, "preset": preset, "progress": False}
    return fit(AUDIT / "train.jsonl", AUDIT / "labels.json", **settings)


def scores_of(nlp):
    return score_outcomes(read_outcomes(nlp, read_corpus(AUDIT / "test.jsonl")), 0.5).to_dict()


def test_fast_finds_nested_entities_in_new_sentences():
    scores = scores_of(train("fast"))
    assert scores["f1"] > 0.7 and scores["nested"]["recall"] > 0.3


def test_default_finds_nested_entities_after_a_short_run():
    scores = scores_of(train("default", 60))
    assert scores["f1"] > 0.7 and scores["nested"]["recall"] > 0.3


def test_the_bundled_start_finds_entities_from_their_words():
    nlp = fit(labels=AUDIT / "labels.json")
    assert scores_of(nlp)["f1"] > 0.6


UNITS = ["青岚县水利局", "青岚县财政局", "青岚县教育局"]


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        *((f"本次审计涉及{mark.join(UNITS)}", "UNIT", UNITS) for mark in ("\n", "\t", " ", "\n\n")),
        ("单位\t年度\t金额\n青岚县水利局\t2021\t860万元", "AMOUNT", ["860万元"]),
        ("青岚县审计局\n2023年5月12日\n\n3\n", "TIME", ["2023年5月12日"]),
        ("经核对,该站,报销手续不全73,815.40元。", "AMOUNT", ["73,815.40元"]),
        ("当年结余-42.7万元，比上年少1,206,300元。", "AMOUNT", ["-42.7万元", "1,206,300元"]),
        ("青岚县水利局向青岚县人民医院迁\n建项目拨付了86\n0万元。", "AMOUNT", ["86\n0万元"]),
    ],
)
def test_spans_respect_the_page(text, label, expected):
    doc = train("default", 60)(text)
    assert [span.text for span in doc.spans["sc"] if span.label_ == label] == expected

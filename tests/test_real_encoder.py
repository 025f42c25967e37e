"""The few tests that download bert-base-chinese."""

from spacy_mpbcner import fit
from spacy_mpbcner.core.entities import inner_entities
from spacy_mpbcner.core.outcomes import score_outcomes
from spacy_mpbcner.corpus.reading import read_corpus
from spacy_mpbcner.workflow.evaluation import read_outcomes

from .helpers import ROOT

AUDIT = ROOT / "assets" / "audit"


def test_the_bundled_corpus_is_whole_and_nested():
    train, test = (list(read_corpus(AUDIT / f"{name}.jsonl")) for name in ("train", "test"))
    assert len({record.text for record in train + test}) == len(train + test) >= 200
    for records in (train, test):
        labels = {entity.label for record in records for entity in record.entities}
        assert labels == {"TIME", "UNIT", "PROJECT", "AMOUNT"}
        assert any(inner_entities(record.entities) for record in records)


def scores_of(**options):
    nlp = fit(AUDIT / "train.jsonl", AUDIT / "labels.json", progress=False, **options)
    return score_outcomes(read_outcomes(nlp, read_corpus(AUDIT / "test.jsonl")), 0.5).to_dict()


def test_fast_finds_nested_entities_in_new_sentences():
    scores = scores_of(preset="fast")
    assert scores["f1"] > 0.7 and scores["nested"]["recall"] > 0.3


def test_default_finds_nested_entities_after_a_short_run():
    scores = scores_of(overrides={"training.max_steps": 60})
    assert scores["f1"] > 0.7 and scores["nested"]["recall"] > 0.3

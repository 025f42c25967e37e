import json

import pytest
import spacy
from hypothesis import given

from spacy_mpbcner import fit
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.intervals import intervals
from spacy_mpbcner.core.scoring import Scores, Tally, percent
from spacy_mpbcner.pipeline.training.plan import unplanned
from spacy_mpbcner.view.evaluation.mistakes import find_mistakes
from spacy_mpbcner.workflow.evaluate import evaluation

from .helpers import RECORDS, TINY, fit_tiny, record, write_jsonl
from .strategies import records


def test_errors_are_sorted_into_kinds():
    gold = [Entity(*one) for one in [(0, 4, "A"), (5, 7, "A"), (8, 9, "A"), (20, 22, "B")]]
    given = [Entity(*one) for one in [(0, 1, "A"), (0, 3, "A"), (5, 7, "B"), (20, 22, "B")]]
    mistakes = find_mistakes(gold, given)
    assert [(str(kind), [one[:2] for one in own]) for kind, own in mistakes] == [
        ("spurious", [(0, 1)]),
        ("wrong boundary", [(0, 4), (0, 3)]),
        ("wrong label", [(5, 7), (5, 7)]),
        ("missed", [(8, 9)]),
    ]


@given(records(), records())
def test_each_unmatched_entity_is_in_one_mistake(one, other):
    wanted, given = ({entity.key for entity in side.entities} for side in (one, other))
    mistakes = find_mistakes(one.entities, other.entities)
    assert sorted(e.key for own in mistakes for e in own.entities) == sorted(wanted ^ given)


def test_a_right_inner_entity_counts_on_both_sides_of_the_nested_row():
    outer, inner, flat = Entity(0, 4, "ORG"), Entity(0, 2, "LOC"), Entity(5, 7, "LOC")

    def row(*predicted):
        scores = Scores()
        scores.add([outer, inner, flat], predicted)
        return [percent(scores.nested.to_dict(), name) for name in ("precision", "recall", "f1")]

    assert row(inner) == row(inner, flat, Entity(5, 9, "ORG")) == ["100.0"] * 3
    assert row(outer, inner, Entity(2, 4, "LOC")) == ["50.0", "100.0", "66.7"]
    assert row(outer) == ["-", "0.0", "0.0"]


def test_an_interval_is_near_the_binomial_one():
    low, high = intervals([Tally(1, 1, 1)] * 80 + [Tally(1, 0, 0)] * 20)["recall"]
    assert (low, high) == pytest.approx((0.8 - 0.078, 0.8 + 0.078), abs=0.015)


def test_an_interval_is_wide_for_few_entities_and_for_errors_that_go_together():
    assert intervals([Tally(1, 1, 1)] * 2)["precision"] == pytest.approx([0.342, 1], abs=1e-3)
    low, high = intervals([Tally(20, 20, 20)] * 4 + [Tally(20, 0, 0)])["recall"]
    assert (low, high) == pytest.approx((0.4, 1))


def test_no_fold_is_scored_by_a_model_that_saw_it(encoder, monkeypatch):
    nlp, seen = fit_tiny(encoder, labels={"LOC": "人"}, steps=3), []

    def spy(examples, labels, **options):
        model = fit(examples, labels, **options | {"progress": False})
        seen.append({one.text for one in examples})
        assert model.get_pipe("mpbcner").label_data["LOC"] == "人"
        assert model.config["training"]["max_steps"] == 3
        return model

    def read(model, unseen):
        assert not seen[-1] & {one.text for one in unseen}
        return [(one, len(seen)) for one in unseen]

    monkeypatch.setattr(evaluation, "fit", spy)
    monkeypatch.setattr(evaluation, "read_outcomes", read)
    gold = [Record(f"北京{number % 6}", [Entity(0, 2, "LOC")]) for number in range(9)]
    outcomes = evaluation.cross_validate(nlp, gold, 3, gpu_id=-1, tell=print)
    assert [one for one, _ in outcomes] == gold and list(map(len, seen)) == [4, 4, 4]


@pytest.mark.parametrize("unlabelled", [None, ["今天在北京"]])
def test_a_planned_run_is_planned_again_for_each_fold(encoder, tmp_path, unlabelled):
    short = TINY | {"initialize.after_init.base_steps": 1}
    nlp = fit(RECORDS, encoder=encoder, overrides=short, unlabelled=unlabelled, progress=False)
    nlp.to_disk(tmp_path)
    training = unplanned(spacy.load(tmp_path))["training"]
    assert training["max_steps"] == training["optimizer"]["learn_rate"]["total_steps"] == 0


def test_folds_score_every_text_once(cli, encoder, tmp_path):
    fit_tiny(encoder, steps=80).to_disk(tmp_path / "model")
    texts = [record(f"他去了武汉{number}", ("武汉", "LOC")) for number in range(6)]
    arguments = ["evaluate", tmp_path / "model", write_jsonl(tmp_path / "gold.jsonl", texts)]
    scores = json.loads(cli(*arguments, "--folds", 2, "--json").out)
    assert (scores["gold"], scores["recall"]) == (6, 1)
    assert "7 folds need" in cli(*arguments, "--folds", 7, status=1).err

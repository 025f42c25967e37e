import json
import pickle
import random

import numpy as np
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.corpus.docs import write_group
from spacy_mpbcner.model.engine.shown_text import ShownText
from spacy_mpbcner.pipeline.verifier import loss
from spacy_mpbcner.pipeline.verifier.lookalikes import find_lookalikes
from spacy_mpbcner.pipeline.verifier.marking import mark
from spacy_mpbcner.pipeline.verifier.negatives import Lesson, draw_negatives, make_lesson
from spacy_mpbcner.pipeline.verifier.review import choose_doubtful, reconsider
from spacy_mpbcner.pipeline.verifier.settings import LONGEST_SPAN

from .helpers import RECORDS, TEXTS, examples, fit_tiny, fit_verified, found, gold, scored

BANK = TEXTS[0]  # 北京银行 ORG, 北京 LOC and 广西 LOC


def verify(nlp, *candidates, text=BANK, **settings):
    verifier = pickle.loads(pickle.dumps(nlp.get_pipe("mpbcner_verifier")))
    for name, value in settings.items():
        setattr(verifier, name, value)
    doc = nlp.make_doc(text)
    write_group(doc, "sc", [Entity(*one) for one in candidates], scored=True)
    return scored(verifier(doc))


def test_the_preset_learns_and_survives_saving(verified, saved_verified):
    assert [found(doc) for doc in verified.pipe(TEXTS)] == [gold(one) for one in RECORDS]
    loaded = spacy.load(saved_verified)
    for text in [*TEXTS, "", " "]:
        assert scored(loaded(text)) == pytest.approx(scored(verified(text)), abs=1e-5)


def test_a_doubtful_candidate_is_kept_relabelled_or_dropped(verified):
    right, wrong_label, near_miss, stray = (
        (0, 4, "ORG"),
        (5, 7, "ORG"),
        (5, 9, "LOC"),
        (7, 9, "LOC"),
    )
    doubtful = [(*right, 0.4), (*wrong_label, 0.6), (*near_miss, 0.6), (*stray, 0.6)]
    assert verify(verified, *doubtful, budget=100, trust=0.5).keys() == {right, (5, 7, "LOC")}
    # By default its share is too small to carry a label that nothing proposed.
    assert verify(verified, *doubtful, budget=100).keys() == {right}


def test_a_certain_candidate_and_one_past_the_budget_keep_their_scores(verified):
    assert verify(verified, (7, 9, "LOC", 0.99)) == {(7, 9, "LOC"): 0.99}
    kept = verify(verified, (7, 9, "LOC", 0.55), (9, 11, "LOC", 0.7), budget=0.1)
    assert kept == {(9, 11, "LOC"): 0.7}


def test_a_label_that_it_never_learned_passes_through(verified):
    kept = verify(verified, (0, 4, "ORG", 0.5), (0, 4, "BANK", 0.6), (2, 6, "CODE", None))
    assert (kept[0, 4, "BANK"], kept[2, 6, "CODE"]) == (0.6, None)
    assert kept[0, 4, "ORG"] > 0.5


def test_it_checks_a_rulers_spans_and_keeps_their_ids(saved_verified):
    nlp = spacy.blank("zh")
    patterns = [{"label": "LOC", "pattern": word, "id": word} for word in ("广西", "设立")]
    nlp.add_pipe("span_ruler").add_patterns(patterns)
    settings = {"spans_key": "ruler", "set_ents": True, "budget": 0}
    config = {f"components.mpbcner_verifier.{name}": one for name, one in settings.items()}
    nlp.add_pipe("mpbcner_verifier", source=spacy.load(saved_verified, config=config))
    doc = nlp(BANK)
    assert [(span.text, span.id_) for span in doc.spans["ruler"]] == [("广西", "广西")]
    assert [span.text for span in doc.ents] == ["广西"]


def test_it_trains_behind_spancat_under_spacys_own_optimizer(encoder):
    nlp = spacy.blank("zh")
    suggester = {"@misc": "spacy.ngram_suggester.v1", "sizes": [2, 4]}
    nlp.add_pipe("spancat", config={"suggester": suggester, "threshold": 0.0})
    model = {"encoder": str(encoder), "dimension": 32, "head_rate": 5.0, "dropout": 0.0}
    settings = {"model": model, "trust": 1.0, "budget": 100, "certain": 1.1}
    nlp.add_pipe("mpbcner_verifier", config=settings)
    optimizer = nlp.initialize(lambda: examples(nlp, RECORDS[:1]))
    for _ in range(120):
        nlp.update(examples(nlp, RECORDS[:1]), sgd=optimizer, annotates=["spancat"])
    assert found(nlp(BANK)) == gold(RECORDS[0])


def test_a_missing_group_is_an_error(verified):
    with (
        verified.select_pipes(disable="mpbcner"),
        pytest.raises(MpbcnerError, match="Put it after"),
    ):
        verified(BANK)


def test_the_pointer_learns_just_what_it_would_alone(encoder):
    pipelines = fit_tiny(encoder, steps=5), fit_verified(encoder, steps=5)
    alone, beside = (nlp.get_pipe("mpbcner").to_bytes() for nlp in pipelines)
    assert alone == beside


def test_each_setting_changes_what_is_learned_and_is_saved(encoder):
    trials = [
        {},
        *({"fusion": fusion} for fusion in ("cls+s", "cls+e", "cls+unk+unk")),
        *({"negative_prototypes": count} for count in (2, "n+1")),
        *({weight: 0.0} for weight in ("cross_entropy", "alpha", "beta")),
        *({term: False} for term in ("instance_contrast", "prototype_contrast")),
        {"dimension": 8},
    ]
    seen = set()
    for settings in trials:
        nlp = fit_verified(encoder, steps=4, verifier=settings)
        copy = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
        ours, copied = (
            one.get_pipe("mpbcner_verifier").explain(one.make_doc(BANK)[:4]) for one in (nlp, copy)
        )
        assert ours.similarities == copied.similarities
        seen.add(ours.no_entity)
    assert len(seen) == len(trials)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"fusion": "s+e"}, "fusion must be one of"),
        ({"negative_prototypes": 3}, "one of 1, 2, n"),
        ({"cross_entropy": 0.0, "beta": 0.0}, "prototype contrast is off"),
        ({"context": 300}, "context must be at most 222"),
    ],
)
def test_a_bad_setting_is_named(encoder, settings, message):
    with pytest.raises(MpbcnerError, match=message):
        fit_verified(encoder, verifier=settings)


def test_any_span_can_be_explained(saved_verified):
    nlp = spacy.load(saved_verified)
    verifier, doc = nlp.get_pipe("mpbcner_verifier"), nlp(BANK)
    place, verb = verifier.explain(doc[5:7], nearest=2), verifier.explain(doc[7:9])
    assert np.linalg.norm(place.vector) == pytest.approx(1, abs=1e-5)
    assert max(place.similarities.values()) == place.similarities["LOC"] > place.no_entity
    assert verb.no_entity > max(verb.similarities.values())
    (itself, cosine), (other, _) = place.nearest
    assert itself == ("北京银行在", "广西", "设立分行", "LOC") and other.label == "LOC"
    assert cosine == pytest.approx(1, abs=1e-5)
    with pytest.raises(MpbcnerError, match="nothing to read"):
        verifier.explain(nlp.make_doc("北\n京")[1:2])


@pytest.mark.parametrize(("kept", "labels"), [(0, []), (3, ["LOC", "ORG", "PRODUCT"])])
def test_the_saved_mentions_are_capped_label_by_label(encoder, kept, labels):
    nlp = fit_verified(encoder, overrides={"components.mpbcner_verifier.kept_mentions": kept})
    verifier = nlp.get_pipe("mpbcner_verifier")
    nearest = verifier.explain(nlp.make_doc(BANK)[:2], nearest=9).nearest
    assert sorted(mention.label for mention, _ in nearest) == labels


def test_explain_prints_reasons_or_json(cli, saved_verified, saved):
    printed = cli("explain", saved_verified, BANK).out
    assert (
        "广西 (5 to 7): LOC, score" in printed and "1.00 LOC: 北京银行在[广西]设立分行" in printed
    )
    [span] = json.loads(cli("explain", saved_verified, BANK, "--span", "设立", "--json").out)
    assert (span["start"], span["marked"], len(span["vector"])) == (7, {}, 32)
    assert "does not hold" in cli("explain", saved_verified, BANK, "--span", "上海", status=1).err
    assert "--preset verified" in cli("explain", saved, BANK, status=1).err


def test_the_most_doubtful_spans_are_read_first():
    scores = [0.9, 0.45, 0.2, None, 0.99, 0.5]
    candidates = [Entity(index, index + 1, "A", score) for index, score in enumerate(scores)]
    costs = {candidate[:2]: 10 for candidate in candidates[:5]}

    def chosen(allowance):
        spans = choose_doubtful(candidates, costs, certain=0.95, allowance=allowance)
        return [start for start, _ in spans]

    assert (chosen(0), chosen(15), chosen(99)) == ([3], [3, 1], [3, 1, 2, 0])


@given(st.floats(0, 1), st.floats(-1e3, 1e3))
def test_with_no_trust_a_candidate_stays_as_it_is(score, odds):
    kept = reconsider(Entity(0, 1, "A", score), {"A": odds, "B": -odds}, trust=0)
    assert (kept.label, kept.score) == ("A", pytest.approx(score, abs=1e-4))


def test_context_and_span_are_bounded():
    marked = mark(ShownText(None, np.arange(1000), [0, 1000]), 100, 899, context=3)
    assert marked.ids[[0, marked.first, marked.last, -1]].tolist() == [97, 100, 899, 902]
    assert len(marked.ids) == LONGEST_SPAN + 6
    between_borders = mark(ShownText(None, np.arange(9), [0, 3, 6, 9]), 4, 4, context=3)
    assert between_borders.ids.tolist() == [3, 4, 5]


def test_negatives_are_near_misses_strays_and_proposals_but_never_gold():
    firsts = range(0, 40, 2)
    lasts = [first + 1 for first in firsts]
    lesson = Lesson(
        ShownText(None, np.arange(40), [0, 40]),
        [(10, 13, 0)],
        firsts,
        lasts,
        True,
        [(0, 39), (10, 13)],
    )
    drawn = {ends for _, ends in draw_negatives([lesson], 60, random.Random(0))}
    assert {(10, 15), (12, 13), (0, 39)} <= drawn and (10, 13) not in drawn
    assert any(first > 25 for first, _ in drawn)
    assert all(first in firsts and last in lasts and first <= last for first, last in drawn)


def test_a_lookalike_resembles_an_entity_of_another_text(verified):
    network = verified.get_pipe("mpbcner_verifier").holder.network
    doc = verified.make_doc(BANK)
    records = Record(BANK, [Entity(5, 7, "LOC")]), Record(BANK)
    lessons = [make_lesson(network.blueprint, doc, one) for one in records]
    in_labelled, in_other = find_lookalikes(network, lessons, random.Random(0))
    assert (in_labelled, in_other[0]) == ([], (5, 6))


def test_the_loss_terms_have_their_known_values():
    angles = torch.arange(3) * 2 * torch.pi / 3
    assert loss.separation(torch.stack([angles.cos(), angles.sin()], 1)) == pytest.approx(
        0, abs=1e-6
    )
    assert loss.separation(torch.ones(3, 2)) == pytest.approx(1.5**2)
    vectors, classes = torch.eye(2)[[0, 0, 1, 1]], torch.tensor([0, 0, 1, 1])
    contrast = loss.instance_contrast(vectors, classes, classes == 0, temperature=1)
    assert contrast == pytest.approx(np.log(np.e + 2) - 1)
    assert loss.prototype_contrast(vectors, classes) == pytest.approx(np.log(2 * np.e + 2) - 1)

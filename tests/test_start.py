"""The pre-trained start: pipelines from the labels' words alone."""

import json

import pytest
import safetensors.torch
import spacy

from pretraining.lessons import Lesson
from spacy_mpbcner import MpbcnerError, MpbcnerWarning, fit
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.model.engine.settings import PointerSettings
from spacy_mpbcner.model.network.pointer.start import Start
from spacy_mpbcner.workflow.train.presets import find_preset

from .helpers import (
    LABEL_WORDS,
    MODEL,
    RECORDS,
    TEXTS,
    TINY,
    fit_tiny,
    fit_verified,
    found,
    gold,
    pretrain_tiny,
    record,
    save_tiny_encoder,
    scored,
    set_options,
)


def from_words(encoder, start, labels=LABEL_WORDS, **options):
    overrides = TINY | {f"{MODEL}.start": str(start)} | options.pop("overrides", {})
    return fit(labels=labels, encoder=encoder, overrides=overrides, **options)


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_words_alone_find_nested_entities(encoder, start, preset):
    nlp = from_words(encoder, start, preset=preset)
    assert found(nlp(TEXTS[0])) == gold(RECORDS[0])
    assert not found(nlp(TEXTS[-1]))


def test_a_label_is_known_by_its_words_and_not_its_name_or_place(encoder, start):
    nlp = from_words(encoder, start, {"b": "机构", "a": "地名"})
    assert found(nlp(TEXTS[0])) == {(0, 4, "b"), (0, 2, "a"), (5, 7, "a")}


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_a_pipeline_scores_as_the_recipe_did_among_other_lessons(encoder, tmp_path, preset):
    student = pretrain_tiny(encoder, tmp_path, steps=40)
    student.take(safetensors.torch.load_file(tmp_path / "start.safetensors"))
    own = Lesson([Record(TEXTS[0])], LABEL_WORDS, has_slots=preset == "default")
    other = Lesson([Record(TEXTS[1])], {**LABEL_WORDS, "a": "武汉大学", "b": "人"})
    logits = student.point(student.network.take(student.stack([other, own]))).spans[len(TEXTS[1]) :]
    settings = {"components.mpbcner.threshold": 0.01, "components.mpbcner.overlaps": "any"}
    nlp = from_words(encoder, tmp_path / "start.safetensors", overrides=settings, preset=preset)
    scores = scored(nlp(TEXTS[0]))
    assert len(scores) > 3
    for (first, end, label), score in scores.items():
        logit = logits[first, list(LABEL_WORDS).index(label), end - first - 1] + 0.25
        assert score == pytest.approx(logit.sigmoid().item(), abs=0.01)


def test_the_command_saves_a_pipeline_that_needs_the_start_no_more(cli, encoder, start, tmp_path):
    (own := tmp_path / "own.safetensors").write_bytes(start.read_bytes())
    (labels := tmp_path / "labels.json").write_text(json.dumps(LABEL_WORDS))
    settings = set_options(TINY | {f"{MODEL}.start": own})
    cli("train", "--labels", labels, "-o", tmp_path / "model", "--encoder", encoder, *settings)
    own.unlink()
    assert found(spacy.load(tmp_path / "model")(TEXTS[0])) == gold(RECORDS[0])
    assert "--labels" in cli("train", "-o", tmp_path / "other", status=1).err


def test_only_a_start_that_learned_forms_is_given_leads(encoder, start):
    assert from_words(encoder, start).get_pipe("mpbcner").holder.blueprint.reads_leads
    assert not Start("bundled").reads_leads


def test_training_goes_on_from_the_start(encoder, start):
    warm = fit_tiny(encoder, labels=LABEL_WORDS, settings={"start": str(start)})
    assert gold(RECORDS[0]) <= found(warm(TEXTS[0]))
    assert not gold(RECORDS[0]) <= found(fit_tiny(encoder, labels=LABEL_WORDS)(TEXTS[0]))


def test_after_a_start_a_rare_label_gets_the_larger_offset(encoder, start):
    records = [record(f"{number}武汉", ("武汉", "LOC")) for number in range(100)]
    records += [record(f"{number}白宫", ("白宫", "ORG")) for number in range(10)]
    records += [record("华为", ("华为", "PRODUCT"))]
    nlp = fit_tiny(encoder, records, labels=LABEL_WORDS, settings={"start": str(start)})
    offsets = nlp.get_pipe("mpbcner").holder.network.calibration.flatten().tolist()
    by_label = dict(zip(nlp.get_pipe("mpbcner").labels, offsets, strict=True))
    assert by_label["LOC"] < by_label["ORG"] < by_label["PRODUCT"]
    usual = PointerSettings()
    assert by_label["ORG"] == pytest.approx(usual.calibration + usual.start_calibration)


@pytest.mark.parametrize(
    ("preset", "is_warm"), [("default", True), ("fast", True), ("verified", True), ("paper", False)]
)
def test_which_presets_take_the_start(preset, is_warm):
    model = spacy.util.load_config(find_preset(preset))["components"]["mpbcner"]["model"]
    assert model.get("start") == ("bundled" if is_warm else None)


def test_a_run_is_shorter_only_if_the_start_was_taken(encoder, start):
    plan = {"base_steps": 10, "steps_per_1000_characters": 0, "share_after_a_start": 0.5}
    options = {"steps": 0, "overrides": {f"initialize.after_init.{k}": v for k, v in plan.items()}}
    warm = fit_tiny(encoder, settings={"start": str(start)}, **options)
    with pytest.warns(MpbcnerWarning, match="starts cold"):
        cold = fit_tiny(encoder, settings={"start": "bundled"}, **options)
    assert [one.config["training"]["max_steps"] for one in (warm, cold)] == [5, 10]


def test_a_verifier_takes_the_start_only_with_its_pointer_and_on_its_encoder(
    encoder, start, tmp_path
):
    def first_layers(start, **verifier):
        still = {"encoder_rate": 0.0}
        nlp = fit_verified(encoder, settings={"start": start} | still, verifier=still | verifier)
        encoders = (pipe.holder.network.own_encoder() for _, pipe in nlp.pipeline)
        return [one.layers[0].query.weight for one in encoders]

    (warm, beside_warm), (cold, beside_cold) = first_layers(str(start)), first_layers(None)
    assert warm.equal(beside_warm) and cold.equal(beside_cold) and not warm.equal(cold)
    other = str(save_tiny_encoder(tmp_path))
    assert first_layers(str(start), depth=2)[1].equal(cold)
    assert first_layers(str(start), encoder=other)[1].equal(cold)


def test_a_warm_pointer_learns_beside_a_verifier_what_it_would_alone(encoder, start):
    plan = {"base_steps": 10, "steps_per_1000_characters": 0}
    options = {"steps": 0, "overrides": {f"initialize.after_init.{k}": v for k, v in plan.items()}}
    alone, beside = (
        train(encoder, settings={"start": str(start)}, **options).get_pipe("mpbcner").to_bytes()
        for train in (fit_tiny, fit_verified)
    )
    assert alone == beside


def test_another_encoder_starts_cold_and_says_so(start, tmp_path):
    other = save_tiny_encoder(tmp_path, words=["银行"])
    with pytest.raises(MpbcnerError, match=r"\(encoder\), so it needs examples"):
        from_words(other, start)
    with pytest.warns(MpbcnerWarning, match="starts cold"):
        warm = fit_tiny(other, settings={"start": str(start)})
    assert scored(warm(TEXTS[0])) == scored(fit_tiny(other)(TEXTS[0]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": {}}, "give the labels"),
        ({"dev": RECORDS}, "no development set"),
        ({"preset": "verified"}, "This preset needs examples"),
        ({"overrides": {f"{MODEL}.depth": 2}}, r"\(depth\)"),
        ({"overrides": {f"{MODEL}.start": __file__}}, "Cannot read the start"),
    ],
)
def test_what_words_alone_cannot_do_is_refused(encoder, start, options, message):
    with pytest.raises(MpbcnerError, match=message):
        from_words(encoder, start, **options)

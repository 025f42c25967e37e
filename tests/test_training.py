import shutil

import numpy as np
import pytest
import spacy
import torch
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.cli.train import train as spacy_train
from spacy.tokens import Span
from spacy.training import Example

from spacy_mpbcner import MpbcnerError, MpbcnerWarning, fit
from spacy_mpbcner.model.network.encoder.model import Encoder
from spacy_mpbcner.model.network.pointer.kept_states import keeping_states
from spacy_mpbcner.workflow.train.presets import PRESETS, find_preset

from .helpers import (
    BY_HEART,
    LABEL_WORDS,
    MODEL,
    RECORDS,
    ROOT,
    TEXTS,
    TINY,
    examples,
    fit_tiny,
    found,
    gold,
    record,
    scored,
    write_jsonl,
)


def weights(nlp):
    return nlp.get_pipe("mpbcner").holder.network.state_dict()


def changed(one, other):
    return {name for name in one if not torch.equal(one[name], other[name])}


def learned_all(nlp, key="sc"):
    return [found(doc, key) for doc in nlp.pipe(TEXTS)] == [gold(one) for one in RECORDS]


def test_add_pipe_trains_with_its_defaults_and_spacys_optimizer(encoder):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("zh")
    nlp.add_pipe("mpbcner", config={"spans_key": "names", "model": {"encoder": str(encoder)}})
    data = examples(nlp, key="names")
    optimizer = nlp.initialize(lambda: data)
    losses = [nlp.update(data, sgd=optimizer)["mpbcner"] for _ in range(120)]
    assert losses[-1] < losses[0] / 10
    assert learned_all(nlp, "names")
    scores = nlp.evaluate(data)
    assert scores["mpbcner_f"] == scores["spans_names_f"] == 1.0
    assert nlp.config["training"]["score_weights"] == {"mpbcner_f": 1.0}


@pytest.mark.parametrize(
    "settings",
    [
        {"prompts": "slot"},
        {"prompts": "hard"},
        {"prompts": "soft"},
        {"prompts": "none", "graph": None},
        {"prompts_read_text": True, "links": False},
        {"rank": 0, "encoder_rate": 0.5, "frozen_layers": 0, "mixed_precision": False},
    ],
    ids=str,
)
def test_each_variant_learns_and_reloads(encoder, tmp_path, settings):
    fit_tiny(encoder, steps=BY_HEART, settings=settings).to_disk(tmp_path)
    assert learned_all(spacy.load(tmp_path))


def test_fast_reads_each_text_once(encoder, monkeypatch):
    characters, forward = [], Encoder.forward

    def counting(self, batch, **rows):
        characters.append(len(batch.text_rows))
        return forward(self, batch, **rows)

    monkeypatch.setattr(Encoder, "forward", counting)
    nlp = fit_tiny(encoder, steps=200, preset="fast")
    assert sum(characters) == len("".join("".join(TEXTS).split()))
    assert learned_all(nlp)


def test_fast_keeps_what_it_read_for_the_next_run_with_the_same_prompts(encoder, monkeypatch):
    reads, forward = [], Encoder.forward

    def counting(self, batch, **rows):
        reads.append(len(batch.text_rows))
        return forward(self, batch, **rows)

    def run(words):
        reads.clear()
        options = {"preset": "fast", "encoder": encoder, "progress": False}
        nlp = fit(RECORDS, words, overrides=TINY | {"training.max_steps": 5}, **options)
        return weights(nlp), sum(reads)

    monkeypatch.setattr(Encoder, "forward", counting)
    alone, characters = run(LABEL_WORDS)
    with keeping_states():
        (_, first), (again, second) = run(LABEL_WORDS), run(LABEL_WORDS)
        _, renamed = run(LABEL_WORDS | {"LOC": "北京"})
    assert first - second == characters
    assert renamed == first
    assert not changed(alone, again)


def test_one_seed_repeats_exactly_and_frozen_layers_stay(encoder):
    first, again, other = (
        weights(fit_tiny(encoder, steps=12, seed=seed, settings={"frozen_layers": 2}))
        for seed in (1, 1, 2)
    )
    assert not changed(first, again)
    differing = changed(first, other)
    assert "encoder.layers.2.query.weight" in differing
    assert not any(name.startswith(("encoder.layers.0", "encoder.layers.1")) for name in differing)


def test_the_steps_follow_the_samples_size(encoder):
    def planned(records):
        overrides = {
            "initialize.after_init.base_steps": 1,
            "initialize.after_init.steps_per_1000_characters": 20,
        }
        return fit_tiny(encoder, records, steps=0, overrides=overrides).config["training"]

    small, large = planned(RECORDS), planned(RECORDS * 5)
    assert (small["max_steps"], large["max_steps"]) == (3, 7)
    assert large["optimizer"]["learn_rate"]["total_steps"] == 8


@pytest.mark.parametrize(
    ("texts", "copies", "offset"), [(3, 1, 2.0), (10, 5, 2.0), (50, 1, -0.097), (400, 1, -1.528)]
)
def test_the_offset_falls_as_distinct_mentions_grow(encoder, texts, copies, offset):
    records = [record(f"北京银行{n}", ("北京", "LOC"), ("北京银行", "ORG")) for n in range(texts)]
    nlp = fit_tiny(encoder, records * copies, settings={"calibration": 2, "calibration_slope": 3})
    assert weights(nlp)["calibration"].flatten().tolist() == pytest.approx([offset] * 2, abs=1e-3)


@pytest.mark.parametrize("with_dev", [False, True])
def test_spacy_train_saves_the_trained_weights(encoder, corpus, tmp_path, capfd, with_dev):
    overrides = TINY | {
        "paths.train": str(corpus),
        "paths.dev": str(corpus) if with_dev else None,
        "paths.encoder": str(encoder),
        "components.mpbcner.spans_key": "names",
        "training.max_steps": BY_HEART - 1,
        "training.eval_frequency": 1000,
    }
    spacy_train(ROOT / "configs" / "default.cfg", tmp_path / "out", overrides=overrides)
    best = spacy.load(tmp_path / "out" / "model-best")
    assert learned_all(best, "names")
    assert best.meta["performance"]["mpbcner_f"] == with_dev


def test_fit_shows_progress_and_scores_a_development_set(encoder, corpus, capfd, on_a_terminal):
    overrides = TINY | {"training.max_steps": BY_HEART}
    nlp = fit(corpus, {"LOC": "地点"}, encoder=encoder, dev=RECORDS, overrides=overrides)
    progress = capfd.readouterr().err
    assert f"{BY_HEART + 1}/{BY_HEART + 1}" in progress and f"Step {BY_HEART}: F1 100.0" in progress
    assert nlp.get_pipe("mpbcner").label_data == {"LOC": "地点", "ORG": "机构", "PRODUCT": "产品"}
    assert nlp.config["paths"]["train"] is None
    assert learned_all(nlp)


def test_fit_takes_docs_and_examples(encoder):
    blank = spacy.blank("zh")
    doc = blank(TEXTS[0])
    doc.ents = [Span(doc, 0, 2, "CITY")]
    nlp = fit_tiny(encoder, [doc, *examples(blank)[:1]])
    assert nlp.get_pipe("mpbcner").labels == ("CITY", "LOC", "ORG")


def test_fit_reads_the_components_span_group(encoder):
    doc = spacy.blank("zh")(TEXTS[0])
    doc.spans["mine"], doc.spans["other"] = [Span(doc, 0, 4, "BANK")], [Span(doc, 0, 2, "CITY")]
    with pytest.warns(MpbcnerWarning, match="another group skipped: 1"):
        nlp = fit_tiny(encoder, [doc], overrides={"components.mpbcner.spans_key": "mine"})
    assert nlp.get_pipe("mpbcner").labels == ("BANK",)


def test_fit_takes_records_from_a_data_frame(encoder):
    span = {"start": np.int64(0), "end": np.float64(2), "label": "LOC"}
    rows = [{"id": np.int64(1), "text": "北京", "spans": [span]}]
    nlp = fit_tiny(encoder, rows, overrides={"training.dropout": 0})
    assert nlp.get_pipe("mpbcner").labels == ("LOC",)


def test_a_loaded_pipeline_trains_on(saved):
    nlp = spacy.load(saved)
    before = {name: value.clone() for name, value in weights(nlp).items()}
    nlp.update(examples(nlp, [record(""), *RECORDS]), sgd=nlp.resume_training())
    assert "pointer.readout" in changed(before, weights(nlp))
    with pytest.raises(MpbcnerError, match="'NEW' is not among"):
        nlp.update(examples(nlp, [record("北京", ("北京", "NEW"))]))


@pytest.mark.parametrize("pipeline", ["saved", "saved_verified"])
def test_an_added_label_keeps_what_the_others_learned(request, tmp_path, pipeline):
    nlp = spacy.load(request.getfixturevalue(pipeline))
    before = [scored(doc) for doc in nlp.pipe(TEXTS)]
    assert [pipe.add_label("EVENT") for _, pipe in nlp.pipeline] == [1] * len(nlp.pipeline)
    nlp.to_disk(tmp_path / "added")
    nlp = spacy.load(tmp_path / "added")
    assert [scored(doc) for doc in nlp.pipe(TEXTS)] == before
    records = [*RECORDS[:-1], record(TEXTS[-1], ("会议", "EVENT"))]
    optimizer = nlp.resume_training()
    for _ in range(200):
        nlp.update(examples(nlp, records), sgd=optimizer)
    nlp.to_disk(tmp_path / "trained")
    nlp = spacy.load(tmp_path / "trained")
    assert [found(doc) for doc in nlp.pipe(TEXTS)] == list(map(gold, records))


def test_growing_leaves_the_other_labels_scores_as_they_were(saved):
    nlp = spacy.load(saved, config={"components.mpbcner.overlaps": "any"})
    before = scored(nlp(TEXTS[1]))
    nlp.get_pipe("mpbcner").resume(examples(nlp, [record("会议", ("会议", "EVENT"))]))
    assert weights(nlp)["calibration"].shape == (4, 1)
    after = {key: score for key, score in scored(nlp(TEXTS[1])).items() if key[2] != "EVENT"}
    assert after == pytest.approx(before, abs=1e-6)


def test_a_warm_start_plans_for_its_sample_and_takes_new_labels(saved, tmp_path):
    config = spacy.util.load_config(ROOT / "configs" / "default.cfg")
    config["components"]["mpbcner"] = {"source": str(saved)}
    config["initialize"]["after_init"] |= {"base_steps": 1, "steps_per_1000_characters": 20}
    config.to_disk(tmp_path / "warm.cfg", interpolate=False)
    records = [*RECORDS[:-1], record(TEXTS[-1], ("会议", "EVENT"))] * 5
    nlp = fit(records, preset=tmp_path / "warm.cfg", progress=False)
    assert nlp.config["training"]["max_steps"] == 7
    assert nlp.get_pipe("mpbcner").labels == ("EVENT", "LOC", "ORG", "PRODUCT")


@pytest.mark.parametrize("preset", PRESETS)
def test_spacy_debugs_each_preset_as_it_is_shipped(encoder, tmp_path, capsys, preset):
    debug_config(find_preset(preset), show_funcs=True)
    assert "Config is valid" in capsys.readouterr().out
    corpus = str(write_jsonl(tmp_path / "train.jsonl", RECORDS * 20))
    overrides = {"paths.train": corpus, "paths.dev": corpus, "paths.encoder": str(encoder)}
    overrides[f"{MODEL}.graph"] = {"@misc": "mpbcner.Words.v1"}
    if preset != "listener":
        overrides[f"{MODEL}.start"] = None
    debug_data(find_preset(preset), config_overrides=overrides, silent=False)
    assert "100 training docs" in capsys.readouterr().out


def test_unreachable_gold_is_counted_before_training(encoder):
    records = [
        record(
            "北京银行在广西设立分行的会议 他", ("北京银行在广西设立分行的会议", "A"), (" 他", "A")
        )
    ]
    message = "2 of 12 gold entities are out of reach: 1 longer than .*; 1 with whitespace"
    with pytest.warns(MpbcnerWarning, match=message):
        fit_tiny(encoder, RECORDS + records)


def test_a_label_with_no_example_is_reported(encoder):
    with pytest.warns(MpbcnerWarning, match="No training example has the label loc"):
        fit_tiny(encoder, labels=["loc"])


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "examples is empty"),
        ([record("北京")], "1 texts but no entity"),
        ([{"text": "北京", "spans": [{"start": 0, "end": 3, "label": "A"}]}], "item 0.*outside"),
        ([record("北京", ("北京", f"地名{n}")) for n in range(120)], "prompts of 120 labels"),
        (["北京"], "expected a dict"),
    ],
)
def test_bad_examples_get_a_clear_error(encoder, records, message):
    with pytest.raises(MpbcnerError, match=message):
        fit_tiny(encoder, records)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"prompts": "deep"}}, "prompts must be one of"),
        ({"settings": {"window": 20}}, "at least twice max_span"),
        ({"settings": {"dept": 3}}, "dept"),
        ({"overrides": {"training.max_epochs": 3}}, "plans its run in steps"),
        ({"preset": "quick"}, "No preset is named 'quick'"),
        ({"lang": "chinese"}, "cannot tokenize the language 'chinese'"),
        ({"overrides": {"training.max_step": 3}}, "no setting training.max_step"),
        ({"settings": {"graph": {"@misc": "mpbcner.Word.v1"}}}, "mpbcner.Word.v1"),
        ({"seed": -1}, "The seed must be"),
        ({"gpu_id": 99}, "Cannot use GPU 99"),
    ],
)
def test_bad_settings_get_a_clear_error(encoder, options, message):
    with pytest.raises(MpbcnerError, match=message):
        fit_tiny(encoder, **options)


@pytest.mark.parametrize("key", ["seed", "gpu_allocator"])
def test_a_config_that_lacks_what_spacy_needs_gets_a_clear_error(encoder, tmp_path, key):
    config = spacy.util.load_config(ROOT / "configs" / "default.cfg")
    del config["training"][key]
    config.to_disk(tmp_path / "own.cfg", interpolate=False)
    with pytest.raises(MpbcnerError, match=f"needs training.{key}"):
        fit_tiny(encoder, preset=tmp_path / "own.cfg")


@pytest.mark.parametrize(
    ("removed", "message"),
    [("*", "HF_ENDPOINT"), ("*.safetensors", "Cannot load"), ("tokenizer*", "no vocabulary")],
)
def test_a_checkpoint_that_cannot_be_had_gets_a_clear_error(encoder, tmp_path, removed, message):
    folder = shutil.copytree(encoder, tmp_path / "encoder")
    for file in folder.glob(removed):
        file.unlink()
    with pytest.raises(MpbcnerError, match=message):
        fit_tiny(folder)


def test_the_listener_explains_a_missing_checkpoint(tmp_path):
    with pytest.raises(MpbcnerError, match="Cannot load the encoder"):
        fit_tiny(tmp_path, preset="listener")


def test_docs_whose_whitespace_differs_are_refused(saved):
    nlp = spacy.load(saved)
    with pytest.raises(MpbcnerError, match="offsets would shift"):
        nlp.update([Example(nlp.make_doc("北 京"), nlp.make_doc("北京"))])


def test_it_listens_to_a_shared_transformer(encoder, tmp_path):
    overrides = {"training.optimizer.learn_rate.rate": 0.001, f"{MODEL}.head_rate": 5.0}
    nlp = fit_tiny(encoder, steps=200, preset="listener", overrides=overrides)
    start = fit_tiny(encoder, steps=1, preset="listener")
    vectors = [one(TEXTS[0])._.trf_data.tensors[0] for one in (nlp, start)]
    assert abs(vectors[0] - vectors[1]).max() > 0.5
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert learned_all(loaded)
    assert [len(doc.spans["sc"]) for doc in loaded.pipe(["", TEXTS[0], " "])] == [0, 3, 0]
    assert not loaded("").spans["sc"]
    with loaded.select_pipes(disable="transformer"), pytest.raises(MpbcnerError, match="listens"):
        loaded(TEXTS[0])


def test_steps_follow_the_entities_and_not_the_empty_texts(encoder):
    def planned(empty, most_empty=3.0):
        records = RECORDS + [
            record(f"{number:04}" + "今天没有会议" * 16) for number in range(empty)
        ]
        plan = {"initialize.after_init.base_steps": 0, "corpora.train.most_empty": most_empty}
        plan["initialize.after_init.steps_per_1000_characters"] = 0.5
        nlp = fit_tiny(encoder, records, steps=0, overrides=plan)
        assert set(nlp.get_pipe("mpbcner").labels) == {"LOC", "ORG", "PRODUCT"}
        return nlp.config["training"]["max_steps"]

    with pytest.warns(MpbcnerWarning, match="301 of 305 passages have no entity.* only 5[01] "):
        assert planned(300) == 3
    assert planned(40) == 3
    assert planned(300, most_empty=None) == 16

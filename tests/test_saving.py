import json
import os
import pickle
import shutil
import subprocess
import sys

import pytest
import spacy

from spacy_mpbcner import MpbcnerError

from .helpers import BY_HEART, RECORDS, TEXTS, examples, fit_tiny, gold, save_tiny_encoder, scored


def results(nlp):
    return [scored(doc) for doc in nlp.pipe(TEXTS)]


@pytest.fixture
def copy(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "copy")


def test_disk_bytes_and_pickle_give_the_same_scores(trained, saved):
    from_bytes = spacy.blank("zh").from_config(trained.config).from_bytes(trained.to_bytes())
    for nlp in (spacy.load(saved), from_bytes, pickle.loads(pickle.dumps(trained))):
        assert results(nlp) == results(trained)


def test_a_pipeline_saved_in_mid_training_holds_what_it_has_learned(saved, tmp_path):
    nlp = spacy.load(saved)
    optimizer = nlp.resume_training()
    for _ in range(5):
        nlp.update(examples(nlp, [{"text": TEXTS[0], "spans": []}]), sgd=optimizer)
    nlp.get_pipe("mpbcner").threshold = 0.01
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={"components.mpbcner.threshold": 0.01})
    for other in (loaded, pickle.loads(pickle.dumps(nlp))):
        assert scored(other(TEXTS[1])) == pytest.approx(scored(nlp(TEXTS[1])), abs=1e-4)


def test_a_moved_pipeline_loads_offline_and_runs_in_two_processes(tmp_path):
    encoder = save_tiny_encoder(tmp_path / "encoder")
    fit_tiny(encoder, steps=BY_HEART).to_disk(tmp_path / "first")
    shutil.rmtree(encoder)
    moved = (tmp_path / "first").rename(tmp_path / "搬 家")
    code = f"""
import json, sys, spacy, torch
nlp = spacy.load(sys.argv[1])
torch.set_num_threads(2)
nlp({TEXTS[0]!a} * 200)
docs = list(nlp.pipe({TEXTS!a} + [{TEXTS[0]!a} * 200], n_process=2, batch_size=2))[:-1]
assert all(len(d.spans["sc"]) == len(d.spans["sc"].attrs["scores"]) for d in docs)
print(json.dumps([[(s.start_char, s.end_char, s.label_) for s in d.spans["sc"]] for d in docs]))
"""
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    printed = subprocess.check_output(
        [sys.executable, "-c", code, moved], env=os.environ | offline, timeout=200
    )
    assert [set(map(tuple, spans)) for spans in json.loads(printed)] == list(map(gold, RECORDS))


def test_the_component_saves_only_json_and_safetensors(saved):
    assert {file.suffix for file in (saved / "mpbcner").iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize(
    "name", ["manifest.json", "component.json", "network.json", "weights.safetensors"]
)
@pytest.mark.parametrize("damage", ["removed", "cut short", "one byte changed"])
def test_a_damaged_pipeline_gets_a_clear_error(copy, name, damage):
    file = copy / "mpbcner" / name
    content = file.read_bytes()
    file.unlink()
    if damage == "cut short":
        file.write_bytes(content[: len(content) // 2])
    elif damage == "one byte changed":
        file.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    with pytest.raises(MpbcnerError, match=f"damaged: {name}"):
        spacy.load(copy)


def test_damaged_bytes_get_a_clear_error(saved):
    component = spacy.load(saved).get_pipe("mpbcner")
    with pytest.raises(MpbcnerError, match="damaged"):
        component.from_bytes(component.to_bytes()[:-10])


def test_a_newer_format_asks_for_an_upgrade(copy):
    (copy / "mpbcner" / "manifest.json").write_text('{"format": 99}')
    with pytest.raises(MpbcnerError, match=r"format version 99.*Upgrade"):
        spacy.load(copy)


@pytest.mark.parametrize("settings", [{"width": 8}, {"prompts": "none"}, {"graph": None}])
def test_a_config_that_does_not_fit_the_weights_is_refused(saved, settings):
    with pytest.raises(MpbcnerError, match="do not fit"):
        spacy.load(saved, config={f"components.mpbcner.model.{k}": v for k, v in settings.items()})


def test_an_untrained_pipeline_saves_without_fetching_its_encoder(tmp_path):
    nlp = spacy.blank("zh")
    config = {"model": {"encoder": str(tmp_path / "absent")}}
    nlp.add_pipe("mpbcner", config=config).add_label("LOC")
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("mpbcner").labels == ("LOC",)

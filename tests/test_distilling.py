import copy
import itertools
import json
import random
import re

import pytest
import spacy
import torch

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.corpus.opening import read_examples
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.model.network.encoder.shrinking import shrink
from spacy_mpbcner.pipeline.component import Mpbcner
from spacy_mpbcner.pipeline.training.student_steps import steps_over, swap_names
from spacy_mpbcner.workflow.distil import distilling, state

from .helpers import RECORDS, TEXTS, batch_of, found, gold, record, run_without_torch, write_jsonl

GOLD = list(read_examples(RECORDS, ReadOptions(), "gold"))
MANY = [
    "。".join(one.strip("。") for one in own) + "。" for own in itertools.permutations(TEXTS, 3)
]
MANY += [
    "。".join(one.strip("。") for one in own) + "。" for own in itertools.permutations(TEXTS, 4)
]


@pytest.fixture
def texts(tmp_path):
    return write_jsonl(tmp_path / "texts.jsonl", [{"text": text} for text in MANY])


@pytest.mark.usefixtures("on_a_terminal")
def test_a_killed_run_goes_on_to_a_student_that_needs_no_torch(
    cli, saved_verified, corpus, texts, tmp_path, monkeypatch
):
    student, partial, rules = (tmp_path / name for name in ("small", "small.partial", "rules.csv"))
    rules.write_text("label,text,rule\nSITE,分行,always\n", encoding="utf-8")
    teacher = spacy.load(saved_verified, config={"components.mpbcner_verifier.set_ents": True})
    teacher.to_disk(tmp_path / "teacher")
    words = [tmp_path / "teacher", texts, "--gold", corpus, "--rules", rules, "-o", student]
    steps, update = itertools.count(1), Mpbcner.update

    def update_until_killed(*given, **named):
        if next(steps) == 31:
            raise KeyboardInterrupt
        return update(*given, **named)

    monkeypatch.setattr(Mpbcner, "update", update_until_killed)
    monkeypatch.setattr(state, "_SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(distilling, "_RATE", 0.005)
    assert "too little" in cli("distil", *words, "--layers", 2, status=130).err
    assert partial.exists() and not student.exists()
    assert "another pipeline, texts or settings" in cli("distil", *words, status=1).err
    monkeypatch.setattr(state, "_SECONDS_BETWEEN_SAVES", 60)
    printed = cli("distill", *words, "--layers", 2)
    [total] = set(re.findall(r"Training:.*? 30/(\d+)", printed.err))
    assert next(steps) == int(total) + 2 and not partial.exists()
    assert "characters a second" in printed.out
    assert float(re.search(r"teacher: F1 ([\d.]+)", printed.out)[1]) > 80

    nlp = spacy.load(student)
    pointer = nlp.get_pipe("mpbcner")
    assert nlp.pipe_names == ["mpbcner", "mpbcner_rules"]
    assert (pointer.threshold, pointer.overlaps, pointer.set_ents) == (0.5, "auto", True)
    assert pointer.labels == teacher.get_pipe("mpbcner").labels
    shape = pointer.holder.blueprint.shape
    assert (shape.layers, shape.inner_width) == (2, 22)
    expected = gold(RECORDS[0]) | {(9, 11, "SITE")}
    assert found(nlp(TEXTS[0] + "。")) == expected
    line = run_without_torch("predict", student, "-", "-o", "-", input=f"{TEXTS[0]}。".encode())
    assert gold(json.loads(line)) == expected
    assert "only predicts" in cli("distil", student, texts, "-o", tmp_path / "again", status=1).err


def test_what_cannot_be_distilled_is_refused_and_leaves_nothing(
    cli, saved, corpus, texts, tmp_path
):
    def error(*words):
        return cli("distil", saved, *words, "-o", tmp_path / "small", status=1).err

    assert "only 57 characters" in error(corpus)
    other = write_jsonl(tmp_path / "other.jsonl", [record("今天开会", ("今天", "TIME"))])
    assert "labels that the pipeline lacks: TIME" in error(texts, "--gold", other)
    assert not list(tmp_path.glob("small*"))
    (tmp_path / "small.partial").write_text("my notes")
    assert "is in the way" in error(texts, "--overwrite")
    assert (tmp_path / "small.partial").read_text() == "my notes"


@pytest.mark.filterwarnings("ignore:.*too little")
def test_a_teacher_that_finds_nothing_has_nothing_to_teach(saved):
    nlp = spacy.load(saved, config={"components.mpbcner.threshold": 1.0})
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": "sc", "overwrite": False})
    ruler.add_patterns([{"label": "SITE", "pattern": "分行"}])
    with pytest.raises(MpbcnerError, match="finds no entity"):
        distilling.distil(nlp, MANY, progress=False)


@pytest.mark.parametrize("offset", [-1.0, 1.0])
def test_the_offset_brings_the_student_to_the_teachers_count(saved, offset):
    nlp = spacy.load(saved)
    pointer = nlp.get_pipe("mpbcner")
    pointer.holder.network.calibration += offset
    distilling._calibrate(nlp, pointer, [Record(one.text, one.entities[:1]) for one in GOLD])
    assert sum(len(found(doc)) for doc in nlp.pipe(TEXTS)) == 4


def test_the_kept_units_take_over_the_work_of_their_twins(trained):
    network = copy.deepcopy(trained.get_pipe("mpbcner").holder.network).eval()
    batch, *_ = batch_of(network, *GOLD)
    with torch.no_grad():
        for layer in network.encoder.layers:
            layer.expand.weight[8:], layer.expand.bias[8:] = 0, 1
            layer.expand.weight[8:16] = layer.expand.weight[:8]
            layer.expand.bias[8:16] = layer.expand.bias[:8]
            layer.contract.weight[:, 8:16] = layer.contract.weight[:, :8] / 100
        before = network.read(batch)
        shrink(network.encoder, 3, 16, lambda: network.read(batch))
        assert network.encoder.layers[0].expand.weight.shape == (16, 32)
        assert torch.allclose(network.read(batch), before, atol=0.05)


def test_swapped_names_bring_their_inner_entities_and_move_the_rest():
    names = {
        "ORG": [Record("武汉大学", [Entity(0, 4, "ORG"), Entity(0, 2, "LOC")])],
        "LOC": [Record("呼和浩特", [Entity(0, 4, "LOC")])],
    }
    seen = set()
    for seed in range(20):
        swapped = swap_names(GOLD[0], names, random.Random(seed))
        marked = (swapped.text[one.start : one.end] for one in sorted(swapped.entities))
        seen.add((swapped.text, *marked))
    assert seen == {
        (f"{unit}在{place}设立分行", unit[:2], unit, place)
        for unit in ("北京银行", "武汉大学")
        for place in ("广西", "呼和浩特")
    }


def test_steps_read_the_passages_as_they_are_first_and_leave_crossing_entities_alone():
    crossing = Record("甲乙丙", [Entity(0, 2, "ORG"), Entity(1, 3, "LOC")])
    steps = list(steps_over([*GOLD, crossing], 2000))
    read = [one for step in steps for one in step]
    assert steps == list(steps_over([*GOLD, crossing], 2000))
    assert 2000 <= sum(len(one.text) for one in read) < 2030
    assert {one.text for one in read[:6]} == {*TEXTS, "甲乙丙"} < {one.text for one in read}
    assert all(one == crossing for one in read if "乙" in one.text)

"""The start's recipe: its lessons, and its runs."""

import json
import random

import pytest
import safetensors.torch
import torch

from pretraining.choosing import choice_loss
from pretraining.figures import with_figures
from pretraining.held_out import HeldOut
from pretraining.kinds import KINDS
from pretraining.lessons import Lesson, Mix, draw_lesson
from pretraining.rewriting import as_cells, as_flat, as_form, with_other_names
from pretraining.schemes import HELD_OUT, PASSAGES, Scheme, open_scheme, read_passages, read_schemes
from pretraining.sources import labelled
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.corpus.opening import read_examples
from spacy_mpbcner.corpus.source import ReadOptions

from .helpers import LABEL_WORDS, RECORDS, pretrain_tiny


@pytest.fixture(scope="module")
def written():
    return open_scheme(labelled.read_written())


def marked(record):
    return {(record.text[one.start : one.end], one.label) for one in record.entities}


def same(first, second):
    return all(torch.equal(first[name], second[name]) for name in first)


def test_the_recipe_resumes(encoder, tmp_path):
    (stopped := tmp_path / "stopped").mkdir()
    whole = pretrain_tiny(encoder, tmp_path, steps=6).weights
    with pytest.raises(StopIteration):  # At its second score, with three steps unsaved.
        pretrain_tiny(encoder, stopped, steps=6, steps_between_scores=3)
    assert same(whole, pretrain_tiny(encoder, stopped, steps=6, steps_between_scores=3).weights)


def test_another_seed_draws_other_lessons_and_the_best_weights_are_kept(encoder, tmp_path):
    def run(name, **course):
        (tmp_path / name).mkdir()
        last = pretrain_tiny(encoder, tmp_path / name, steps=8, steps_between_scores=4, **course)
        average = torch.load(tmp_path / name / "state.pt")["average"]
        assert not same(average, last.weights)
        halves = {name: one.half() for name, one in average.items()}
        return halves, safetensors.torch.load_file(tmp_path / name / "start.safetensors")

    rising, falling = run("rising", scores=[0.1, 0.2]), run("falling", scores=[0.2, 0.1])
    assert same(*rising) and same(rising[0], falling[0]) and not same(*falling)
    assert not same(rising[0], run("after", scores=[0.1, 0.2], seed="other")[0])


def test_the_held_out_score_rises_with_what_is_learned(encoder, tmp_path):
    records = list(read_examples(RECORDS[:1], ReadOptions(), "tiny"))
    words = {label: [own] for label, own in LABEL_WORDS.items()}
    held_out = HeldOut({HELD_OUT[0]: Scheme(HELD_OUT[0], records, words)})
    before, after = (held_out.score(pretrain_tiny(encoder, tmp_path, steps=n)) for n in (1, 120))
    assert before.f1 < 0.5 and after.parts == {"real": 1}


@pytest.mark.parametrize("file", sorted(PASSAGES.glob("*.toml")), ids=lambda file: file.stem)
def test_passages_use_just_their_own_labels(file):
    scheme = read_passages(file)
    assert {one.label for own in scheme.records for one in own.entities} == set(scheme.words)


@pytest.mark.parametrize("source", labelled.READERS)
def test_a_labelled_passage_holds_offsets_and_no_text(source):
    rows = list(map(json.loads, (labelled.FOLDER / f"{source}.jsonl").read_bytes().splitlines()))
    assert rows
    for row in rows:
        assert row.keys() == {"at", "marks", "absent"}
        for start, end, *labels in row["marks"]:
            assert 0 <= start < end <= row["at"][2] - row["at"][1]
            assert labels and not {*labels} & {*row["absent"]}


def test_no_held_out_text_is_trained_on(written):
    shares, schemes = read_schemes(None)
    trained = {r.text for one in [written, *map(schemes.get, shares)] for r in one.records}
    held_out = {r.text for name in HELD_OUT if name in schemes for r in schemes[name].records}
    assert held_out
    assert not trained & held_out
    assert sum(shares.values()) == pytest.approx(1)


def test_a_lesson_marks_every_mention_of_the_labels_that_it_names(written):
    for scheme in read_passages(PASSAGES / "audit-government.toml"), written:
        originals = {one.text: one.entities for one in scheme.records}
        for seed in range(20):
            records, words, *_ = draw_lesson(scheme, Mix(0, 0, 0, 0), random.Random(seed))
            for one in records:
                assert one.entities == [own for own in originals[one.text] if own.label in words]


def test_a_narrow_label_must_beat_a_broad_one_and_a_rival_but_not_its_equal(encoder, tmp_path):
    words = {label: label for label in ("地名", "城市", "产地", "籍贯")}
    record = Record("北京", [Entity(0, 2, label) for label in ("地名", "城市", "产地")])
    lesson = Lesson([record], words, rivals=["籍贯"], breadth={"地名": 90, "城市": 6, "产地": 5})
    student = pretrain_tiny(encoder, tmp_path, steps=1)
    batch = student.network.take(student.stack([lesson]))
    assert batch.complete.tolist() == [[True, True, True, False]]

    def loss(*logits):
        return choice_loss(torch.tensor(logits, dtype=torch.float)[:, None].expand(2, -1, 2), batch)

    assert loss(10, 20, 30, 0) < 0.01 and loss(10, 30, 20, 0) < 0.01
    assert loss(30, 20, 20, 0) > 10 and loss(10, 20, 20, 15) > 4


def test_a_flat_lesson_drops_only_what_stands_in_a_name_that_it_asks_for():
    bank, city, finding = Entity(0, 4, "机构"), Entity(0, 2, "地名"), Entity(0, 6, "问题")
    record = Record("北京银行违规", [finding, bank, city])
    assert as_flat(record, ["问题", "机构", "地名"]).entities == [finding, bank]
    assert as_flat(record, ["问题", "地名"]) == record


def test_a_rewritten_text_marks_only_what_some_passage_marks_so(written):
    chance, known = random.Random(0), {pair for one in written.records for pair in marked(one)}
    figures = {(text.rstrip("万亿美元股%平方米吨人"), label) for text, label in known}
    kinds, texts = {pair for pair in known if pair[1] in KINDS}, {text for text, _ in known}
    in_forms, swapped = known | figures, 0
    for record in written.records[:200]:
        assert marked(as_form(written, record, chance)) <= in_forms
        assert marked(as_cells(written, chance)) <= kinds
        other = with_other_names(written, record, chance)
        assert {one.label for one in other.entities} >= {one.label for one in record.entities}
        assert {text for text, _ in marked(other)} <= texts
        swapped += other.text != record.text
    assert swapped > 20


def test_figures_are_marked_whole():
    text = "2021年5月付1,250.5万元，即壹万元整，占3.5%，另有3个元件。"
    assert marked(with_figures(text, [])) == {
        ("2021年5月", "日期"),
        ("1,250.5万元", "金额"),
        ("壹万元整", "金额"),
        ("3.5%", "百分比"),
    }

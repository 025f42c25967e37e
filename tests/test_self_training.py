import random
import warnings

import pytest
import spacy

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.pipeline.training import self_training
from spacy_mpbcner.workflow.train import training

from .helpers import BY_HEART, RECORDS, TEXTS, fit_tiny, found, gold, record
from .test_cli import train_arguments

NEW = ["北京银行在广西设立分行。", "他去了武汉大学人民医院"]


@pytest.fixture
def lessons(monkeypatch):
    """The records that each training run was given."""
    given, train = [], training._train

    def recording(config, records, *others):
        given.append(records)
        return train(config, records, *others)

    monkeypatch.setattr(training, "_train", recording)
    return given


def test_a_second_model_learns_from_the_firsts_labels(encoder, lessons):
    unlabelled = [NEW[0], record(NEW[1], ("他", "WRONG")), TEXTS[0], " "]
    nlp = fit_tiny(encoder, steps=BY_HEART, unlabelled=unlabelled)
    first, second = lessons
    assert second[: len(RECORDS)] == first
    guessed = {one.text: {entity.key for entity in one.entities} for one in second[len(first) :]}
    assert guessed == {NEW[0]: gold(RECORDS[0]), NEW[1]: gold(RECORDS[1])}
    assert nlp.config["training"]["max_steps"] > BY_HEART
    assert [found(doc) for doc in nlp.pipe(TEXTS)] == [gold(one) for one in RECORDS]


def test_train_reads_unlabelled_text_in_its_own_format(cli, encoder, corpus, tmp_path, lessons):
    (tmp_path / "texts.txt").write_bytes("\r\n".join(NEW).encode("utf-8-sig"))
    arguments = ["--format", "jsonl", "--unlabelled", tmp_path / "texts.txt"]
    cli("train", corpus, "-o", tmp_path / "model", *arguments, *train_arguments(encoder))
    assert {one.text for one in lessons[1]} == {*TEXTS, *NEW}
    assert spacy.load(tmp_path / "model").get_pipe("mpbcner").labels == ("LOC", "ORG", "PRODUCT")


@pytest.mark.parametrize(
    ("unlabelled", "message"),
    [
        ([], "unlabelled holds no text"),
        (TEXTS, "no text beyond the labelled"),
        ([NEW[0], 5], "unlabelled.*item 1"),
        ("missing.txt", "missing.txt"),
    ],
)
def test_bad_unlabelled_text_is_refused_before_training(encoder, lessons, unlabelled, message):
    with pytest.raises(MpbcnerError, match=message):
        fit_tiny(encoder, unlabelled=unlabelled)
    assert not lessons


def test_the_development_set_is_not_learned_from(encoder, lessons):
    fit_tiny(encoder, dev=[record(NEW[0], ("北京", "LOC"))], unlabelled=NEW)
    assert {one.text for one in lessons[1]} == {*TEXTS, NEW[1]}


def test_the_second_run_repeats_no_warning(encoder):
    with warnings.catch_warnings(record=True, action="always") as caught:
        fit_tiny(encoder, labels=["loc"], unlabelled=NEW)
    assert sum("has the label loc" in str(one.message) for one in caught) == 1


def test_the_draw_is_bounded_and_ignores_order_and_repeats(monkeypatch):
    monkeypatch.setattr(self_training, "MAX_UNLABELLED_CHARACTERS", 500)
    texts = [f"第{number}号{'文' * (number % 40)}" for number in range(300)]
    drawn = self_training.choose_passages(texts, [], "texts")
    assert 450 < sum(len(one.text) for one in drawn) <= 500
    assert self_training.choose_passages(random.Random(0).sample(texts * 2, 600), [], "") == drawn


def test_a_long_document_is_drawn_from_in_passages():
    document = "".join(f"第{number}次会议在北京召开。" for number in range(5000))
    drawn = self_training.choose_passages([document], [], "texts")
    assert len(drawn) > 100 and all(one.text.endswith("。") for one in drawn)


def test_a_few_examples_are_not_drowned_out():
    example = Record("北京" * 5, [Entity(0, 2, "LOC")])
    assert self_training.mix([example], [Record("今天" * 5)] * 69).count(example) == 30

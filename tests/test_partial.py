import json
import random

import pytest
import torch

from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.partial import partial_keys
from spacy_mpbcner.corpus.known_names import mark_names
from spacy_mpbcner.model.network.pointer.loss import pointer_loss
from spacy_mpbcner.pipeline.verifier.negatives import draw_negatives, make_lesson

from .helpers import (
    RECORDS,
    TEXTS,
    batch_of,
    fit_tiny,
    found,
    gold,
    read_jsonl,
    record,
    write_jsonl,
)

BANK = TEXTS[0]
PLACES_ONLY = record(BANK, ("北京", "LOC"), ("广西", "LOC"))


@pytest.mark.parametrize(
    ("complete", "pushed_down"),
    [(None, {"LOC", "ORG", "PRODUCT"}), (["LOC"], {"LOC"}), ([], set())],
)
def test_unmarked_text_is_learned_only_for_complete_labels(trained, complete, pushed_down):
    network = trained.get_pipe("mpbcner").holder.network.eval()
    labels, settings = network.blueprint.labels, network.blueprint.settings
    batch, *known = batch_of(network, Record(BANK, [Entity(0, 4, "ORG")], partial_keys(complete)))
    pointed = network(network.encode(batch), batch)
    blank = [torch.zeros_like(one).requires_grad_() for one in pointed[:2]]
    loss = pointer_loss(pointed._replace(points=blank[0], spans=blank[1]), batch, *known, settings)
    for gradient in torch.autograd.grad(loss, blank):
        assert {labels[n] for n in (gradient > 0).nonzero()[:, 1]} == pushed_down
        assert {labels[n] for n in (gradient < 0).nonzero()[:, 1]} == {"ORG"}


@pytest.mark.parametrize(("marks", "learned"), [({}, False), ({"partial": True}, True)])
def test_an_old_file_does_not_unteach_a_new_label(cli, encoder, tmp_path, marks, learned):
    old = write_jsonl(tmp_path / "old.jsonl", [PLACES_ONLY | marks] * 60)
    cli("convert", old, "-o", tmp_path / "old.spacy")
    cli("convert", tmp_path / "old.spacy", "-o", old, "--overwrite")
    records = [*RECORDS, *read_jsonl(old)]
    nlp = fit_tiny(encoder, records, steps=200, settings={"calibration": 0.0})
    assert ((0, 4, "ORG") in found(nlp(BANK))) == learned


def test_the_verifier_takes_no_negative_from_a_partial_text(verified):
    blueprint = verified.get_pipe("mpbcner_verifier").holder.network.blueprint

    def negatives(**extra):
        gold = Record(BANK, [Entity(5, 7, "LOC")], extra)
        lesson = make_lesson(blueprint, verified.make_doc(BANK), gold)
        return draw_negatives([lesson], 5, random.Random(0))

    assert negatives() and negatives(partial=True, complete=blueprint.labels)
    assert not negatives(partial=True, complete=["LOC"])


def test_evaluate_and_check_do_not_blame_what_was_left_unmarked(cli, saved, tmp_path):
    source = write_jsonl(tmp_path / "old.jsonl", [record(BANK, ("广西", "LOC"))])

    def predicted(*options):
        cli("convert", source, "-o", tmp_path / "gold.jsonl", "--overwrite", *options)
        told = cli("evaluate", saved, tmp_path / "gold.jsonl", "--json")
        count = json.loads(told.out)["predicted"]
        assert (f"cannot judge them: {3 - count}." in told.err) == bool(options)
        return count

    assert (predicted(), predicted("--complete", "LOC"), predicted("--partial")) == (3, 2, 1)
    for marks in ({}, {"partial": True}):
        path = write_jsonl(tmp_path / "both.jsonl", [PLACES_ONLY, record("在广西") | marks])
        assert ("in one place and not" in cli("check", path).out) != bool(marks)


def test_known_names_are_marked_and_the_rest_left_open(cli, tmp_path):
    (tmp_path / "texts.txt").write_text(f"{BANK}\n今天\n", encoding="utf-8")
    (tmp_path / "orgs.txt").write_bytes("\ufeff北京银行 \r\n\r\n北京\r\n".encode())
    names = f"ORG={tmp_path / 'orgs.txt'}"
    cli("convert", tmp_path / "texts.txt", "--names", names, "-o", tmp_path / "out.jsonl")
    first, second = read_jsonl(tmp_path / "out.jsonl")
    assert (gold(first), gold(second)) == ({(0, 4, "ORG")}, set())
    assert first["partial"] is second["partial"] is True
    lost = cli("convert", tmp_path / "out.jsonl", "-o", "-", "--to", "inline").err
    assert "written as complete" in lost


def test_a_name_cuts_no_word_and_no_entity():
    given = Record("IBMX IBM 北京银行", [Entity(9, 13, "ORG")])
    names = {"IBM": {"ORG"}, "北京": {"LOC"}, "北京银行": {"ORG"}, "银行": {"LOC"}}
    for left_out in ("", "北京银行"):
        with pytest.warns(MpbcnerWarning) as told:
            [marked] = mark_names([given], {k: v for k, v in names.items() if k != left_out}, "a")
        assert marked.entities == [Entity(5, 8, "ORG"), Entity(9, 13, "ORG")]
        assert ("left unmarked: 2" in str(told[0].message)) == bool(left_out)
        assert "No LOC name" in str(told[-1].message)


def test_a_name_cuts_no_number_and_joins_no_lines():
    given = Record("东方3.5万 东方\n3 东方3")
    [marked] = mark_names([given], {"东方3": {"ORG"}}, "a")
    assert marked.entities == [Entity(12, 15, "ORG")]


def test_names_join_a_brat_documents_entities_and_a_records_complete_labels(cli, tmp_path):
    (tmp_path / "a.txt").write_text(BANK, encoding="utf-8")
    (tmp_path / "a.ann").write_text("T1\tLOC 0 2\t北京\n", encoding="utf-8")
    (tmp_path / "orgs").write_text("北京银行\n", encoding="utf-8")
    names = ["--names", f"ORG={tmp_path / 'orgs'}", "-o", "-"]
    marked = json.loads(cli("convert", tmp_path / "a.ann", *names).out)
    assert gold(marked) == {(0, 2, "LOC"), (0, 4, "ORG")}
    old = write_jsonl(
        tmp_path / "old.jsonl", [PLACES_ONLY | {"partial": True, "complete": ["LOC"]}]
    )
    assert json.loads(cli("convert", old, *names).out)["complete"] == ["LOC"]


@pytest.mark.parametrize(
    ("changes", "complete"),
    [
        ("--rename LOC=地点", ["地点"]),
        ("--rename LOC=ORG --rename ORG=LOC", ["ORG"]),
        ("--rename LOC=ORG", None),
        ("--rename ORG=LOC", None),
        ("--drop LOC", None),
    ],
)
def test_complete_labels_follow_a_renaming(cli, tmp_path, changes, complete):
    old = write_jsonl(tmp_path / "old.jsonl", [RECORDS[0] | {"partial": True, "complete": ["LOC"]}])
    new = json.loads(cli("convert", old, "-o", "-", *changes.split()).out)
    assert (new["partial"], new.get("complete")) == (True, complete)


def test_marks_that_cannot_work_are_reported(encoder):
    with pytest.warns(MpbcnerWarning, match="No text has all its LOC"):
        fit_tiny(encoder, [PLACES_ONLY | {"partial": True}])
    for marks in ({"partial": "yes"}, {"partial": True, "complete": "LOC"}):
        with pytest.raises(MpbcnerError, match=r"item 0: .* true or false"):
            fit_tiny(encoder, [PLACES_ONLY | marks])

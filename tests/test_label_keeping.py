"""Work in a labelling project outlives changes to its documents, types and rules."""

import random

import pytest

from spacy_mpbcner.project.intake import adding
from spacy_mpbcner.project.learner.turns import Learner
from spacy_mpbcner.project.review import showing
from spacy_mpbcner.project.review.results import register_records
from spacy_mpbcner.project.store import corrections, passages, types
from spacy_mpbcner.project.store.database import ProjectRefusal, write_note
from spacy_mpbcner.project.store.records import confirmed_records

from .projects import (
    NAMES,
    REPORT,
    SENTENCES,
    Marker,
    confirm,
    confirm_all,
    mentions_in,
    new_project,
    put_documents,
    registered,
    spans_of,
)


def holding(db, words):
    [number] = passages.find_passages(db, "all", words)
    return number


def shown(db, number):
    passage = showing.opened(db, number)
    return [passage["text"][one["start"] : one["end"]] for one in passage["spans"]]


@pytest.fixture
def db(tmp_path):
    with new_project(tmp_path / "project", {"a.txt": REPORT}, ["单位"]) as (_, db):
        yield db


def test_an_edit_leaves_the_other_passages_confirmed_and_offers_its_own_again(db):
    confirm_all(db)
    stale = holding(db, "甲东")
    put_documents(db, {"a.txt": SENTENCES[0].replace("甲东", "某") + "前言。" + REPORT})
    assert registered(db) == NAMES
    with pytest.raises(ProjectRefusal, match="changed or gone"):
        confirm(db, stale)
    put_documents(db, {"a.txt": REPORT.replace("甲南公司已经", "据称甲南公司尚未")})
    [revised] = passages.find_passages(db, "revised")
    assert passages.upcoming(db, 9) == [revised]
    assert shown(db, revised) + registered(db) == NAMES
    confirm_all(db)
    assert registered(db) == NAMES and not passages.count_passages(db)["revised"]


def test_words_that_join_a_passage_at_its_edge_change_it(db):
    confirm_all(db)
    put_documents(db, {"a.txt": "新" + REPORT})
    assert passages.find_passages(db, "revised") == [holding(db, "新甲东")]


def test_a_passage_that_was_cut_from_its_document_is_shown_as_an_example(db):
    confirm_all(db)
    put_documents(db, {"a.txt": "".join(SENTENCES[3:])})
    assert passages.find_passages(db, "examples") == [number := holding(db, "甲东")]
    assert showing.opened(db, number)["is_example"] and registered(db) == NAMES[3:]
    put_documents(db, {"a.txt": REPORT})
    assert registered(db) == NAMES and not passages.count_passages(db)["examples"]


def test_marks_skips_and_results_follow_a_renamed_file_past_a_kill(db, monkeypatch):
    passages.save_passage(db, 1, 0, "new", spans_of(db, 1, [("甲东公司", "单位")]))
    passages.save_passage(db, 2, 0, "skipped", [])
    registered(db)
    with monkeypatch.context() as patch, pytest.raises(NameError):
        patch.delattr(adding, "replace_earlier")
        put_documents(db, {"b.txt": REPORT})
    put_documents(db, {"b.txt": REPORT})
    [draft], [skipped] = (passages.find_passages(db, one, "b.txt") for one in ("drafts", "skipped"))
    assert (shown(db, draft), skipped) == (["甲东公司"], holding(db, "甲北"))
    assert [one.extra["file"] for one in register_records(db)] == ["b.txt"]


@pytest.mark.parametrize("seed", range(3))
def test_the_page_the_labels_and_the_register_agree_through_random_changes(db, seed):
    chance, files = random.Random(seed), {"a.txt": SENTENCES[:]}
    for turn in range(25):
        [(name, sentences)] = files.items()
        at = chance.randrange(len(sentences))
        match chance.randrange(6):
            case 0:
                files = {f"{turn}.txt": sentences}
            case 1:
                sentences[at] = sentences[at].replace("，", f"{turn}，", 1)
            case 2:
                sentences.insert(at, f"第{turn}条。" * chance.randint(1, 30))
            case 3:
                sentences.append(sentences.pop(at))
            case 4:
                put_documents(db, {name: "别的内容。"})
            case 5:
                confirm_all(db)
        put_documents(db, {name: "".join(own) for name, own in files.items()})
        examples = passages.find_passages(db, "examples")
        labels = {n: one for n, one in confirmed_records(db).items() if n not in examples}
        marks = [name for one in labels.values() for name, _ in mentions_in(one)]
        assert marks == registered(db) == [name for n in labels for name in shown(db, n)]
        offered = db.execute("SELECT id, text FROM passages WHERE state != 'hidden' ORDER BY start")
        assert "".join(text for n, text in offered if n not in examples) == "".join(sentences)


@pytest.mark.parametrize("order", [1, -1])
def test_merging_a_new_type_leaves_passages_confirmed(db, order):
    confirm(db, 1, ("甲东公司", "单位"))
    types.add_type(db, "机构")
    types.remove_type(db, *types.list_types(db)[::order])
    assert not passages.count_passages(db)["unchecked"]


@pytest.mark.parametrize(("rules_of", "kind"), [(1, "always"), (2, "never")])
def test_a_merge_asks_whose_rules_stay(db, rules_of, kind):
    corrections.set_rule(db, "always", 1, "本局")
    corrections.set_rule(db, "never", types.add_type(db, "机构"), "本 局")
    with pytest.raises(ProjectRefusal, match="Choose whose"):
        types.remove_type(db, *types.list_types(db))
    types.remove_type(db, *types.list_types(db), rules_of)
    assert [(one["label"], one["kind"]) for one in corrections.list_rules(db)] == [("机构", kind)]


def test_a_rule_reaches_a_skipped_passage_once(db):
    own, guess = spans_of(db, 1, [("甲东公司", "单位"), ("手续", "单位")])
    passages.save_passage(db, 1, 0, "skipped", [own, guess._replace(guess=True)])
    for kind, text in ("always", "甲南公司"), ("always", "甲东"), ("never", "手续"):
        corrections.set_rule(db, kind, 1, text)
    assert shown(db, 1) == ["甲东公司", "甲南公司"]
    passages.save_passage(db, 1, 1, "skipped", [own])
    corrections.set_rule(db, "always", 1, "甲西公司")
    assert shown(db, 1) == ["甲东公司", "甲西公司"]
    passages.save_passage(db, 1, 2, "skipped", [own])
    assert shown(db, 1) == ["甲东公司"]


def test_a_stopped_run_leaves_the_last_register_and_can_go_on(db, tmp_path, monkeypatch):
    def run():
        write_note(db, "finishing", True)
        learner.take_turn()
        overview = showing.overview(db, "en")
        found = [mentions_in(one)[0][0] for one in register_records(db)]
        return found, overview["final"], overview["can_go_on"], overview["unsought"]

    monkeypatch.setattr("spacy_mpbcner.project.learner.turns.TICK", -1)
    put_documents(db, [REPORT * 2, SENTENCES[1] * 30])
    learner = Learner(db, tmp_path, maker := Marker())
    assert run() == (["甲东", "甲南"], "current", False, [])
    later = types.add_type(db, "人名")
    maker.length = 4
    maker.interrupt = lambda texts: write_note(db, "finishing", texts != [REPORT * 2])
    assert run() == (["甲东", "甲南"], "stale", True, [later])
    maker.interrupt = None
    assert run() == (["甲东公司", "甲南公司"], "current", False, [])

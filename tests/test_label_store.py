"""A labelling project's file, and what goes into it and comes out. No model runs here."""

import io
import json
import shutil
import sqlite3
from contextlib import closing

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.project.as_corpus import read_input
from spacy_mpbcner.project.intake.cutting import cut
from spacy_mpbcner.project.intake.files import noting
from spacy_mpbcner.project.review import showing
from spacy_mpbcner.project.review.results import register_records
from spacy_mpbcner.project.session import Session
from spacy_mpbcner.project.store import corrections, passages, types
from spacy_mpbcner.project.store.database import (
    FORMAT_VERSION,
    ProjectRefusal,
    connected,
)
from spacy_mpbcner.project.store.records import confirmed_records
from spacy_mpbcner.workflow.files.rule_file import read_rule_file
from spacy_mpbcner.workflow.labelling.transfers import hand_in, take_in
from spacy_mpbcner.workflow.labelling.workers import open_project

from .helpers import ROOT, TEXTS, read_jsonl
from .projects import confirm, mentions_in, new_project, put_documents, put_guesses, spans_of


@pytest.fixture
def project(tmp_path):
    with new_project(tmp_path / "project", TEXTS, ["ORG", "LOC"]) as (workers, db):
        yield workers.session, db


def labels(db):
    return [mentions_in(record) for record in confirmed_records(db).values()]


def shown(db, number):
    passage = showing.opened(db, number)
    return [(passage["text"][one["start"] : one["end"]], one["guess"]) for one in passage["spans"]]


@settings(max_examples=60)
@given(st.text("甲乙1 。，\n\r\t😀", max_size=120), st.integers(5, 30))
def test_passages_hold_all_of_a_text_at_its_own_offsets(text, size):
    pieces = list(cut(Record(text), size))
    assert all(text[one.start :].startswith(one.text) for one in pieces)
    assert "".join("".join(one.text for one in pieces).split()) == "".join(text.split())


def test_only_confirmed_passages_are_a_corpus(project, cli):
    session, db = project
    assert "no confirmed passage" in cli("check", session.folder, status=1).err
    confirm(db, 1, ("北京银行", "ORG"), ("北京", "LOC"))
    passages.save_passage(db, 2, 0, "new", spans_of(db, 2, [("武汉", "LOC")]))
    passages.save_passage(db, 3, 0, "skipped", spans_of(db, 3, [("白宫", "LOC")]))
    assert list(map(mentions_in, read_input(session.folder))) == [
        [("北京银行", "ORG"), ("北京", "LOC")]
    ]
    assert json.loads(cli("check", session.folder, "--json").out)["texts"] == 1
    assert [one.text for one in read_input(session.folder, ReadOptions(labelled=False))] == TEXTS


def test_a_stale_save_is_refused_and_a_repeated_one_passes(project):
    _, db = project
    spans = spans_of(db, 1, [("广西", "LOC")])
    assert [passages.save_passage(db, 1, 0, "new", spans) for _ in range(2)] == [1, 1]
    with pytest.raises(ProjectRefusal, match="changed elsewhere"):
        passages.save_passage(db, 1, 0, "new", [])
    with pytest.raises(MpbcnerError, match="within its text"):
        passages.save_passage(db, 1, 1, "new", [spans[0]._replace(end=99)])
    assert shown(db, 1) == [("广西", False)]


def test_a_later_type_is_not_taken_as_absent_from_earlier_passages(project):
    _, db = project
    confirm(db, 4, ("华为", "ORG"))
    types.add_type(db, "PRODUCT")
    assert confirmed_records(db)[4].extra["complete"] == ["LOC", "ORG"]
    put_guesses(db, 4, ("Mate 60", "PRODUCT"), ("手机", "ORG"))
    assert shown(db, 4) == [("华为", False), ("Mate 60", True)]
    confirm(db, 4, ("华为", "ORG"))
    assert "partial" not in confirmed_records(db)[4].extra
    assert shown(db, 4) == [("华为", False)]


def test_marks_guesses_and_rules_follow_their_type(project):
    _, db = project
    org, loc = types.list_types(db)
    confirm(db, 3, ("白宫", "ORG"), ("白宫", "LOC"))
    put_guesses(db, 1, ("广西", "LOC"))
    corrections.set_rule(db, "always", loc.id, "北京")
    with pytest.raises(ProjectRefusal, match="There is a type LOC"):
        types.change_type(db, org, "ｌｏｃ", "")
    types.change_type(db, org, "单位", "")
    with pytest.raises(ProjectRefusal, match="changed elsewhere"):
        types.remove_type(db, loc, org)
    types.remove_type(db, loc, types.find_type(db, "单位"))
    assert labels(db) == [[("白宫", "单位")]]
    assert shown(db, 1) == [("北京", True), ("广西", True)]
    types.remove_type(db, *types.list_types(db))
    assert (labels(db), shown(db, 1), corrections.list_rules(db)) == ([[]], [], [])


def test_a_removed_guess_stays_away(project):
    _, db = project
    put_guesses(db, 1, ("广西", "LOC"))
    assert shown(db, 1) == [("广西", True)]
    passages.save_passage(db, 1, 0, "new", [])
    assert shown(db, 1) == []


def test_work_outlives_a_changed_renamed_or_missing_document(project):
    _, db = project
    confirm(db, 1, ("广西", "LOC"))
    confirm(db, 2, ("武汉", "LOC"))
    assert put_documents(db, {"renamed.txt": TEXTS[0], "1.txt": "改写了。", "2.txt": TEXTS[2]}) == 2
    files = {one.extra["file"]: mentions_in(one) for one in confirmed_records(db).values()}
    assert files == {"renamed.txt": [("广西", "LOC")], "1.txt": [("武汉", "LOC")]}
    assert {passages.load_passage(db, n).text for n in passages.upcoming(db, 9)} == {
        TEXTS[2],
        "改写了。",
    }


def test_a_repeated_passage_waits_until_the_others_are_done(project):
    _, db = project
    put_documents(db, ["特此报告。"] * 4 + ["甲。", "乙。", "丙。"])
    assert len({passages.load_passage(db, n).text for n in passages.upcoming(db, 4)}) == 4


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("武汉 医院", [2]),
        ("mate", [4]),
        ("2.txt", [3]),
        ("%", []),
        ("ＭＡＴＥ６０", [4]),
        ("[^", []),
    ],
)
def test_search_reads_texts_and_file_names(project, words, expected):
    assert passages.find_passages(project[1], "all", words) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"标注.txt": "北京银行在[广西](LOC)设立分行"},
        {"../a.txt": TEXTS[0], "../a.ann": "T1\tLOC 5 7\t广西\n"},
        {"export": json.dumps({"text": TEXTS[0], "label": [[5, 7, "LOC"]]})},
    ],
    ids=["brackets", "brat", "doccano"],
)
def test_imported_labels_land_on_their_passage(project, files):
    session, db = project
    files = {name: content.encode() for name, content in files.items()}
    assert take_in(session, files, ReadOptions())[0].added == 1
    [(number, record)] = confirmed_records(db).items()
    assert (number, mentions_in(record), record.extra["complete"]) == (
        1,
        [("广西", "LOC")],
        ["LOC"],
    )
    confirm(db, 1, ("北京", "LOC"))
    assert take_in(session, files, ReadOptions())[0].kept == 1
    assert labels(db) == [[("北京", "LOC")]]
    assert not [*session.scratch.iterdir(), *session.folder.glob("a.*")]


def test_one_bad_file_stops_an_import_and_is_named(project):
    session, db = project
    files = {
        "好.txt": "[甲](新)来了".encode(),
        "坏.jsonl": b'{"text": "a", "spans": [{"start": 5}]}',
    }
    with pytest.raises(MpbcnerError, match=r"^坏\.jsonl, line 1"):
        take_in(session, files, ReadOptions())
    assert (labels(db), len(types.list_types(db))) == ([], 2)


@pytest.mark.parametrize("format", ["jsonl", "label-studio", "doccano"])
def test_downloaded_labels_import_again(project, tmp_path, format):
    session, db = project
    confirm(db, 1, ("北京银行", "ORG"), ("北京", "LOC"))
    with noting():
        files = {"labels.json": hand_in(session, "labels", format, "zh")}
    with new_project(tmp_path / "other", TEXTS) as (workers, other):
        take_in(workers.session, files, ReadOptions())
        assert labels(other) == labels(db)


def test_the_user_beats_the_rules_and_the_rules_beat_the_model(tmp_path):
    first = "😀远岫机械有限公司（以下简称甲公司）付给本局5万元，" + "其余不详" * 42 + "。"
    text = f"{first}\r\n甲公司又付给本局和=县局8万元。"
    with new_project(tmp_path / "p", {"=a.txt": text}, ["单位", "金额"]) as (workers, db):
        with pytest.raises(ProjectRefusal, match="Run it first"):
            list(register_records(db))
        found = [
            (text.index(s), text.index(s) + len(s), n, 0.8) for s, n in [("付给", 1), ("8万元", 2)]
        ]
        found.append((text.rindex("本局"), text.rindex("本局") + 2, 1, 0.8))
        db.execute("INSERT INTO findings VALUES (1, ?)", [json.dumps(found)])
        for rule in [
            ("always", 1, "本局"),
            ("never", 1, "本局"),
            ("always", 1, "=县局"),
            ("always", 2, "5万元"),
        ]:
            corrections.set_rule(db, *rule)
        confirm(db, 1, ("远岫机械有限公司", "单位"), ("本局", "单位"))
        book = openpyxl.load_workbook(io.BytesIO(hand_in(workers.session, "register", "", "zh")))
        (tmp_path / "rules.csv").write_bytes(hand_in(workers.session, "rules", "", "zh"))
    head, *rows = book.active.values
    assert [tuple(row[head.index(key)] for key in ("原文", "来源", "名称")) for row in rows] == [
        ("远岫机械有限公司", "已确认", "远岫机械有限公司"),
        ("本局", "已确认", "本局"),
        ("甲公司", "简称", "远岫机械有限公司"),
        ("=县局", "规则", "=县局"),
        ("8万元", "模型", "8万元"),
    ]
    assert ",=" not in (tmp_path / "rules.csv").read_text("utf-8")
    assert [rule[:3] for rule in read_rule_file(tmp_path / "rules.csv").rules] == [
        ("单位", "本局", "never"),
        ("单位", "=县局", "always"),
        ("金额", "5万元", "always"),
    ]


def test_a_project_is_refused_where_it_cannot_be(project, tmp_path, cli):
    def refusal(*arguments):
        return cli("label", *arguments, "--port", 0, "--no-browser", status=1).err

    assert "open already" in refusal("--project", project[0].folder)
    assert "not a project yet" in refusal("--project", tmp_path / "new")
    assert "does not exist" in refusal(tmp_path / "absent", "--project", tmp_path / "new")
    assert "holds the documents" in refusal(tmp_path, "--project", tmp_path)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_of_project_opens(version, tmp_path):
    """Add to `saved/` for a new format, and never rewrite it."""
    saved = ROOT / "tests" / "saved" / f"project-{version}"
    folder = shutil.copytree(saved, tmp_path / "project")
    expected = read_jsonl(saved / "labels.jsonl")
    # The commands read it as it is, and only the page migrates it.
    assert [one.text for one in read_input(folder)] == [one["text"] for one in expected]
    assert [one.text for one in read_input(folder, ReadOptions(labelled=False))] == TEXTS
    with open_project(session := Session(folder)), connected(folder) as db:
        assert (
            list(map(json.loads, hand_in(session, "labels", "jsonl", "en").splitlines()))
            == expected
        )
        assert [shown(db, n) for n in (2, 3)] == [[("武汉", False)], [("白宫", True)]]
        assert mentions_in(next(register_records(db)))[0] == ("北京银行", "ORG")
        confirm(db, 5)
    assert len(list(read_input(folder))) == len(expected) + 1
    with closing(sqlite3.connect(folder / "project.sqlite")) as db:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(MpbcnerError, match="Upgrade"):
        list(read_input(folder))

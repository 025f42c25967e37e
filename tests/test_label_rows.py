"""The user's own table in a project: no work is lost, and none is misreported."""

import json
import random
import shutil
from pathlib import Path

import pytest

from spacy_mpbcner.core.errors import MpbcnerError
from spacy_mpbcner.project.rows import showing
from spacy_mpbcner.project.rows.changing_columns import name_columns
from spacy_mpbcner.project.rows.columns import load_columns
from spacy_mpbcner.project.rows.download import table_workbook
from spacy_mpbcner.project.session import Session
from spacy_mpbcner.project.store.database import ProjectRefusal, connected
from spacy_mpbcner.workflow.labelling.transfers import take_spreadsheet
from spacy_mpbcner.workflow.labelling.workers import open_project

from .projects import new_project, put_documents
from .row_projects import (
    HEADINGS,
    RENT,
    begun,
    downloaded,
    edit,
    id_of,
    learn,
    leases,
    opened,
    right_rows,
    sheet_of,
    states,
)

TEXTS, UNCHECKED = leases(9), "Not checked."


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """Six leases are in the spreadsheet, and the model has filled in three."""
    with new_project(folder := tmp_path_factory.mktemp("rows") / "project", TEXTS) as (workers, db):
        take_spreadsheet(workers.session, "台账.csv", sheet_of(begun(6)), None)
        learn(db)
    return folder


@pytest.fixture
def db(taught, tmp_path):
    folder = shutil.copytree(taught, tmp_path / "project")
    with open_project(Session(folder)), connected(folder, durable=False) as db:
        yield db


@pytest.fixture
def give(db, tmp_path):
    def run(content, winner=None, name="台账.csv"):
        content = content if isinstance(content, bytes) else sheet_of(content)
        return [*map(str, take_spreadsheet(Session(tmp_path / "project"), name, content, winner))]

    return run


def checked(rows):
    return [[*row, ""] for row in rows]


def rename(db, *names):
    """Each is a name, or an old and a new one."""
    columns, pairs = (
        load_columns(db),
        [one if isinstance(one, tuple) else (one, one) for one in names],
    )
    ids = {one.name: one.id for one in columns.shown}
    name_columns(db, columns.version, [(ids.get(old), new) for old, new in pairs])


def test_the_download_has_the_own_rows_first_and_says_which_are_unchecked(db):
    edit(db, "7.txt", "confirm")
    lines = downloaded(db)
    assert [line[:-1] for line in lines] == begun(9)
    assert {line[0] for line in lines if UNCHECKED in line[-1]} == {"6.txt", "8.txt"}
    assert all(line[-1] == "" for line in lines if line[0] not in ("6.txt", "8.txt"))


def test_a_selected_figure_gets_the_unit_of_its_table_and_a_lesson_leaves_it(db):
    text = TEXTS["7.txt"]
    start = text.index("\t", text.index(right_rows(7)[0][3])) + 1
    edit(db, "7.txt", "select", column=RENT, start=start, end=start + 5)
    edit(db, "6.txt", "confirm")
    learn(db)
    cell = opened(db, "7.txt")["rows"][0][4]
    assert (cell["text"], cell["amber"]) == (text[start], False)
    assert cell["rivals"][0]["text"] == right_rows(7)[0][4]
    assert showing.table_overview(db, "en")["model"]["taught"] == 7


def test_what_a_sum_would_leave_out_stays_amber(db):
    for typed, shown, is_amber in ("８６.５", "86.5", False), ("9美元", "9美元", True):
        edit(db, "6.txt", "type", column=RENT, text=typed)
        cell = opened(db, "6.txt")["rows"][0][4]
        assert (cell["text"], cell["amber"]) == (shown, is_amber)
    start = TEXTS["6.txt"].index("ZL-2031-") + len("ZL-2031-")
    edit(db, "6.txt", "select", column=RENT, start=start, end=start + 4)
    assert opened(db, "6.txt")["rows"][0][4]["amber"]


def test_an_edit_means_the_guess_that_was_shown_and_never_undoes_another(db):
    seen = opened(db, "8.txt")
    db.execute("UPDATE row_guesses SET work = (SELECT work FROM row_guesses WHERE document = 7)")
    assert opened(db, "8.txt")["version"] > seen["version"]
    edit(db, "8.txt", "confirm", seen=seen)
    with pytest.raises(ProjectRefusal, match="changed elsewhere"):
        edit(db, "8.txt", "remove_row", seen=seen)
    assert downloaded(db, "8.txt") == checked(right_rows(8))


def test_a_new_row_has_the_names_above_it_and_no_figure(db):
    edit(db, "0.txt", "add_row")
    first, second = downloaded(db, "0.txt")
    assert second[:5] == [*first[:4], ""] and states(db)["0.txt"] == "draft"
    assert downloaded(db)[1] == second


def test_a_renamed_document_keeps_its_rows_and_a_removed_one_can_come_back(db):
    edit(db, "7.txt", "confirm")
    texts = {name.replace("7", "seven").replace("0", "zero"): one for name, one in TEXTS.items()}
    put_documents(db, texts)
    assert (states(db)["seven.txt"], states(db)["zero.txt"]) == ("confirmed", "own")
    assert downloaded(db)[0][0] == "zero.txt"
    put_documents(db, {"1.txt": TEXTS["1.txt"]})
    gone = showing.table_overview(db, "en")["gone"]
    assert [one["name"] for one in gone if not one["is_kept"]] == ["seven.txt"]
    assert [line[1:-1] for line in downloaded(db)] == [row[1:] for row in begun(6)]
    assert "No single document" in downloaded(db)[0][-1]
    put_documents(db, TEXTS)
    assert downloaded(db, "7.txt") == checked(right_rows(7))
    assert downloaded(db)[:12] == checked(begun(6)) and not showing.table_overview(db, "en")["gone"]


@pytest.mark.parametrize("number", [0, 6], ids=["typed", "confirmed"])
@pytest.mark.parametrize("change", ["{}万元|1{}万元", "{}万元|{}元"])
def test_a_figure_that_changed_in_its_document_turns_amber(db, number, change):
    name, [row] = f"{number}.txt", right_rows(number)
    edit(db, name, "confirm")
    old, new = (f"年租金{one.format(row[4])}" for one in change.split("|"))
    put_documents(db, TEXTS | {name: "附件一\n\n" + TEXTS[name].replace(old, new)})
    learn(db)
    [cells], [line] = opened(db, name)["rows"], downloaded(db, name)
    assert [one["text"] for one in cells.values() if one["amber"]] == [row[4]]
    assert states(db)[name] == "revised" and line[:-1] == row and UNCHECKED in line[-1]
    assert number == 0 or cells[1]["quote"]["words"][1] == row[1]


def test_a_new_column_is_filled_in_and_must_be_checked(db):
    edit(db, "7.txt", "confirm")
    rename(db, *HEADINGS, "到期日")
    assert {states(db)[name] for name in ("0.txt", "7.txt")} == {"draft"}
    for name in ("0.txt", "2.txt", "3.txt", "5.txt"):
        text = TEXTS[name]
        ends = [at for at in range(len(text)) if text.startswith("2033年", at)]
        for row, start in enumerate(ends):
            edit(db, name, "select", row, "到期日", start=start, end=start + 9)
        edit(db, name, "confirm")
    learn(db)
    lines = downloaded(db, "7.txt")
    assert [line[:6] for line in lines] == right_rows(7)
    assert all(line[6].startswith("2033-0") and UNCHECKED in line[-1] for line in lines)
    rename(db, *HEADINGS)
    assert downloaded(db, "7.txt") == checked(right_rows(7))
    rename(db, *HEADINGS, "到期日")
    assert downloaded(db, "0.txt")[0][6].startswith("2033-0") and states(db)["0.txt"] == "confirmed"


def test_a_column_with_another_unit_keeps_its_figures_size(db):
    edit(db, "6.txt", "confirm")
    rename(db, (RENT, "年租（元）"))
    for number in (0, 6):
        assert downloaded(db, f"{number}.txt")[0][1:] == [f"{right_rows(number)[0][4]}0000", ""]


@pytest.mark.parametrize("names", [[], ["甲", "甲"], [" "], ["甲" * 201], ["待核事项"]])
def test_columns_that_cannot_be_are_refused(db, names):
    with pytest.raises(ProjectRefusal):
        rename(db, *names)
    assert [one.name for one in load_columns(db).shown] == HEADINGS


def test_a_spreadsheet_given_again_asks_before_it_undoes_work(db, give):
    edit(db, "0.txt", "type", column="备注", text="已改")
    edit(db, "6.txt", "confirm")
    assert give(begun(8)) == []
    assert downloaded(db, "0.txt")[0][5] == "已改" and states(db)["7.txt"] == "own"
    edit(db, "6.txt", "type", column=RENT, text="1")
    rows, before = [row for row in begun(8) if row[0] != "7.txt"], downloaded(db)
    rows[-1][4] = "2"
    with pytest.raises(ProjectRefusal, match=r"6\.txt, 7\.txt"):
        give(rows)
    assert downloaded(db) == before
    give(rows, "page")
    assert downloaded(db) == before
    rows[-1][4] = "3"
    give(rows, "sheet")
    assert downloaded(db, "6.txt")[0][4] == "3"


def test_the_download_given_again_leaves_unchecked_rows_unchecked(db, give):
    edit(db, "7.txt", "type", column="备注", text="=1+1")
    edit(db, "7.txt", "confirm")
    before = downloaded(db, "7.txt")
    [note] = give(table_workbook(db, "zh")[0], name="结果.xlsx")
    assert ": 2." in note and downloaded(db, "7.txt") == before
    assert [name for name, state in states(db).items() if state == "guessed"] == ["6.txt", "8.txt"]


def test_the_download_tells_of_a_copy_that_was_confirmed_too(db):
    put_documents(db, TEXTS | {"copy.txt": f"副本\n\n{TEXTS['0.txt']}"})
    learn(db)
    edit(db, "copy.txt", "confirm")
    [note] = table_workbook(db, "en")[1]
    assert "copy.txt" in str(note)


def test_a_row_that_still_has_our_note_is_not_checked(db, give):
    give(sheet_of([*begun(6), [*right_rows(6)[0], "得分低"]], [*HEADINGS, "待核事项"]))
    assert downloaded(db, "6.txt") == [[*right_rows(6)[0], f"{UNCHECKED}\n得分低"]]


def test_rows_wait_for_their_document_and_those_with_only_a_remark_are_filled_in(db, give):
    give([*begun(6), ["7", "", "", "", "", "催办"], *right_rows(20)])
    assert showing.table_overview(db, "en")["unplaced"] == {"count": 1, "names": ["20.txt"]}
    put_documents(db, TEXTS | {"20.txt": leases(21)["20.txt"]})
    learn(db)
    assert downloaded(db, "20.txt") == checked(right_rows(20))
    lines = downloaded(db, "7")
    assert [line[1:5] for line in lines] == [row[1:5] for row in right_rows(7)]
    assert [line[5] for line in lines] == ["催办", ""] and states(db)["7.txt"] == "draft"


@pytest.mark.parametrize("content", [b"", b"PK\3\4 cut short", "甲,乙\n1,2\n".encode()])
def test_a_file_that_is_no_table_changes_nothing(db, give, content):
    before = downloaded(db)
    with pytest.raises(MpbcnerError) as caught:
        give(content, name="../台账.xlsx")
    assert downloaded(db) == before and ".scratch" not in str(caught.value)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_stored_project_has_its_table_or_takes_one(version, tmp_path):
    saved = Path(__file__).with_name("saved") / f"project-{version}"
    folder = shutil.copytree(saved, tmp_path / "project")
    with open_project(Session(folder)), connected(folder) as db:
        if version == 3:
            assert downloaded(db) == json.loads((saved / "table.json").read_text("utf-8"))
        rename(db, "单位")
        edit(db, name := min(states(db)), "type", column="单位", text="某局")
        assert downloaded(db, name)[0][1] == "某局"


def test_after_any_steps_the_page_and_the_download_agree(db):
    chance, texts = random.Random(0), dict(TEXTS)
    for step in range(150):
        name = chance.choice(sorted(texts))
        seen, column = opened(db, name), chance.choice(HEADINGS)
        row, start = chance.randrange(len(seen["rows"])), chance.randrange(len(texts[name]) - 9)
        action = chance.choice(
            ["accept", "select", "type", "add_row", "remove_row", "confirm"] * 3 + ["reset", "file"]
        )
        if action == "file":
            text = texts.pop(name)
            texts |= chance.choice([{name: f"第{step}稿\n\n{text}"}, {f"{step}-{name}": text}])
            put_documents(db, texts)
            continue
        before = downloaded(db, name)
        action = "type" if seen["state"] == "waiting" else action
        edit(db, name, action, row, column, start=start, end=start + 9, text=str(step))
        if chance.random() < 0.2:
            edit(db, name, "restore", which=seen["version"])
            assert downloaded(db, name) == before
        now, lines = opened(db, name), downloaded(db, name)
        shown = [[cells.get(at, {}).get("text", "") for at in range(1, 6)] for cells in now["rows"]]
        assert sorted(shown) == sorted(line[1:-1] for line in lines)
        assert now["state"] == states(db)[name] and now["id"] == id_of(db, name)
        assert {UNCHECKED in line[-1] for line in lines} == {
            now["state"] not in ("own", "confirmed")
        }
    assert not showing.table_overview(db, "en")["gone"]

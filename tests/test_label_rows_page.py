"""Filling in the user's own table, in a browser. Only the first test runs an encoder."""

from functools import partial

import openpyxl
import pytest
from playwright.sync_api import expect

from spacy_mpbcner.project.rows.learner import RowLearner
from spacy_mpbcner.project.store.rows import read_guess, write_guess
from spacy_mpbcner.workflow.labelling.learner_process import propose_with
from spacy_mpbcner.workflow.labelling.opener import Opener
from spacy_mpbcner.workflow.labelling.transfers import take_spreadsheet

from .browsing import click, press, select, serving
from .helpers import MODEL, TINY
from .projects import new_project, put_documents
from .row_projects import (
    HEADINGS,
    RENT,
    begun,
    downloaded,
    id_of,
    learn,
    leases,
    right_rows,
    sheet_of,
    states,
)

TEXTS = leases(9)
IS_LIT = "(words) => [...CSS.highlights.get('active')].join() === words"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def project(tmp_path):
    with new_project(tmp_path / "project", TEXTS) as (workers, db):
        yield workers, db


@pytest.fixture
def taught(project):
    workers, db = project
    take_spreadsheet(workers.session, "台账.csv", sheet_of(begun(6)), None)
    learn(db)
    return Opener(workers), db


def cell(page, name, heading, row=0):
    rows = page.locator(".scroller tbody", has=page.locator(f"th[title='{name}']")).locator("tr")
    return rows.nth(row).locator("td").nth(HEADINGS.index(heading))


def see_open(page, name):
    expect(page.locator("#rows article header b")).to_have_text(name)


def see_active(page, *place):
    expect(cell(page, *place)).to_have_attribute("aria-selected", "true")


def set_guess(db, name, change):
    guess = read_guess(db, number := id_of(db, name))
    change(guess["rows"])
    amber = sum("doubts" in one for cells, *_ in guess["rows"] for one in cells.values())
    write_guess(db, number, 0, amber, guess)


def test_from_a_begun_spreadsheet_to_the_download(project, visit, encoder, start, tmp_path):
    workers, db = project
    (sheet := tmp_path / "台账.csv").write_bytes(sheet_of(begun(6)))
    with serving(Opener(workers)) as site:
        page = visit(site.url)
        click(page, "填表")
        with page.expect_file_chooser() as chooser:
            click(page, "选择表格…")
        chooser.value.set_files(sheet)
        see_open(page, "6.txt")
        options = {"encoder": encoder, "overrides": TINY | {f"{MODEL}.start": str(start)}}
        learner = RowLearner(db, partial(propose_with, options))
        while learner.take_turn():
            pass
        expect(cell(page, "6.txt", RENT)).to_have_text(right_rows(6)[0][4])
        press(page, "Control+Enter")
        expect(page.locator(".paper table")).to_contain_text("年租金（元）")
        cell(page, "7.txt", RENT, 1).click()
        expect(page.locator(".quote mark")).to_have_text(f"{right_rows(7)[1][4]}0000")
        cell(page, "0.txt", RENT).click()
        page.wait_for_function(IS_LIT, arg=f"{right_rows(0)[0][4]}万元")
        click(page, "下载表格")
        expect(page.locator("dialog")).to_contain_text("其中 7 份已核对")
        with page.expect_download() as download:
            click(page, "照此下载")
        download.value.save_as(path := tmp_path / "result.xlsx")
    _, *lines = openpyxl.load_workbook(path).worksheets[0].values
    assert [(one[0], str(one[4])) for one in lines] == [(one[0], one[4]) for one in begun(9)]
    assert {one[0] for one in lines if "未经核对" in (one[-1] or "")} == {"7.txt", "8.txt"}


def test_correcting_with_keys_a_selection_and_an_input_method(taught, visit):
    opener, db = taught

    def doubt(rows):
        cells = rows[0][0]
        for one in cells.values():
            one.pop("doubts", None)
        cells["2"] |= {"doubts": ["low score"]}
        cells["3"] = cells["2"] | {"rivals": [cells["3"]["mention"]]}
        cells["4"] = {"doubts": ["usually filled"]}

    set_guess(db, "6.txt", doubt)
    [right] = right_rows(6)
    with serving(opener) as site:
        page = visit(site.url)
        see_active(page, "6.txt", "出租方")
        click(page, "English")
        expect(page.locator(".reasons")).to_have_text("low score")
        click(page, "中文")
        expect(page.locator(".reasons")).to_have_text("得分低")
        press(page, "Enter", "1")
        see_active(page, "6.txt", RENT)
        select(page, f"{right[4]}万元", within=".paper")
        press(page, "Enter", "ArrowRight")
        see_active(page, "6.txt", "备注")
        press(page, "F2")
        page.keyboard.insert_text(MARKUP)
        page.locator(".value input").dispatch_event(
            "keydown", {"key": "Escape", "isComposing": True}
        )
        cell(page, "8.txt", RENT).click()
        see_open(page, "8.txt")
        expect(cell(page, "6.txt", "备注")).to_have_text(MARKUP)
        press(page, "Shift+Delete", "Control+z", "Control+z", "Control+y")
        see_open(page, "6.txt")
        expect(page.get_by_role("button", name="重做")).to_be_enabled()
        page.get_by_role("button", name="确认这份文档").dblclick()
        see_open(page, "7.txt")
        press(page, "a")
        expect(cell(page, "7.txt", RENT, 2)).to_have_text(right_rows(7)[1][4])
    assert downloaded(db, "6.txt") == [[*right[:-1], MARKUP, ""]]
    assert [states(db)[name] for name in ("7.txt", "8.txt")] == ["draft", "guessed"]


def test_a_later_guess_changes_nothing_that_is_open_or_under_the_mouse(taught, visit):
    opener, db = taught
    with serving(opener) as site:
        page = visit(site.url)
        see_open(page, "6.txt")
        cell(page, "7.txt", RENT).hover()
        for name in ("6.txt", "7.txt", "8.txt"):
            set_guess(db, name, lambda rows: rows.insert(0, [{"5": {"typed": "新"}}, 0, ""]))
        expect(cell(page, "8.txt", "备注")).to_have_text("新")
        expect(page.locator(".scroller").get_by_text("新")).to_have_count(1)
        press(page, "Control+Enter")
        expect(cell(page, "7.txt", "备注")).to_have_text("新")
    assert downloaded(db, "6.txt") == [[*right_rows(6)[0], ""]]


def test_two_tabs_a_stopped_server_and_a_changed_document(taught, visit):
    opener, db = taught

    def type_in(page, text):
        cell(page, "6.txt", "备注").dblclick()
        expect(page.locator(".value input")).to_be_focused()
        page.keyboard.type(text)

    with serving(opener) as site:
        first, second = visit(site.url), visit(site.url)
        type_in(first, "a1")
        press(first, "Enter")
        expect(cell(second, "6.txt", "备注")).to_have_text("a1")
        type_in(second, "乙")
        press(second, "Enter")
        expect(cell(first, "6.txt", "备注")).to_have_text("乙")
        expect(first.get_by_role("button", name="撤销")).to_be_disabled()
        second.close()
        type_in(first, "丙")
        port = site.listener.getsockname()[1]
    press(first, "Enter", "Control+Enter")
    expect(first.locator(".cell")).to_contain_text("未保存")
    with serving(opener, port):
        click(first, "重试")
        expect(cell(first, "6.txt", "备注")).to_have_text("丙")
        assert states(db)["6.txt"] == "draft"
        put_documents(db, TEXTS | {"6.txt": TEXTS["6.txt"].replace("年租金", "年租金1")})
        expect(first.locator(".paper")).to_contain_text("这份文档后来改动过")
        see_active(first, "6.txt", RENT)
        expect(cell(first, "6.txt", "备注")).to_have_text("丙")


def test_naming_and_changing_the_columns(project, visit):
    workers, db = project
    with serving(Opener(workers)) as site:
        page = visit(site.url)
        click(page, "填表")
        page.get_by_label("或者只写列名").fill("文件、承租方，租金（万元，含税）")
        press(page, "Enter")
        headings = page.locator(".scroller thead th")
        expect(headings).to_have_text(["文件", "承租方", "租金（万元，含税）"])
        click(page, "修改列")
        page.locator("dialog input").first.fill(MARKUP)
        click(page, "添加一列")
        page.keyboard.insert_text("到期日")
        page.get_by_label("前移").last.click()
        click(page, "保存")
        expect(headings).to_have_text(["文件", MARKUP, "到期日", "租金（万元，含税）"])
        learn(db)
        expect(page.locator(".open td.amber").first).to_have_attribute("aria-selected", "true")
        press(page, *"nnnn")
        expect(page.locator("#rows article header b")).not_to_have_text("0.txt")
    assert {*states(db).values()} == {"guessed"}

"""Projects of invented leases, whose table is filled in with no encoder."""

import csv
import io

from spacy_mpbcner.project.rows import showing
from spacy_mpbcner.project.rows.columns import load_columns
from spacy_mpbcner.project.rows.download import table_lines
from spacy_mpbcner.project.rows.editing import Edit, edit_rows, open_rows
from spacy_mpbcner.project.rows.learner import RowLearner
from spacy_mpbcner.project.store.rows import list_documents

from .row_samples import lease, names_in

RENT = "租金（万元）"
HEADINGS = ["合同编号", "出租方", "承租方", RENT, "备注"]


def leases(count):
    return {f"{n}.txt": lease(n)[0].text for n in range(count)}


def right_rows(number):
    """Under 文件 and HEADINGS, with no 备注."""
    rows = lease(number)[1]
    return [[f"{number}.txt", *(row[name].text for name in HEADINGS[:-1]), ""] for row in rows]


def sheet_of(rows, headings=HEADINGS):
    csv.writer(sheet := io.StringIO()).writerows([["文件", *headings], *rows])
    return sheet.getvalue().encode()


def begun(count):
    return [row for n in range(count) for row in right_rows(n)]


def learn(db):
    learner = RowLearner(db, lambda table: lambda record: names_in(record.text))
    while learner.take_turn():
        pass
    assert not showing.table_overview(db, "en")["model"]["problem"]


def id_of(db, name):
    return next(one.id for one in list_documents(db) if one.name == name)


def states(db):
    return {one.name: one.state for one in list_documents(db)}


def opened(db, name):
    open_rows(db, number := id_of(db, name))
    return showing.opened_rows(db, number, "en")


def edit(db, name, action, row=0, column="合同编号", seen=None, **more):
    """On the document as it stands, or as it was `seen`."""
    seen, ids = seen or opened(db, name), {one.name: one.id for one in load_columns(db).shown}
    step = Edit(seen["version"], seen["columns"], action, row, ids[column], **more)
    edit_rows(db, seen["id"], step)


def downloaded(db, name=None):
    """Each line's document, cells and note."""
    names = [one.name for one in load_columns(db).shown]
    return [
        [document, *(cells[one].shown.text if one in cells else "" for one in names), note]
        for document, cells, note, _ in table_lines(db, "en")
        if name in (None, document)
    ]

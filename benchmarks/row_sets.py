"""Three sets of real documents, each with a table of right answers."""

import csv
import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.project.as_corpus import read_input
from spacy_mpbcner.register.rows.user_table import Answers, UserColumn, answer_of

Answered = tuple[Record, list[Answers]]

_EVENTS = {"pledges": "EquityPledge", "sales": "EquityUnderweight"}
_ROLES = {
    "pledges": {
        "Pledger": "质押方",
        "PledgedShares": "质押股数",
        "Pledgee": "质权方",
        "TotalHoldingShares": "持股总数",
        "TotalHoldingRatio": "持股比例",
        "TotalPledgedShares": "累计质押股数",
        "StartDate": "质押开始日期",
        "EndDate": "质押到期日期",
        "ReleasedDate": "解除质押日期",
    },
    "sales": {
        "EquityHolder": "减持股东",
        "TradedShares": "减持股数",
        "StartDate": "减持开始日期",
        "EndDate": "减持结束日期",
        "LaterHoldingShares": "减持后持股数",
        "AveragePrice": "减持均价",
    },
}
NAMES = ("awards", *_EVENTS)
_MOST_TAUGHT, _MOST_DEVELOPED = 20, 60


class RowSet(NamedTuple):
    columns: list[UserColumn]
    teaching: list[Answered]
    dev: list[Answered]
    test: list[Answered]


def read_set(folder: Path, name: str) -> RowSet:
    if name == "awards":
        columns, documents = _awards(folder / "awards")
    else:
        columns, documents = _announcements(folder / "chfinann", name)
    scored = 50 if name == "awards" else 60
    dev = documents[_MOST_TAUGHT:-scored][:_MOST_DEVELOPED]
    return RowSet(columns, documents[:_MOST_TAUGHT], dev, documents[-scored:])


def read_award_rows(folder: Path) -> tuple[list[UserColumn], dict[str, list[Answers]]]:
    """The columns of `rows.csv`, and each file's rows."""
    head, *lines = csv.reader((folder / "rows.csv").read_text("utf-8-sig").splitlines())
    columns, rows = [*map(UserColumn, head[1:])], defaultdict(list)
    for file, *cells in lines:
        rows[file].append(_answers(columns, cells))
    return columns, rows


def _awards(folder: Path) -> tuple[list[UserColumn], list[Answered]]:
    columns, rows = read_award_rows(folder)
    records = read_input(folder / "documents", ReadOptions(labelled=False))
    return columns, [(record, rows[record.extra["file"]]) for record in records]


def _announcements(folder: Path, name: str) -> tuple[list[UserColumn], list[Answered]]:
    columns, documents = [*map(UserColumn, _ROLES[name].values())], []
    for number, own in json.loads((folder / "announcements.json").read_text("utf-8")):
        events = own["recguid_eventname_eventdict_list"]
        if all(kind == _EVENTS[name] for _, kind, _ in events):
            rows = [_answers(columns, [*map(roles.get, _ROLES[name])]) for *_, roles in events]
            documents.append((Record("\n\n".join(own["sentences"]), [], {"id": number}), rows))
    return columns, documents


def _answers(columns: list[UserColumn], cells: list[str]) -> Answers:
    filled = ((column, cell) for column, cell in zip(columns, cells, strict=True) if cell)
    return {column.name: answer_of(cell, column) for column, cell in filled}

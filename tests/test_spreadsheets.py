import csv
import json

import openpyxl

from spacy_mpbcner.register.sheets import workbook

from .helpers import RECORDS, record, write_jsonl

HOSTILE = [
    record('=1+1\n"北京",', ("=1+1", "@SUM(A1)"), ("北京", "LOC")) | {"file": "-a.txt"},
    record("今天"),
    record("007 http://a.example", ("007", "{=A1}"), ("http://a.example", "URL")),
]
HEAD = ["document", "label", "text", "score", "start", "end", "context"]


def test_a_csv_has_a_mark_for_excel_and_no_formula(cli, tmp_path):
    cli("convert", write_jsonl(tmp_path / "in.jsonl", HOSTILE), "-o", tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()
    assert lines[0].startswith("\ufeff") and not lines[0].startswith("\ufeff\ufeff")
    assert [row[:7] for row in csv.reader([lines[0][1:], *lines[1:3]])] == [
        HEAD,
        ["'-a.txt", "'@SUM(A1)", "'=1+1", "", "0", "4", '【=1+1】 "北京",'],
        ["'-a.txt", "LOC", "北京", "", "6", "8", '\'=1+1 "【北京】",'],
    ]


def test_a_workbook_keeps_text_as_it_is_and_goes_on_in_a_new_sheet(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_IN_A_SHEET", 3)
    cli("convert", write_jsonl(tmp_path / "in.jsonl", HOSTILE), "-o", tmp_path / "out.xlsx")
    sheets = openpyxl.load_workbook(tmp_path / "out.xlsx").worksheets[:2]
    assert [list(next(sheet.values))[:7] for sheet in sheets] == [HEAD, HEAD]
    rows = [row[:3] for sheet in sheets for row in sheet.iter_rows(min_row=2)]
    assert [[cell.value for cell in row] for row in rows] == [
        ["-a.txt", "@SUM(A1)", "=1+1"],
        ["-a.txt", "LOC", "北京"],
        ["3", "{=A1}", "007"],
        ["3", "URL", "http://a.example"],
    ]
    assert all(cell.data_type == "s" and not cell.hyperlink for row in rows for cell in row)


def test_predict_writes_one_entity_a_row(cli, saved, corpus, tmp_path):
    cli("predict", saved, corpus, "-o", tmp_path / "out.xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert len(rows) == sum(len(one["spans"]) for one in RECORDS)
    assert rows[0][:3] == ("1", "ORG", "北京银行") and 0.5 < rows[0][3] <= 1


def test_an_odd_name_still_names_its_rows(cli, tmp_path):
    names = [{"file": None, "id": 7}, {"id": "a\ud83d"}]
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps(RECORDS[2] | one) for one in names))
    cli("convert", tmp_path / "in.jsonl", "-o", tmp_path / "out.xlsx")
    _, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert {row[0] for row in rows} == {"7", "a\\ud83d"}

"""From a folder of documents to the workbook."""

import csv
import io
import re
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_mpbcner import add_rules
from spacy_mpbcner.core.blocks import place_at
from spacy_mpbcner.core.entities import Entity
from spacy_mpbcner.documents import is_document
from spacy_mpbcner.documents.inferring import infer_blocks
from spacy_mpbcner.register.sheets.cooccurrence import group_by_sentence
from spacy_mpbcner.workflow.files import inputs

from .document_files import Pdf, paragraph, write_docx
from .helpers import TEXTS, read_jsonl, record, write_jsonl

RULES = r"""label,text,rule,name
LOC,广西,never,
ORG,北行,always,北京银行
金额,"[\d,.]+万?余?元",pattern,
日期,\d{4}年\d+月,pattern,
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rules.csv").write_text(RULES, encoding="utf-8")
    (folder := Path("in")).mkdir()
    write_docx(folder / "a.docx", paragraph(TEXTS[0]) + paragraph("2023年5月北行付1,250.5万元"))
    Pdf().lines(100, "今天没有会议。").page().lines(100, "北行借3万余元。").write(folder / "b.pdf")
    save_sheet(folder / "c.xlsx", [["台账"], [], ["单位", "金额"], ["北行", "12505000元"]])
    (folder / "d.txt").write_text(
        "今天\r\n\r\n这一笔借款是由北\r\n行发放的。\r\n", encoding="utf-8"
    )
    (folder / "~$a.docx").write_bytes(b"\5owner")
    return folder


def save_sheet(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def sheets(path="out.xlsx"):
    return {
        sheet.title: [dict(zip(head, row, strict=True)) for row in rows]
        for sheet in openpyxl.load_workbook(path)
        for head, *rows in [sheet.values]
    }


def pick(rows, *columns, **where):
    rows = [row for row in rows if where.items() <= row.items()]
    return [tuple(row.get(column) for column in columns) for row in rows]


def test_each_span_has_its_source_name_value_and_place(cli, saved):
    assert "warning" not in cli("predict", saved, "in", "--rules", "rules.csv", "-o", "o.jsonl").err
    records = read_jsonl(Path("o.jsonl"))
    assert [one["file"] for one in records] == ["a.docx", "b.pdf", "c.xlsx", "d.txt"]
    spans = [span for one in records for span in one["spans"]]
    assert pick(spans, "place", name="北京银行", source="rule") == [
        ({"paragraph": 2},),
        ({"page": 2},),
        ({"sheet": "Sheet", "cell": "A4"},),
        ({"line": 3},),
    ]
    assert pick(spans, "source", "place", text="北京银行") == [("model", {"paragraph": 1})]
    assert not pick(spans, text="广西", label="LOC")
    assert pick(spans, "value", "unit", "vague", label="金额") == [
        (12505000, "CNY", None),
        (30000, "CNY", True),
        (12505000, "CNY", None),
    ]
    assert pick(spans, "value", label="日期") == [("2023-05",)]


def test_one_command_writes_the_register(cli, saved, folder):
    (folder / "e.pdf").write_bytes(b"%PDF-1.4 cut")
    (folder / "f.txt").write_bytes("北京".encode() + b"\xff")
    (folder / "g.pptx").write_bytes(b"PK")
    command = ["predict", saved, "in", "--rules", "rules.csv", "-o", "out.xlsx"]
    error = cli(*command, status=1).err
    assert "e.pdf: it is damaged" in error and "--skip-bad" in error
    assert "files skipped: 3\n  e.pdf: it is damaged" in cli(*command, "--skip-bad").err
    book = sheets()
    assert [*book] == ["mentions", "entities", "co-occurrence", "skipped"]
    assert pick(book["mentions"], "document", "place", "amount", "vague", label="金额") == [
        ("a.docx", "paragraph 2", 12505000, None),
        ("b.pdf", "page 2", 30000, "yes"),
        ("c.xlsx", "sheet Sheet, cell B4", 12505000, None),
    ]
    assert pick(book["mentions"], "date", "source", label="日期") == [
        (datetime(2023, 5, 1), "rule")
    ]
    columns = "other spellings", "count", "files", "first place"
    assert pick(book["entities"], *columns, name="北京银行") == [
        ("北行", 5, "a.docx; b.pdf; c.xlsx; d.txt", "paragraph 1")
    ]
    assert pick(book["entities"], *columns[:2], name="1,250.5万元") == [("12505000元", 2)]
    assert pick(book["co-occurrence"], "amount", "vague", "日期", "sentence") == [
        (12505000, None, "2023年5月", "2023年5月北行付1,250.5万元"),
        (30000, "yes", None, "北行借3万余元。"),
        (12505000, None, None, "北行 | 12505000元"),
    ]
    assert all("北京银行" in row["ORG"] for row in book["co-occurrence"])
    assert pick(book["skipped"], "document") == [("e.pdf",), ("f.txt",), ("g.pptx",)]
    assert "--encoding" in book["skipped"][1]["reason"]
    # By way of JSON Lines, nothing is lost.
    cli("convert", "in", "--skip-bad", "-o", "texts.jsonl")
    cli("predict", saved, "texts.jsonl", "--rules", "rules.csv", "-o", "found.jsonl")
    assert "warning" not in cli("convert", "found.jsonl", "-o", "again.xlsx").err
    assert sheets("again.xlsx") == book


def test_the_workbook_is_ready_to_hand_in(cli):
    places = [{"within": {"ocr": True}, "key": "page", "starts": [0], "values": [3]}]
    records = [
        record("甲付5元和7元", ("甲", "名称"), ("5元", "A"), ("7元", "A")) | {"编号": "007"},
        record("1850年至1905年3月", ("1850年至1905年3月", "T"))
        | {"places": places, "file": "a.pdf"},
        record("<r>乙</r>", ("<r>乙</r>", "名称")) | {"places": ["北京"], "类别": 2**60, "n": 5},
    ]
    records[0]["spans"][0]["score"] = 0.55
    cli("convert", write_jsonl(Path("in.jsonl"), records), "--headers", "zh", "-o", "out.xlsx")
    book = sheets()
    assert pick(
        book["明细"], "原文", "编号", "places", "类别 (输入)", "n", "待核", 类别="名称"
    ) == [
        ("甲", "007", None, None, None, "得分低"),
        ("<r>乙</r>", None, '["北京"]', str(2**60), 5, None),
    ]
    assert pick(book["明细"], "位置", "日期", "截止日期", "待核", 类别="T") == [
        ("第3页（OCR识别）", "1850", datetime(1905, 3, 1), "OCR识别")
    ]
    assert pick(book["金额共现"], "数额原文", "数额", "名称") == [("5元; 7元", None, "甲")]
    workbook = openpyxl.load_workbook("out.xlsx")
    assert all(
        one.freeze_panes == "A2" and one.auto_filter.ref == one.dimensions for one in workbook
    )
    stand_out = [row[0].fill.fill_type is not None for row in workbook.active.iter_rows(min_row=2)]
    assert stand_out == [True, False, False, True, False]


def test_every_output_has_the_same_values_and_doubts(cli, saved):
    text = "支出约5万元，价款（7万元）。定金壹万元整（¥10,000.00），尾款贰万元整（¥2,000.00）。"
    places = [{"within": {"ocr": True}, "key": "page", "starts": [0], "values": [1]}]
    write_jsonl(Path("in.jsonl"), [{"text": text, "places": places}])
    rules = 'label,text,rule\n金额,"[\\d壹贰][\\d,.]*万?元?整?",pattern'
    Path("rules.csv").write_text(rules, encoding="utf-8")
    for kind in ("jsonl", "csv", "xlsx", "html"):
        cli("predict", saved, "in.jsonl", "--rules", "rules.csv", "-o", f"out.{kind}")
    right = [
        ("约5万元", 50000, "yes", "OCR"),
        ("（7万元）", None, None, "sign unclear; OCR"),
        ("壹万元整", 10000, None, "OCR"),
        ("贰万元整", None, None, "capitals and figures differ; OCR"),
    ]
    columns = "name", "amount", "vague", "check"
    assert pick(sheets()["mentions"], *columns, label="金额") == right
    assert pick(sheets()["co-occurrence"], "amounts", "amount")[0] == ("约5万元; （7万元）", None)
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        rows = pick(csv.DictReader(file), *columns, label="金额")
    assert rows == [tuple(str(cell or "") for cell in row) for row in right]
    assert [
        (
            one.get("name", one["text"]),
            one.get("value"),
            one.get("vague") and "yes",
            "; ".join(one["check"]),
        )
        for one in read_jsonl(Path("out.jsonl"))[0]["spans"]
        if one["label"] == "金额"
    ] == right
    page = Path("out.html").read_text("utf-8")
    rows = [re.findall("<td>(.*?)</td>", row) for row in page.splitlines() if "<td>金额<" in row]
    assert [(row[0], row[2], row[4], row[-1]) for row in rows] == [
        (name, f"{value:,}" if value else "", vague or "", check)
        for name, value, vague, check in right
    ]


def test_the_column_of_yuan_adds_up(cli):
    sums = ["5万元", "-2万元", "3万美元", "12%", "3至5万元", "80元/吨", "4公里", "1,200.50"]
    records = [record(f"计{one}。", (one, "A")) for one in sums]
    cli("convert", write_jsonl(Path("in.jsonl"), records), "-o", "out.xlsx")
    for sheet in ("mentions", "co-occurrence"):
        assert [row["yuan"] for row in sheets()[sheet]] == [50000, -20000, *[None] * 6]
    assert all(row["amount"] for row in sheets()["mentions"])


def test_a_sum_that_is_marked_twice_by_hand_counts_once(cli):
    spans = ("壹万元整", "A"), ("¥10,000.00", "A")
    cli(
        "convert",
        write_jsonl(Path("in.jsonl"), [record("壹万元整（¥10,000.00）", *spans)]),
        "-o",
        "out.xlsx",
    )
    assert pick(sheets()["mentions"], "amount", "check") == [
        (10000, None),
        (None, "same sum as another row"),
    ]
    assert pick(sheets()["co-occurrence"], "amount") == [(10000,)]


def test_a_workbook_is_a_table_only_with_a_column_of_texts(read):
    assert read(None, "in/c.xlsx") == [("台账\n\n单位\t金额\n\n北行\t12505000元", [])]
    assert read(None, "in/c.xlsx", column="金额") == [("12505000元", [])]
    [found] = read.records
    assert (found.extra["单位"], place_at(found.blocks, 0)["cell"]) == ("北行", "B4")
    assert read(Path("in/a.docx").read_bytes(), "misnamed")[0][0].startswith(TEXTS[0])
    assert len(read(None, "in", format="text")) == 1


def test_a_document_cannot_be_piped_in(cli, monkeypatch):
    with open("in/b.pdf", "rb") as stream:
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream))
        assert "Give its name" in cli("convert", "-", "-o", "-", status=1).err


def test_a_register_among_the_documents_is_not_one_of_them(cli):
    cli("convert", "in", "-o", "in/out.xlsx")
    assert "earlier runs skipped: 1" in cli("convert", "in", "-o", "in/out.xlsx", "--overwrite").err
    assert "would destroy" in cli("convert", "in", "-o", "in/c.xlsx", "--overwrite", status=1).err
    assert not any(is_document(f"a{suffix}") for suffix in inputs._RESULTS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("甲付款。乙收款；丙见证！”丁", "甲 乙丙 丁"),
        ("甲\t已付。\t乙\t丙\n\n丁", "甲乙丙 丁"),
        ("甲\t乙\n丙\t丁", "甲乙 丙丁"),
        (
            "据了解，甲公司去年年底已向\n乙公司付款。\n\n丙 paid 1.5 to Mr. Li 丁. Then 甲",
            "甲乙 丙丁 甲",
        ),
    ],
)
def test_a_sentence_runs_over_wraps_and_along_a_row(text, expected):
    entities = [Entity(at, at + 1, one) for at, one in enumerate(text) if one in "甲乙丙丁"]
    groups = group_by_sentence(text, infer_blocks(text), entities)
    assert ["".join(one.label for one in own) for _, own in groups] == expected.split()


def test_a_suggested_passage_keeps_its_place(cli):
    write_docx(Path("a.docx"), "".join(paragraph(f"第{n}段{'文' * 150}。") for n in range(1, 6)))
    cli("suggest", "a.docx", "-n", 5, "-o", "picks.jsonl")
    picks = read_jsonl(Path("picks.jsonl"))
    assert [one["places"][0]["values"][0] for one in picks] == [
        int(one["text"][1]) for one in picks
    ]


def test_rules_are_saved_with_the_pipeline(saved, cli):
    nlp = spacy.load(saved, config={"components.mpbcner.set_ents": True})
    add_rules(nlp, "rules.csv", repeats=True)
    nlp.to_disk("model")
    nlp = spacy.load("model")
    assert nlp.get_pipe("mpbcner_rules").repeats
    packed = DocBin(docs=[nlp(nlp(f"{TEXTS[0]}\n\n北行付5万元"))], store_user_data=True)
    [doc] = packed.get_docs(nlp.vocab)
    said = {one.text: (one._.mpbcner_source, one._.mpbcner_name) for one in doc.spans["sc"]}
    assert (said["北京银行"], said["北行"]) == (("model", None), ("rule", "北京银行"))
    assert doc.spans["sc"][-1]._.mpbcner_value == (50000, None, "CNY", False)
    ents = {one.text for one in doc.ents}
    assert "5万元" in ents and "广西" not in ents
    assert '"label": "金额"' in cli("predict", "model", "in", "-o", "-").out
    Path("other.csv").write_text("label,text\n其他,北行", encoding="utf-8")
    found = cli("predict", "model", "in", "--rules", "other.csv", "-o", "-").out
    assert '"label": "金额"' not in found


@pytest.mark.parametrize("label", ["loc", "ＬＯＣ", "LOC。"])
def test_a_label_that_is_typed_another_way_is_the_models(saved, label):
    rows = ["label,text,rule", f"{label},广西,never", "地点,北京,never", "文号,分行", "文号.,设立"]
    Path("rules.csv").write_text("\n".join(rows), encoding="utf-8")
    with pytest.warns(UserWarning) as caught:
        add_rules(nlp := spacy.load(saved), "rules.csv")
    said = " ".join(str(one.message) for one in caught)
    assert f"{label} was read as LOC" in said and "nothing is labelled 地点" in said
    doc = nlp(TEXTS[0])
    assert [one.label_ for one in doc.spans["sc"]] == ["ORG", "LOC", "文号", "文号"]


def test_a_spans_own_value_sees_what_stands_around_it():
    doc = spacy.blank("zh")(f"{'文' * 300}结余为负86万元（港币）。")
    assert doc[304:308]._.mpbcner_value == (-860000, None, "HKD", False)


def test_short_names_and_repeats_need_no_model_of_ours():
    nlp = spacy.blank("zh")
    nlp.add_pipe("mpbcner_rules", config={"repeats": True})
    doc = nlp.make_doc("远岫公司（以下简称甲公司）成立。甲公司即远岫公司。")
    doc.spans["sc"] = [doc.char_span(0, 4, "ORG")]
    assert [(one._.mpbcner_source, one._.mpbcner_name) for one in nlp(doc).spans["sc"]] == [
        ("model", None),
        ("short_name", "远岫公司"),
        ("repeat", None),
    ]


def test_a_run_resumes_past_a_bad_file_but_not_under_other_rules(cli, saved, folder):
    for name, content in {"a.md": "", "e.txt": "今天" * 5000, "f.pdf": ""}.items():
        (folder / name).write_text(content, encoding="utf-8")
    command = ["predict", saved, "in", "-o", "out.xlsx"]
    cli(*command, status=1)
    assert "other rules" in cli(*command, "--resume", "--rules", "rules.csv", status=1).err
    cli(*command, "--resume", "--skip-bad")
    assert pick(sheets()["skipped"], "document") == [("f.pdf",), ("a.md",)]

"""The user's table with our rows below theirs, and the commands that make and score it."""

import csv
import json
import shutil
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from urllib.parse import unquote

import openpyxl
import pytest

from spacy_mpbcner.cli.main import main
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.messages import Message
from spacy_mpbcner.corpus.formats.texts.office_files import unread
from spacy_mpbcner.documents.own_outputs import is_own_output
from spacy_mpbcner.register.mentions import Mention
from spacy_mpbcner.register.own_table.column_formats import ColumnFormat
from spacy_mpbcner.register.own_table.result import Result
from spacy_mpbcner.register.rows.filled import Choice, FilledRows, Gap
from spacy_mpbcner.register.rows.user_table import UserColumn
from spacy_mpbcner.register.values.alone import value_of
from spacy_mpbcner.workflow.files.table_file import read_user_table
from spacy_mpbcner.workflow.files.writers import save_records
from spacy_mpbcner.workflow.predict import prediction

from .helpers import MODEL, ROOT, TINY
from .test_docs import commands

AMBER = "FFFFE9B3"
TEXT = "=1+1公司与青岚建设成交860000元，预算90万元，另付2万美元，2023年5月2日签订。"


def mention(words, column, *checks):
    entity = Entity(at := TEXT.index(words), at + len(words), column, 0.9)
    return Mention(entity, "model", words, "", value_of(words), {"page": 3}, checks)


def document(name, rows=(), gaps=()):
    rows = [{one.mention.entity.label: one for one in row} for row in rows]
    return Record(TEXT, [], {"file": name} | FilledRows(rows, gaps).to_json(TEXT))


@pytest.fixture
def write(tmp_path):
    (tmp_path / "t.csv").write_text(
        "单位：万元\n乙方,文件,金额,日期\n云溪,甲,12.50,2023年1月9日\n无,丁,,\n", "utf-8"
    )
    table = read_user_table(tmp_path / "t.csv")
    price = Choice(mention("860000元", "金额", "close rival"), (mention("90万元", "金额"),))
    first = [Choice(mention("青岚建设", "乙方")), price, Choice(mention("2023年5月2日", "日期"))]
    second = [Choice(mention("=1+1公司", "乙方")), Choice(mention("2万美元", "金额"))]
    gaps = [
        Gap(1, "日期", "usually filled"),
        Gap(None, "金额", "row left out", (mention("90万元", "金额"),)),
    ]
    broken = unread("坏.pdf", Message("files:empty"))
    broken.extra |= FilledRows().to_json("")
    records = [document("乙.pdf", [first, second], gaps), document("甲.pdf", [first])]
    records += [document("丙.pdf"), document("丁.pdf", [first]), broken]

    def write(name):
        result = Result(table, {one.name: one.name for one in table.columns}, "en")
        save_records(records, tmp_path / name, result=result)
        return tmp_path / name

    return write


def test_the_first_sheet_is_the_users_table(write):
    book = openpyxl.load_workbook(write("out.xlsx"))
    page, evidence = book.worksheets
    assert [row[:4] for row in page.values] == [
        ("乙方", "文件", "金额", "日期"),
        ("云溪", "甲", 12.5, datetime(2023, 1, 9)),
        ("无", "丁", None, None),
        ("青岚建设", "乙.pdf", 86, datetime(2023, 5, 2)),
        ("=1+1公司", "乙.pdf", "2万美元", None),
        (None, "乙.pdf", None, None),
        (None, "丙.pdf", None, None),
        (None, "坏.pdf", None, None),
    ]
    assert page["A5"].data_type == "s"
    assert [page[at].number_format for at in ("C4", "D4")] == ['0.00"万元"', 'yyyy"年"m"月"d"日"']
    amber = [one.coordinate for row in page for one in row if one.fill.fgColor.rgb == AMBER]
    assert amber == ["C4", "E4", "C5", "D5", "E5", "C6", "E6", "E7", "E8"]
    assert page["E4"].value == "金额: another answer is nearly as likely. It may be “90.00万元”."
    assert "预算【90万元】" in page["C4"].comment.text
    assert page["E7"].value.startswith("Nothing was found") and "is empty" in page["E8"].value
    for at in ("A4", "C4", "D4", "A5", "C5"):
        found = evidence[page[at].hyperlink.location.partition("!")[2]]
        cell, name, _, _, words, place, _ = (one.value for one in evidence[found.row])
        assert (cell, name, place) == (at, "乙.pdf", "page 3") and "【" in words


@pytest.mark.parametrize(
    ("column", "typed", "written", "text", "stored"),
    [
        (("比例", "%"), ["5.20%"], "12.5%", "12.50%", Decimal("0.125")),
        (("比例（%）", "%"), [], "12.5%", "12.5", Decimal("12.5")),
        (("股数（万股）", "万股"), [], "12345000股", "1,234.5", Decimal("1234.5")),
        (("股数（万股）", "万股"), [], "86万元", "86万元", None),
        (("金额", ""), ["¥1,200.00"], "约3万元", "¥30,000.00", 30000),
        (("金额", ""), [], "3至5万元", "3至5万元", None),
        (("日期", ""), [], "2023年5月", "2023年5月", None),
    ],
)
def test_a_value_is_shown_in_its_columns_unit(column, typed, written, text, stored):
    found = Mention(Entity(0, 1, column[0]), "model", written, value=value_of(written))
    assert ColumnFormat(UserColumn(*column), typed).of_mention(found)[:2] == (text, stored)


def test_a_row_that_an_earlier_document_has_is_amber(tmp_path):
    (tmp_path / "t.csv").write_text("文件,乙方,金额\n甲,青岚建设,860000\n", "utf-8")
    name, other, paid, planned = (
        Choice(mention(*one))
        for one in [
            ("青岚建设", "乙方"),
            ("=1+1公司", "乙方"),
            ("860000元", "金额"),
            ("90万元", "金额"),
        ]
    )
    records = [document("甲的副本", [[name, paid]]), document("甲", [[name, paid]])]
    records += [document("乙", [[other, paid], [name, planned], [name, planned]])]
    records += [document("乙的更正", [[name, planned]])]
    result = Result(read_user_table(tmp_path / "t.csv"), {"乙方": "乙方", "金额": "金额"}, "en")
    save_records(records, tmp_path / "a.csv", result=result)
    notes = {
        one["文件"]: one["to check"] for one in lines_of(tmp_path / "a.csv") if one["to check"]
    }
    assert notes == dict.fromkeys(
        ["甲的副本", "乙的更正"], "金额: an earlier document has this sum too."
    )
    assert result.counts["amber"] == 2


@pytest.mark.parametrize("name", ["out.xlsx", "out.csv"])
def test_a_result_reads_back_as_a_table(write, name):
    table = read_user_table(path := write(name))
    assert is_own_output(path)
    assert [one.name for one in table.columns] == ["乙方", "金额", "日期"]
    assert table.columns[1].unit == "万元"
    assert [row.document for row in table.rows] == ["甲", "丁", "乙.pdf", "乙.pdf"]
    sums = [row.answers["金额"].value[::2] for row in table.rows if row.answers]
    assert sums == [(125000, "CNY"), (860000, "CNY"), (Decimal(20000), "USD")]
    assert table.rows[3].answers["乙方"].text == "=1+1公司" and "It may be" in table.rows[2].note


@pytest.fixture(scope="module")
def tiny(encoder, start):
    settings = TINY | {f"{MODEL}.start": str(start)}
    return ["--encoder", str(encoder), *(f"--set={k}={json.dumps(v)}" for k, v in settings.items())]


@pytest.fixture(scope="module")
def trained(tiny, tmp_path_factory):
    """With the table among its documents."""
    folder = tmp_path_factory.mktemp("contracts")
    shutil.copytree(ROOT / "assets" / "contracts", folder, dirs_exist_ok=True)
    table = shutil.move(folder / "begun.xlsx", folder / "documents")
    words = "train", folder / "documents", "--rows", table, "-o", folder / "model"
    assert main([*map(str, words), *tiny]) == 0
    return folder


@pytest.fixture
def here(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(trained, tmp_path / "moved"))


def lines_of(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return [*csv.DictReader(file)]


def test_a_result_keeps_the_users_rows_and_teaches_again(cli, here, tiny):
    told = cli("predict", "model", "documents", "-o", "result.xlsx").err
    assert "Your own rows: 20." in told
    page = openpyxl.load_workbook("result.xlsx")["台账"]
    head, first, *rest = page.values
    assert Path(unquote(page["B2"].hyperlink.target).replace("\\", "/")).is_file()
    assert head == (
        "序号",
        "文件",
        "合同编号",
        "甲方",
        "乙方",
        "合同金额（万元）",
        "签订日期",
        "备注",
        "待核事项",
    )
    assert first[:2] == (1, "合同01.docx") and first[5] == 94.146
    assert len({row[1] for row in rest}) == 29
    assert "Rows: " in cli("train", "documents", "--rows", "result.xlsx", "-o", "new", *tiny).err
    refusal = cli("predict", "new", "documents", "-o", "result.xlsx", "--overwrite", status=1)
    assert "result.xlsx" in refusal.err


def test_a_pipeline_holds_no_row(cli, here, trained):
    saved = b"".join(one.read_bytes() for one in trained.glob("model/**/*") if one.is_file())
    assert not [
        one for one in ("合同01", "已付清", "QL-2024-0770", "琅溪") if one.encode() in saved
    ]
    shutil.move("documents/begun.xlsx", "mine.xlsx")
    told = cli("predict", "model", "documents/合同02.txt", "-o", "a.csv").err
    assert "Your own rows are not in the result" in told and "Your own rows: 0." in told
    cli("predict", "model", "documents/合同02.txt", "--rows", "mine.xlsx", "-o", "b.csv")
    assert len(lines_of("b.csv")) == 20 and lines_of("b.csv")[1]["备注"] == "已付清"


def test_a_row_that_has_only_a_remark_is_filled_in(cli, here):
    Path("t.csv").write_text("文件,合同金额,备注\n合同18,,急\n合同22,无,缓\n", "utf-8")
    cli("predict", "model", "documents", "--rows", "t.csv", "-o", "a.csv")
    found = [
        (one["文件"], one["合同金额"], one["备注"]) for one in lines_of("a.csv") if one["备注"]
    ]
    assert found == [("合同22", "无", "缓"), ("合同18.txt", "129160", "急")]


def test_another_document_of_the_same_name_gets_no_row_of_the_users(cli, here):
    shutil.copy("documents/合同18.txt", "合同02.txt")
    told = cli("predict", "model", "合同02.txt", "-o", "a.csv").err
    assert "warning" not in told.lower() and "QL-2024-0130" not in str(lines_of("a.csv"))


def test_a_stopped_run_resumes_with_its_rows(cli, here, monkeypatch):
    predict = prediction.predict_records

    def stopping(*given):
        yield next(predict(*given))
        raise KeyboardInterrupt

    words = "predict", "model", "documents", "-o"
    with monkeypatch.context() as patch:
        patch.setattr(prediction, "predict_records", stopping)
        cli(*words, "a.jsonl", status=130)
    cli(*words, "a.jsonl", "--resume")
    with open("a.jsonl", encoding="utf-8") as file:
        records = [*map(json.loads, file)]
    assert all("rows" in one for one in records) and len({one["file"] for one in records}) > 29


def test_rows_are_scored(cli, here):
    words = "evaluate", "model", "documents", "--rows"
    out, err = cli(*words, "answers.xlsx", "--json")
    report = json.loads(out)
    assert report["rows"]["gold"] == report["columns"]["合同金额（万元）"]["gold"] == 16
    assert report["columns"]["签订日期"]["f1"] > 0.8 and "not scored" in err
    assert "scores are too high" in cli(*words, "documents/begun.xlsx").err
    out, err = cli(*words, "documents/begun.xlsx", "--folds", 2)
    assert "whole rows" in out and "too high" not in err


def test_the_tutorial_runs(cli, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("assets").symlink_to(ROOT / "assets")
    train, predict, evaluate = commands(ROOT / "docs" / "tutorial.md", "Fill in your own table")
    assert "left empty: 序号, 备注." in cli(*train[1:], *tiny).err
    cli(*predict[1:])
    rows = {row[1]: row for row in openpyxl.load_workbook("result.xlsx").active.values}
    assert "合同编号" in rows["合同26.txt"][-1] and rows["合同18.txt"][5] == 12.916
    assert "all cells" in cli(*evaluate[1:]).out


def test_a_document_that_is_only_listed_teaches_nothing(cli, here, tiny):
    rows = "合同02,26.01,急\n合同18,12.916,急\n合同22,85.11,缓\n合同30,,缓\n"
    Path("t.csv").write_text(f"文件,金额（万元）,备注\n{rows}", "utf-8")
    assert "your 3 documents" in cli("train", "documents", "--rows", "t.csv", "-o", "m", *tiny).err


def test_a_header_alone_gives_a_draft(cli, here, tiny):
    with open("head.csv", "w", encoding="utf-8") as file:
        file.write("金额（万元）,签订日期\n")
    assert "first draft" in cli("train", "--rows", "head.csv", "-o", "draft", *tiny).err
    cli("predict", "draft", "documents/合同02.txt", "-o", "a.csv")
    assert [*lines_of("a.csv")[0]] == ["文件", "金额（万元）", "签订日期", "待核事项"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train --rows answers.xlsx -o new", "give their documents too"),
        ("train documents --rows answers.xlsx --dev answers.xlsx -o new", "--dev does not go"),
        ("predict model documents --rows answers.xlsx -o a.jsonl", "must be an .xlsx"),
        ("evaluate model documents --rows answers.xlsx --folds 14", "with rows: 13"),
    ],
)
def test_what_does_not_go_together(cli, here, words, cause):
    assert cause in cli(*words.split(), status=1).err

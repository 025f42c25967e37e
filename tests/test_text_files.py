"""Plain text as people save it: in any encoding, hard-wrapped, or very long."""

import json
import random
import shutil
import textwrap

import pytest

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.core.blocks import place_at
from spacy_mpbcner.corpus.label_file import read_label_file
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.source import MAX_TEXT_LENGTH, ReadOptions

from .helpers import ROOT, read_jsonl

FILES = ROOT / "tests" / "exports" / "text"
SENTENCES = [one["text"] for one in read_jsonl(ROOT / "assets" / "audit" / "train.jsonl")]
SENTENCE = "青岚县水利局支付工程款860万元。\r\n"


def test_a_folder_may_mix_encodings(cli):
    output = cli("convert", FILES / "encodings", "-o", "-")
    saved_as = ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-8"]
    files = sorted((FILES / "encodings").iterdir())
    assert [json.loads(line)["text"] for line in output.out.splitlines()] == [
        file.read_bytes().decode(encoding) for file, encoding in zip(files, saved_as, strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("𠮷田公司在北京设立分行。", "gb18030"),
        ("臺北市政府於去年撥付新臺幣八百萬元給中華電信股份有限公司。", "big5"),
        ("遠岫公司支付新台幣320萬元。", "big5"),
        ('{"ORG": "单位"}', "gbk"),
        (f"\ufeff{SENTENCE}", "utf-16-be"),
        ("Report of 2024, page 1 of 3.\r\n" * 1_000 + SENTENCE, "gbk"),
        (SENTENCE * 35_000, "gbk"),
        ("a" + SENTENCE * 25_000, "utf-8"),
        ("\x1b[2J ~{<:Ky~} +ZeVnLIqe-", "utf-8"),
        (f'<meta charset="gbk">{SENTENCE}', "utf-8"),
    ],
    ids=lambda one: ascii(one[:10]),
)
def test_an_encoding_is_detected(read, text, encoding):
    found = read(text.encode(encoding), "a.txt", format="documents")
    assert found == [(text.removeprefix("\ufeff"), [])]


def test_a_named_encoding_is_obeyed(read):
    assert read("José paid £5.".encode("cp1252"), encoding="cp1252") == [("José paid £5.", [])]
    with pytest.raises(MpbcnerError, match=r"line 2: the text is not valid utf-8.*--encoding"):
        read(f"a\n{SENTENCE}".encode("gbk"), encoding="utf-8")


@pytest.mark.parametrize("fault", [b"\xff", SENTENCE.encode("gbk"), "青".encode()[:2]])
def test_a_damaged_file_is_not_read_as_another_encoding(read, fault):
    with pytest.raises(MpbcnerError, match="line 501: the text is not valid"):
        read(SENTENCE.encode() * 500 + fault)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_label_file_may_have_any_encoding(tmp_path, encoding):
    (tmp_path / "labels.json").write_bytes('{"ORG": "单位", "SUM": "金额"}'.encode(encoding))
    assert read_label_file(tmp_path / "labels.json") == {"ORG": "单位", "SUM": "金额"}


def assert_same_alone_as_in_a_folder(read, tmp_path, content):
    (tmp_path / "in").mkdir(exist_ok=True)
    read(content, "in/a.txt", labelled=False)
    alone = read.records
    read(None, "in", labelled=False)
    assert alone == read.records
    shutil.rmtree(tmp_path / "in")


@pytest.mark.parametrize(
    "content",
    [
        (FILES / "wrapped.txt").read_text("utf-8"),
        "青岚县水利局向青岚县人民医院迁\n建项目拨付了86\n0万元。\n",
        f"{SENTENCES[0] * 3}\n" + SENTENCE * 300 + "经审计，水利局支付工程款1,250.\n5万元。\n",
        "一、付款情况\n经审计，该项目已经完工，全部款项由青岚县水\n利局支付。\n",
        textwrap.fill("The bank paid the hospital 860 dollars, as its auditors found. " * 9),
    ],
    ids=["one sum", "narrow", "late", "one name", "English"],
)
def test_a_wrapped_file_reads_the_same_alone_as_in_a_folder(read, tmp_path, content):
    assert_same_alone_as_in_a_folder(read, tmp_path, content)
    assert [one.text for one in read.records] == [content]
    assert len(read(content, labelled=False, format="text")) == len(content.splitlines())


@pytest.mark.parametrize("width", [12, 20, 28, 40])
@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n", "\n二、基本情况\n\u3000\u3000"])
def test_paragraphs_are_known_as_wrapped_at_any_width(read, tmp_path, width, gap):
    chance = random.Random(width)
    for count in (1, 2, 5, 20):
        paragraphs = ["".join(chance.sample(SENTENCES, 3)) for _ in range(count)]
        rows = [[one[at : at + width] for at in range(0, len(one), width)] for one in paragraphs]
        assert_same_alone_as_in_a_folder(read, tmp_path, gap.join(map("\n".join, rows)))


@pytest.mark.parametrize("share_with_a_stop", [0, 0.5, 0.9, 1])
def test_a_file_with_a_text_on_each_line_keeps_its_lines(read, share_with_a_stop):
    chance = random.Random(0)
    for count in (*[2, 3, 5, 10] * 5, 20, 50, len(SENTENCES)):
        lines = [
            one if chance.random() < share_with_a_stop else one.rstrip("。")
            for one in chance.sample(SENTENCES, count)
        ]
        assert [text for text, _ in read("\n".join(lines), labelled=False)] == lines


def test_a_long_document_is_cut_between_sentences_and_keeps_its_line_numbers(read, tmp_path):
    content = "经审计，青岚县水利局于2023年5月支付工程款1,2\n50.5万元。\n" * 30_000
    assert_same_alone_as_in_a_folder(read, tmp_path, content)
    first, second = read.records
    assert first.text + second.text == content and first.text.endswith("。\n")
    assert place_at(second.blocks, len(second.text) - 1) == {"line": 60_000}


@pytest.mark.parametrize(
    ("name", "before", "unit"),
    [
        ("a.txt", "", "a"),
        ("a.txt", "", "[京](LOC)"),
        ("a.csv", "text\n", "a"),
        ("in/a.txt", "", "a"),
    ],
)
def test_a_huge_line_is_refused_before_it_is_searched(read, tmp_path, name, before, unit):
    (tmp_path / "in").mkdir()
    (tmp_path / name).write_text(before + unit * (50 * MAX_TEXT_LENGTH // len(unit)), "utf-8")
    with pytest.raises(MpbcnerError, match=r"line \d: .* over .*Split it"):
        read(None, name.partition("/")[0])


def test_a_long_table_keeps_its_headings_and_unit_in_later_parts(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_mpbcner.corpus.formats.texts.plain.MAX_TEXT_LENGTH", 200)
    text = "单位：万元\n单位名称\t金额\n" + "".join(f"第{n}分公司\t{n}.5\n" for n in range(60))
    (tmp_path / "a.txt").write_text(text, "utf-8")
    records = [*read_corpus(tmp_path / "a.txt", ReadOptions(labelled=False))]
    assert len(records) > 2 and "".join(one.text for one in records) == text
    last = records[-1].blocks[-1]
    assert (records[-1].text[last.start : last.end], last.place) == ("59.5", {"line": 62})
    assert last.meaning.headings == ("金额",) and last.meaning.unit.words == "万元"

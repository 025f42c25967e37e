"""Blocks are inferred once for a bare string, and travel with the record and on the Doc."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.core.blocks import CELL, Block, blocks_within, meaning_at, place_at
from spacy_mpbcner.core.breaks import find_breaks
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.meaning import Field, Meaning, Unit
from spacy_mpbcner.core.mending import Mender
from spacy_mpbcner.corpus.doc_blocks import given_blocks, make_doc
from spacy_mpbcner.corpus.docs import gold_entities
from spacy_mpbcner.corpus.formats import native
from spacy_mpbcner.corpus.opening import read_corpus, read_examples
from spacy_mpbcner.corpus.output_formats import write_corpus
from spacy_mpbcner.corpus.sink import Sink, WriteOptions
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.documents import limits, read_document
from spacy_mpbcner.documents.assembling import assemble
from spacy_mpbcner.documents.inferring import infer_blocks
from spacy_mpbcner.documents.text import Paragraph, Sequel
from spacy_mpbcner.register.sheets.csv_file import csv_lines
from spacy_mpbcner.workflow.files.inputs import refuse_inputs
from spacy_mpbcner.workflow.files.writers import choose_writer

from .document_files import INPUTS
from .helpers import write_jsonl

NLP = spacy.blank("zh")
UNIT = Unit("万元", "caption", "单位：万元")
TEXT = "户名：北行\n\n水利局\t86"
BLOCKS = [
    Block(0, 5, "heading", {"page": 1}, level=2, later_places=((3, {"page": 2}),))._replace(
        meaning=Meaning(fields=(Field(3, 5, "户名", "money", UNIT),))
    ),
    Block(7, 10, CELL, {"sheet": "表", "cell": "A3"}, 1, 2, 0, 2, 1, holder=(2, 0, 1)),
    Block(11, 13, CELL, {"sheet": "表", "cell": "C3"}, 1, 2, 2)._replace(
        meaning=Meaning("total", ("一",), ("本年", "金额"), "水利局", unit=UNIT, adds_up=False)
    ),
]
PIECES = [
    "北行",
    "水利局的",
    "86",
    "。",
    "，",
    "：",
    ".",
    " ",
    "\t",
    "\n",
    "\r\n",
    "\n\n",
    "|",
    "\f",
]
PIECES += ["---", "# ", "- ", "1.", "\u200b", "│", "/", "\u2028", "\ufeff"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def outline(text, blocks):
    """A cell as table, row and column, and any other block by its kind's first letter."""
    return " ".join(
        (f"{one.table}{one.row}{one.column}" if one.table else one.kind[0])
        + text[one.start : one.end]
        for one in blocks
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\t本年\t上年\r\n收入\t\t5\r\n合计\t\t\r\n完", "101本年 102上年 110收入 1125 120合计 p完"),
        ("| 名 | 额 |\n|:-|--:|\n|  | 5 |\n\n注", "100名 101额 1115 p注"),
        ("名 | 额\n--- | ---\n甲\\|乙 | 5", "100名 101额 110甲\\|乙 1115"),
        ("┌─┬─┐\n│名│额│\n├─┼─┤\n│甲│5│\n└─┴─┘", "100名 101额 110甲 1115"),
        ("名\t额\n\n甲\t5\n\n子\t丑\t寅", "100名 101额 110甲 1115 200子 201丑 202寅"),
        ("名\t额\n单位：元\n甲\t5", "100名 101额 p单位：元 200甲 2015"),
        ("\t第一段。\n\t第二段。", "p第一段。 p第二段。"),
        ("1.\t甲\n2.\t乙", "p1.\t甲 p2.\t乙"),
        ("## 概况\n- 甲\n- 乙", "h概况 l- 甲 l- 乙"),
        (
            "水利局向医院拨付了86\n0万元。\n名单如下：\n王芳",
            "p水利局向医院拨付了86\n0万元。 p名单如下： p王芳",
        ),
        ("名称：水利局\n金额：86", "p名称：水利局 p金额：86"),
        (" \n", ""),
    ],
)
def test_the_blocks_of_a_bare_string(text, expected):
    assert outline(text, infer_blocks(text)) == expected


@given(TEXTS)
def test_inferred_blocks_lose_no_word_and_leave_the_model_its_breaks(text):
    blocks = infer_blocks(text)
    offsets = [at for block in blocks for at in block[:2]]
    assert offsets == sorted(offsets)
    kept = "".join(text[block.start : block.end] for block in blocks)
    assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, text)]
    assert find_breaks(text, blocks) == find_breaks(text)


@given(st.lists(st.sampled_from(["page", "paragraph"]), min_size=1, max_size=6), st.data())
def test_a_part_of_a_text_keeps_its_places(keys, data):
    [(text, blocks)] = assemble(
        Paragraph("甲乙", {key: n}, sequels=[Sequel("丙", {key: -n})]) for n, key in enumerate(keys)
    )
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    part = blocks_within(blocks, start, end)
    seen = [at for at in range(start, end) if text[at].strip()]
    assert [place_at(part, at - start) for at in seen] == [place_at(blocks, at) for at in seen]


def test_a_part_keeps_the_fields_that_it_holds_whole():
    assert meaning_at(blocks_within(BLOCKS, 2, 9), 1).unit == UNIT
    assert meaning_at(blocks_within(BLOCKS, 2, 9), 0).unit is None
    assert meaning_at(blocks_within(BLOCKS, 4, 9), 0).unit is None


def through(path, record, to=None):
    with path.open("wb") as file:
        write_corpus([record], file, choose_writer(path, to), Sink("out", WriteOptions()))
    [read] = read_corpus(path)
    return read


@pytest.mark.parametrize("name", ["a.jsonl", "a.spacy"])
def test_a_record_is_stored_with_its_blocks(tmp_path, name):
    record = Record(TEXT, [Entity(3, 5, "ORG")], {"file": "a"}, blocks=BLOCKS)
    assert through(tmp_path / name, record) == record


@pytest.mark.parametrize("to", ["doccano", "label-studio"])
def test_a_labelling_tool_gives_back_the_places(tmp_path, to):
    read = through(tmp_path / "a.json", Record(TEXT, [Entity(3, 5, "ORG")], blocks=BLOCKS), to)
    assert [place_at(read.blocks, at) for at in range(13)] == [
        place_at(BLOCKS, at) for at in range(13)
    ]


def test_places_without_blocks_give_the_grid_and_are_written_as_they_came():
    def row(number, starts, columns):
        within = {"table": 1, "row": number}
        return {"within": within, "key": "column", "starts": starts, "values": columns}

    places = [
        {"within": {}, "key": "paragraph", "starts": [0], "values": [1]},
        *(row(1, [3, 5, 7], [1, 2, 3]), row(2, [10, 12], [1, 3]), row(3, [15, 18], [1, 2])),
    ]
    text = "表\n\n名\t年\t额\n\n甲\t5\n\n合计\t5"
    [record] = read_examples([{"text": text, "spans": [], "places": places}])
    # The last row may have a merged cell, so it stands under no heading.
    assert outline(text, record.blocks) == "p表 100名 101年 102额 110甲 1125 220合计 2215"
    assert native.to_json(record)["places"] == places


def test_every_line_of_a_text_file_has_its_place(tmp_path):
    (tmp_path / "a.txt").write_bytes("\n\n  甲。\n\n 名\t额\n".encode())
    [record] = read_corpus(tmp_path)
    assert native.to_json(record)["places"] == [
        {"within": {}, "key": "line", "starts": [0, 1, 2, 7, 8], "values": [1, 2, 3, 4, 5]}
    ]
    assert [block.place["line"] for block in record.blocks] == [3, 5, 5]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("单位：万元\n名称\t金额\n水利局\t86\n教育局\t14.5\n", 1),
        ("| 名称 | 金额（万元） |\n|---|---|\n| 水利局 | 86 |\n", 1),
        ("1\t水利局付了86万元。\n2\t教育局付了14万元。\n3\t民政局未付。\n", 3),
    ],
)
def test_a_text_file_is_one_document_if_its_table_gives_a_unit(tmp_path, text, count):
    (path := tmp_path / "a.txt").write_text(text, "utf-8")
    assert len(list(read_corpus(path, ReadOptions(labelled=False)))) == count


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_folder_s_csv_files_are_documents_unless_we_wrote_them(tmp_path, language):
    (statement := tmp_path / "流水.csv").write_text("户名,金额\n甲公司,860\n", "gbk")
    head = [one if isinstance(one, bytes) else one.encode() for one in csv_lines([], language)]
    (register := tmp_path / "out.csv").write_bytes(b"".join(head))
    with pytest.warns(MpbcnerWarning, match="earlier runs"):
        [record] = read_corpus(tmp_path, ReadOptions())
    assert record.text == "户名\t金额\n\n甲公司\t860"
    refuse_inputs(register, [tmp_path])
    with pytest.raises(MpbcnerError, match="流水"):
        refuse_inputs(statement, [tmp_path])


@pytest.mark.parametrize(
    "content", ["名称;件数;金额\n甲 厂;3;860", '名称,件数,金额\n"甲\t厂",3,860']
)
def test_a_csv_file_is_parted_by_what_most_of_its_lines_have(tmp_path, content):
    (tmp_path / "a.csv").write_text(content, "utf-8")
    [record] = read_corpus(tmp_path, ReadOptions())
    assert outline(record.text, record.blocks).endswith("厂 1113 112860")


def test_the_cells_of_any_file_are_limited(tmp_path, monkeypatch):
    (page := tmp_path / "a.html").write_text("<table><tr><td>a<td>b<tr><td>c<td>d</table>", "utf-8")
    monkeypatch.setattr(limits, "CELLS", 3)
    with pytest.raises(MpbcnerError, match="3 filled cells"):
        [*read_corpus(page, ReadOptions())]


def test_a_csv_file_that_is_read_as_a_document_is_a_sheet(tmp_path):
    (path := tmp_path / "a.csv").write_text('名称,件数,金额\n甲,3,860\n乙,,"1,200"\n', "utf-8-sig")
    [record] = read_corpus(path, ReadOptions(format="documents"))
    expected = "100名称 101件数 102金额 110甲 1113 112860 120乙 1221,200"
    assert outline(record.text, record.blocks) == expected


def test_an_edited_text_loses_its_blocks_and_damaged_ones_are_refused(tmp_path):
    stored = json.loads(json.dumps(native.to_json(Record(TEXT, blocks=BLOCKS))))
    with pytest.warns(MpbcnerWarning, match="edited after they were read"):
        [edited] = read_corpus(write_jsonl(tmp_path / "a.jsonl", [stored | {"text": "付" + TEXT}]))
    assert {block.meaning.unit for block in edited.blocks} == {None}
    faults = {"ends": [5, 10, 99], "starts": [0], "rows": [[-3, 0, ""]], "traits": [{"kind": 1}]}
    for key, value in [*faults.items(), ("trait_indices", [0, 1, 9])]:
        path = write_jsonl(
            tmp_path / "a.jsonl", [stored | {"blocks": stored["blocks"] | {key: value}}]
        )
        with pytest.raises(MpbcnerError, match="line 1: its 'blocks' are damaged"):
            list(read_corpus(path))


def test_keys_of_the_same_names_pass_through():
    row = {"text": "甲", "spans": [], "blocks": "东区", "places": ["北京"]}
    assert [native.to_json(one) for one in read_examples([row])] == [row]


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: doc,
        Doc.copy,
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(spacy.blank("zh").vocab).from_bytes(doc.to_bytes()),
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(NLP.vocab)),
        lambda doc: [*spacy.blank("zh").pipe([doc, doc], n_process=2, batch_size=1)][1],
    ],
)
def test_a_doc_is_copied_with_its_blocks(copy):
    doc = copy(make_doc(NLP, Record(TEXT, blocks=BLOCKS)))
    assert [(span.text, span.label_) for span in doc.spans["layout"]] == [
        ("户名：北行", "heading"),
        ("水利局", "cell"),
        ("86", "cell"),
    ]
    assert given_blocks(doc) == BLOCKS
    assert gold_entities(doc) == []


def test_the_layout_of_another_tool_is_taken():
    doc = NLP("概况北京银行\n\n|名|额|\n|甲|5|\n\n完")
    labels = [(0, 2, "section_header"), (2, 6, "text"), (3, 4, "text"), (7, 18, "table")]
    doc.spans["layout"] = [Span(doc, *one) for one in labels]
    blocks = given_blocks(doc)
    assert outline(doc.text, blocks) == "h概况 p北京银行 100名 101额 110甲 1115 p完"
    spans = [Entity(1, 4, "LOC"), Entity(2, 4, "LOC")]
    assert Mender(doc.text, blocks).mend(spans, {}) == spans[1:]


def test_the_model_reads_a_block_alone(trained):
    first, second = "北京银行在广西设立分行", "王芳在北京"
    doc = trained.make_doc(first + second)
    doc.spans["layout"] = [doc[: len(first)], doc[len(first) :]]
    [text] = trained.get_pipe("mpbcner")._prepare([doc])
    assert [text.positions.of(Entity(0, len(first), "")).stop] == [
        w.start for w in text.windows[1:]
    ]
    assert len(text.positions.of(Entity(len(first), len(doc), ""))) == len(second)


def test_a_later_part_of_a_long_table_keeps_its_headings(monkeypatch):
    [whole] = read_document(INPUTS / "unit-above.docx")
    monkeypatch.setattr(limits, "PART_LENGTH", 60)
    parts = read_document(INPUTS / "unit-above.docx")
    assert len(parts) > 2
    assert [one.meaning for part in parts for one in part.blocks] == [
        one.meaning for one in whole.blocks
    ]
    assert parts[-1].blocks[-1].meaning.headings == ("金额（万元）",)


def test_a_converted_document_gives_the_register_of_its_file(cli, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for name in ("unit-above.docx", "empty-cells.docx", "whole-numbers.xlsx", "merged.xls"):
        shutil.copy(INPUTS / name, "in")
    Path("rules.csv").write_text("label,text\nAMOUNT,860\n", "utf-8")
    cli("convert", "in", "-o", "texts.jsonl")
    cli("predict", saved, "in", "--rules", "rules.csv", "-o", "a.csv")
    cli("predict", saved, "texts.jsonl", "--rules", "rules.csv", "-o", "found.jsonl")
    cli("convert", "found.jsonl", "-o", "b.csv")
    assert Path("a.csv").read_text("utf-8") == Path("b.csv").read_text("utf-8")
    assert ",8600000," in Path("a.csv").read_text("utf-8")

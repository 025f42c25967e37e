"""How the page is told to draw a document."""

from spacy_mpbcner.core.blocks import CELL, Block
from spacy_mpbcner.documents.inferring import infer_blocks
from spacy_mpbcner.project.review import document_text
from spacy_mpbcner.project.review.layout import lay_out

from .projects import LEDGER, new_project


def drawn(text, layout):
    def words(part):
        return part and text[part["start"] : part["end"]].strip()

    return [
        [one["headings"], *([*map(words, row)] for row in one["rows"])]
        if "rows" in one
        else words(one)
        for one in layout
    ]


def test_a_table_that_goes_on_has_its_headings_and_its_unit():
    start, blocks = LEDGER.index("第29局"), infer_blocks(LEDGER)
    assert drawn(LEDGER[start:], lay_out(LEDGER, blocks, start, len(LEDGER))) == [
        [["收款单位", "金额（万元）"], ["第29局", "129.00"]],
        "以上属实。",
    ]
    end = LEDGER.index("第1局")
    assert drawn(LEDGER, lay_out(LEDGER, blocks, 0, end)) == [
        "单位：万元",
        [[], ["收款单位", "金额"], ["第0局", "100.00"]],
    ]


def test_cells_keep_their_columns_past_merged_and_empty_ones():
    cells = [(0, 0, 2, 1), (0, 1, 1, 9), (1, 5, 1, 1), (7, 1, 1, 1)]
    blocks = [Block(2 * n, 2 * n + 1, CELL, {}, 1, *cell) for n, cell in enumerate(cells)]
    [table] = lay_out(text := "甲\t乙\n丙\n丁", blocks, 0, 7)
    assert drawn(text, [table]) == [[[], ["甲", "乙"], [None, "丙"], [None, "丁", None]]]
    assert [(one["rows"], one["columns"]) for one in table["rows"][0]] == [(2, 1), (1, 2)]
    text = text.replace("\t", "又")
    assert drawn(text, lay_out(text, blocks, 0, 7)) == [text]


def test_a_long_document_comes_in_stretches_that_join_up(tmp_path, monkeypatch):
    monkeypatch.setattr(document_text, "_STRETCH", 300)
    with new_project(tmp_path / "project", [text := LEDGER * 4]) as (_, db):
        parts = [document_text.document_json(db, 1, 0)]
        while parts[-1]["end"] < len(text):
            parts.append(document_text.document_json(db, 1, parts[-1]["end"]))
            assert document_text.document_json(db, 1, parts[-1]["start"] - 1) == parts[-2]
        assert len(parts) > 2
        assert (
            "".join(one["text"] for one in parts)
            == document_text.document_json(db, 1)["text"]
            == text
        )

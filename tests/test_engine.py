"""The engine's steps, alone: with no encoder, and a back end that is told what to find."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_mpbcner.core.breaks import TAB
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.model.engine.batches import Piece, collate, collate_gold
from spacy_mpbcner.model.engine.blueprint import EncoderShape, PointerBlueprint
from spacy_mpbcner.model.engine.decoding import find_entities
from spacy_mpbcner.model.engine.preparing import prepare
from spacy_mpbcner.model.engine.settings import PointerSettings
from spacy_mpbcner.model.engine.vocabulary import Characters
from spacy_mpbcner.model.graph.characters import GraphLabels
from spacy_mpbcner.model.graph.embedded import tag_words

CHARACTERS = "^$?、。甲乙丙丁元/0123456789,"
BLUEPRINT = PointerBlueprint(
    settings=PointerSettings(window=16, max_span=8, prompts="hard"),
    labels=["A"],
    encoder_width=4,
    shape=EncoderShape(len(CHARACTERS), 4, 4, 1, 1, 100, "gelu", 0.1),
    vocabulary=Characters(
        {one: n for n, one in enumerate(CHARACTERS)}, cls_id=0, sep_id=1, unknown_id=2
    ),
    word_ids=[[5, 6]],
)


class EverySpan:
    rows_in_a_batch = 40

    def score(self, batch):
        extents = np.tile(np.arange(batch.longest), (len(batch.room), 1))
        lasts = np.minimum(np.arange(len(extents))[:, None] + extents, len(extents) - 1)
        can_be = (extents < batch.room[:, None]) & batch.edges[:, :1] & batch.edges[lasts, 1]
        return np.where(can_be, 0.9, -1), np.zeros_like(extents), extents


def spelled(ids):
    return "".join(CHARACTERS[index] for index in ids)


def windows_of(text, entities=(), blueprint=BLUEPRINT):
    text = prepare(blueprint, Record(text, list(entities)))
    return [spelled(text.ids[one.start : one.end]) for one in text.windows]


@pytest.mark.parametrize(
    ("text", "windows"),
    [
        ("甲乙", ["甲乙"]),
        ("甲乙。\n\n丙丁。", ["甲乙。", "丙丁。"]),
        ("甲乙\t丙丁。\f丁", ["、甲乙、", "丙丁。", "、丁、"]),
        ("甲乙\n丙丁\r\n丁甲", ["、甲乙、丙丁、丁甲、"]),
        ("甲乙/丙丁/丁甲", ["、甲乙、丙丁、丁甲、"]),
        ("甲\n乙丙丁。", ["甲乙丙丁。"]),
        (" \t", []),
    ],
)
def test_breaks_part_windows_or_show_as_separators(text, windows):
    assert windows_of(text) == windows


def test_a_break_that_entities_run_over_is_none():
    assert windows_of("甲\t乙。", [Entity(0, 3, "A")]) == ["甲乙。"]
    assert windows_of("甲\t乙。", blueprint=replace(BLUEPRINT, habits={"A": [TAB]})) == ["甲乙。"]


@pytest.mark.parametrize(
    ("reads_text", "ids", "positions", "prompt_rows"),
    [
        (False, "^^^$^甲$^丙丁$", [0, 97, 98, 99, 0, 1, 2, 0, 1, 2, 3], [[1, 2]]),
        (True, "^^^甲$^^^丙丁$", [98, 99, 0, 1, 2, 98, 99, 0, 1, 2, 3], [[0, 1], [5, 6]]),
    ],
)
def test_a_batch_packs_its_windows_and_prompts(reads_text, ids, positions, prompt_rows):
    blueprint = replace(
        BLUEPRINT, settings=replace(BLUEPRINT.settings, prompts_read_text=reads_text)
    )
    texts = [
        prepare(blueprint, Record(text, [Entity(0, len(text), "A")])) for text in ("甲", "丙丁")
    ]
    pieces = [Piece(0, text, *text.windows) for text in texts]
    batch = collate(blueprint, pieces)
    assert (spelled(batch.ids), batch.positions.tolist()) == (ids, positions)
    assert (spelled(batch.ids[batch.text_rows]), batch.prompt_rows.tolist()) == (
        "甲丙丁",
        prompt_rows,
    )
    assert collate_gold(pieces)[0].tolist() == [[0, 0, 0], [1, 2, 0]]


@given(st.text("甲乙元。/1,（） \t\n\f\u200b", max_size=40))
def test_no_span_holds_a_hard_break_or_cuts_a_number_whatever_the_network_says(text):
    prepared = prepare(BLUEPRINT, Record(text))
    assert [at for one in prepared.windows for at in range(*one[2:])] == [*range(len(prepared.ids))]
    for start, end, _, _ in find_entities(BLUEPRINT, EverySpan(), [prepared], 0.5)[0]:
        span = text[start:end]
        assert span and span == span.strip() and span.count("（") == span.count("）")
        assert not any(mark in span for mark in ("\t", "\f", "\n\n"))
        assert "11" not in (text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1])


WORDS = "、：。一、中标结果供应商金额甲公司乙厂0123456789名称"
LED = replace(
    BLUEPRINT,
    settings=PointerSettings(window=32, max_span=8, prompts="hard"),
    vocabulary=Characters({one: ord(one) for one in WORDS}, cls_id=0, sep_id=1, unknown_id=2),
    graph_labels=GraphLabels(["n"], []),
    reads_leads=True,
)
TABLE = "一、中标结果\n\n供应商\t金额\n甲公司\t86\n乙厂\t125"


def led_pieces(text, entities=(), blueprint=LED):
    text = prepare(blueprint, Record(text, list(entities)), tag_words(text))
    return [Piece(0, text, window) for window in text.windows]


def test_a_cell_is_read_after_its_section_and_heading_and_a_figure_after_its_row():
    read = ["".join(map(chr, piece.ids)) for piece in led_pieces(TABLE)]
    assert read[1:5] == [
        "、供应商、",
        "、金额、",
        "一、中标结果。供应商：甲公司、",
        "一、中标结果。甲公司金额：86、",
    ]


def test_gold_and_the_graph_move_past_a_lead():
    start = TABLE.index("乙厂")
    pieces = led_pieces(TABLE, [Entity(start, start + 2, "A")])
    batch, [[first, last, _]] = collate(LED, pieces), collate_gold(pieces)[0]
    assert "".join(map(chr, batch.ids[batch.text_rows][first - 1 : last + 1])) == "：乙厂"
    assert batch.owned[first - 1 : last + 1].tolist() == [False, True, True]
    assert len(batch.classes) == len(batch.room) == batch.arcs[:2].max() + 1
    assert (batch.windows[batch.arcs[0]] == batch.windows[batch.arcs[1]]).all()


@given(st.lists(st.sampled_from([*TABLE.split(), *"\t\t\n", "\n\n", "名称：", "。"]), max_size=24))
def test_a_lead_changes_what_is_read_and_not_which_spans_can_be(parts):
    found = []
    for blueprint in (LED, replace(LED, reads_leads=False)):
        text = prepare(blueprint, Record(TABLE + "".join(parts)))
        found.append(sorted(find_entities(blueprint, EverySpan(), [text], 0.5)[0]))
    assert found[0] == found[1]

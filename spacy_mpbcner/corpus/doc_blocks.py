"""Blocks on spaCy's Docs, as the span group "layout" that spacy-layout also writes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span, SpanGroup

from ..core.blocks import HEADING, LIST_ITEM, NOWHERE, PARAGRAPH, Block
from ..core.entities import Entity, Record
from ..documents.inferring import infer_blocks, trimmed
from ..documents.packing import BLOCKS, fits, pack, unpack
from ..documents.places import with_places
from .docs import LAYOUT, covering_spans

if TYPE_CHECKING:
    from spacy.language import Language

_KINDS = dict.fromkeys([HEADING, "title", "section_header"], HEADING)
_KINDS |= dict.fromkeys([LIST_ITEM, "list_item"], LIST_ITEM)
_WHOLE_TABLES = ("table", "document_index")


class _BlockGroup(SpanGroup):
    """Keeps its blocks unpacked. What spaCy copies and saves is the same in its `attrs`."""

    blocks: Sequence[Block]


def make_doc(nlp: "Language", record: Record) -> Doc:
    """The record's tokens and blocks, ready for `nlp` or `nlp.pipe`."""
    doc = nlp.make_doc(record.text)
    set_blocks(doc, record.blocks)
    return doc


def set_blocks(doc: Doc, blocks: Sequence[Block]) -> None:
    if blocks:
        spans = covering_spans(doc, [Entity(*block[:3]) for block in blocks])
        group = _BlockGroup(doc, name=LAYOUT, attrs=pack(doc.text, blocks), spans=spans)
        group.blocks = blocks
        doc.spans[LAYOUT] = group


def given_blocks(doc: Doc) -> Sequence[Block]:
    """None are inferred for a doc with no layout."""
    if (group := doc.spans.get(LAYOUT)) is None:
        return ()
    if isinstance(group, _BlockGroup) and len(group) == len(group.blocks):
        return group.blocks
    text = doc.text
    if fits(text, group.attrs) and len(group) == len(group.attrs[BLOCKS]["starts"]):
        blocks = unpack(text, group.attrs)
    else:
        blocks = _from_spans(text, list(group))
    doc.spans[LAYOUT] = kept = _BlockGroup(doc, name=LAYOUT, attrs=group.attrs, spans=group)
    kept.blocks = blocks
    return blocks


def _from_spans(text: str, spans: Sequence[Span]) -> list[Block]:
    """Another tool's layout. A table's cells are inferred, as is all that no span covers."""
    known, places, done = [], [], 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start_char >= done and (own := trimmed(text, span.start_char, span.end_char)):
            page = getattr(getattr(span._, LAYOUT, None), "page_no", None)
            places.append((own[0], {"page": page} if page else NOWHERE))
            if span.label_ not in _WHOLE_TABLES:
                known.append(Block(*own, _KINDS.get(span.label_, PARAGRAPH)))
            done = span.end_char
    return with_places(infer_blocks(text, known), places)

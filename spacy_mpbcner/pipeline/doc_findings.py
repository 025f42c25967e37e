"""What the steps read of a Doc."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..core.blocks import Block
from ..core.entities import Record
from ..corpus.doc_blocks import given_blocks
from ..corpus.docs import read_group
from ..register.values.figures import Figures
from .steps.step import Findings

_FIGURES: WeakKeyDictionary[Doc, tuple[Sequence[Block], Figures]] = WeakKeyDictionary()


def figures_of(doc: Doc) -> Figures:
    """Kept while the Doc has its layout, so that components and spans' values share one reading."""
    blocks = given_blocks(doc)
    if doc not in _FIGURES or _FIGURES[doc][0] is not blocks:
        _FIGURES[doc] = blocks, Figures(doc.text, blocks)
    return _FIGURES[doc][1]


def findings_of(doc: Doc, spans_key: str) -> Findings:
    figures, entities = figures_of(doc), read_group(doc.spans.setdefault(spans_key))
    return Findings(Record(figures.text, entities, blocks=given_blocks(doc)), figures)

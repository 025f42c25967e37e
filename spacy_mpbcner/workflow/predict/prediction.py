"""Run a pipeline over records."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from ...core.children import map_in_children
from ...core.entities import Entity, Record
from ...corpus.doc_blocks import make_doc
from ...corpus.docs import read_group
from ...pipeline.rows_component import row_keys
from ...pipeline.rules_component import figures_of
from ...register.describing import with_values
from ..files.loading import find_component

# Batches are counted in characters, so that memory does not depend on the documents' lengths.
_BATCH_CHARACTERS = 10_000
_SCORE_DIGITS = 6


def predict_records(
    nlp: Language, records: Iterable[Record], processes: int = 1
) -> Iterator[Record]:
    """The records with their entities, and each one's source, name, value, doubts and place."""
    if processes == 1:
        return _described(nlp, records)
    batches = map_in_children(partial(_described_batch, nlp), _batches(records), processes)
    return (record for batch in batches for record in batch)


def _described_batch(nlp: Language, records: list[Record]) -> list[Record]:
    return list(_described(nlp, records))


def _described(nlp: Language, records: Iterable[Record]) -> Iterator[Record]:
    for record, doc, group in _with_groups(nlp, records):
        found = Record(record.text, [], record.extra | row_keys(doc), blocks=record.blocks)
        for entity, span in zip(read_group(group), group, strict=True):
            found.entities.append(entity._replace(score=round(entity.score or 0, _SCORE_DIGITS)))
            found.details[entity.key] = {
                "source": span._.mpbcner_source,
                "name": span._.mpbcner_name,
            }
        yield with_values(found, figures_of(doc))


@contextmanager
def lowered_threshold(nlp: Language, lowest: float) -> Iterator[float]:
    """Give the usual one. Overlaps are resolved best first, so the spans above it stay the same."""
    component = find_component(nlp)
    usual = component.threshold
    component.threshold = min(usual, lowest)
    try:
        yield usual
    finally:
        component.threshold = usual


def with_predictions(
    nlp: Language, records: Iterable[Record]
) -> Iterator[tuple[Record, list[Entity]]]:
    return ((record, read_group(group)) for record, _, group in _with_groups(nlp, records))


def _with_groups(
    nlp: Language, records: Iterable[Record]
) -> Iterator[tuple[Record, Doc, SpanGroup]]:
    key = find_component(nlp).spans_key
    for batch in _batches(records):
        docs = nlp.pipe([make_doc(nlp, record) for record in batch], batch_size=len(batch))
        for record, doc in zip(batch, docs, strict=True):
            yield record, doc, doc.spans[key]


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record.text) + 1
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch

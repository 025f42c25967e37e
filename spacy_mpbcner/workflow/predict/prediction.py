"""Run a pipeline over records."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from ...core.children import map_in_children
from ...core.entities import Entity, Record
from ...pipeline.plain_pipeline import Pipeline, PlainPipeline
from ...pipeline.steps.step import Findings
from ...register.describing import with_values
from ...register.mentions import MODEL
from ..files.loading import find_component

# Batches are counted in characters, so that memory does not depend on the documents' lengths.
_BATCH_CHARACTERS = 10_000
_SCORE_DIGITS = 6


def predict_records(
    nlp: Pipeline, records: Iterable[Record], processes: int = 1
) -> Iterator[Record]:
    """The records with their entities, and each one's source, name, value, doubts and place."""
    if processes == 1:
        return _described(nlp, records)
    batches = map_in_children(partial(_described_batch, nlp), _batches(records), processes)
    return (record for batch in batches for record in batch)


def _described_batch(nlp: Pipeline, records: list[Record]) -> list[Record]:
    return list(_described(nlp, records))


def _described(nlp: Pipeline, records: Iterable[Record]) -> Iterator[Record]:
    for record, (found, figures) in _with_findings(nlp, records):
        entities = [
            one._replace(score=round(one.score or 0, _SCORE_DIGITS)) for one in found.entities
        ]
        details = {one.key: {"source": MODEL} | found.details.get(one.key, {}) for one in entities}
        extra = record.extra | found.extra
        yield with_values(Record(record.text, entities, extra, details, record.blocks), figures)


@contextmanager
def lowered_threshold(nlp: Pipeline, lowest: float) -> Iterator[float]:
    """Give the usual one. Overlaps are resolved best first, so the spans above it stay the same."""
    component = find_component(nlp)
    usual = component.threshold
    component.threshold = min(usual, lowest)
    try:
        yield usual
    finally:
        component.threshold = usual


def with_predictions(
    nlp: Pipeline, records: Iterable[Record]
) -> Iterator[tuple[Record, list[Entity]]]:
    return ((record, findings.record.entities) for record, findings in _with_findings(nlp, records))


def _with_findings(nlp: Pipeline, records: Iterable[Record]) -> Iterator[tuple[Record, Findings]]:
    key = find_component(nlp).spans_key
    for batch in _batches(records):
        if isinstance(nlp, PlainPipeline):
            yield from zip(batch, nlp.run(batch), strict=True)
        else:
            from ...pipeline.through_spacy import run_through_spacy

            yield from zip(batch, run_through_spacy(nlp, batch, key), strict=True)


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

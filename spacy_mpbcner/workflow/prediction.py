"""Run a pipeline over records, and score it against them."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language

from ..core.entities import Entity, Record
from ..core.errors import warn
from ..core.scoring import Scores
from ..corpus.docs import read_group
from .loading import find_component

# Batches are counted in characters, so that memory does not depend on the documents' lengths.
_BATCH_CHARACTERS = 10_000
_SCORE_DIGITS = 6


def predict_records(nlp: Language, records: Iterable[Record]) -> Iterator[Record]:
    for record, entities in _with_predictions(nlp, records):
        rounded = [one._replace(score=round(one.score or 0, _SCORE_DIGITS)) for one in entities]
        yield Record(record.text, rounded, record.extra)


def evaluate_records(nlp: Language, gold: Iterable[Record]) -> dict[str, Any]:
    scores = Scores()
    for record, entities in _with_predictions(nlp, gold):
        scores.add(record.entities, entities)
    for label in sorted(set(scores.by_label) - set(find_component(nlp).labels)):
        count = scores.by_label[label].gold
        warn(f"The model lacks the label {label}. Its gold entities count as missed: {count:,}")
    return scores.to_dict()


def _with_predictions(
    nlp: Language, records: Iterable[Record]
) -> Iterator[tuple[Record, list[Entity]]]:
    key = find_component(nlp).spans_key
    for batch in _batches(records):
        docs = nlp.pipe([record.text for record in batch], batch_size=len(batch))
        for record, doc in zip(batch, docs, strict=True):
            yield record, read_group(doc.spans[key])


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

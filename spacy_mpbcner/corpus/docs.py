"""Entities on spaCy's Docs, whose spans can only hold whole tokens."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from ..core.entities import CERTAIN, DEFAULT_SPANS_KEY, Entity, Record, in_reading_order
from ..core.errors import MpbcnerError
from ..core.languages import reads_by_character
from ..core.overlaps import resolve_overlaps
from ..core.partial import Complete, complete_labels, partial_keys

#: The span group that holds a doc's blocks, and no entities.
LAYOUT = "layout"


class ScoredGroup(SpanGroup):
    """Its `attrs` stay in step, and it gains no duplicate, when a later component adds to it."""

    def append(self, span: Span) -> None:
        self.extend([span])

    def extend(self, spans_or_span_group: Iterable[Span]) -> None:
        entities = read_group(self)
        known = {(span.start, span.end, span.label): index for index, span in enumerate(self)}
        for span in list(spans_or_span_group):
            index = known.setdefault((span.start, span.end, span.label), len(entities))
            if index == len(entities):
                super().append(span)
                entities.append(Entity(span.start_char, span.end_char, span.label_, CERTAIN))
            elif span.id or span.kb_id:
                self[index] = span  # type: ignore[index]
        self.attrs.update(_attrs(entities, scored=True))


def size_of(doc: Doc) -> int:
    """A text's share of a training run: its characters, or its words where those are read."""
    return len(doc.text if reads_by_character(doc.lang_) else doc)


def covering_spans(doc: Doc, entities: Sequence[Entity]) -> list[Span]:
    """Each entity as the fewest tokens that cover it."""
    starts = [token.idx for token in doc] if entities else []
    return [
        Span(doc, bisect_right(starts, start) - 1, bisect_left(starts, end), label)
        for start, end, label, _ in entities
    ]


def write_group(doc: Doc, key: str, entities: Sequence[Entity], *, scored: bool) -> None:
    kind, spans = ScoredGroup if scored else SpanGroup, covering_spans(doc, entities)
    doc.spans[key] = kind(doc, name=key, attrs=_attrs(entities, scored=scored), spans=spans)


def _attrs(entities: Sequence[Entity], *, scored: bool) -> dict[str, object]:
    attrs: dict[str, object] = {"offsets": [[entity.start, entity.end] for entity in entities]}
    if scored:
        scores = [entity.score for entity in entities]
        attrs["scores"] = scores if None in scores else np.array(scores, dtype=np.float64)
    return attrs


def add_to_group(doc: Doc, key: str, entities: Sequence[Entity]) -> None:
    """Other components' spans stay. Ours, from an earlier run on this doc, are replaced."""
    group = doc.spans.setdefault(key)
    earlier = [e._replace(score=CERTAIN if e.score is None else e.score) for e in read_group(group)]
    if "offsets" in group.attrs:
        earlier = [entity for entity in earlier if entity.score == CERTAIN]
    merged = {entity.key: entity for entity in [*earlier, *entities]}
    rewrite_group(doc, key, in_reading_order(merged.values()))


def rewrite_group(doc: Doc, key: str, entities: Sequence[Entity]) -> None:
    """Replace a group's spans. One that stays keeps its ids, such as a ruler's pattern's."""
    old, kept = doc.spans[key], {entity.key for entity in entities}
    # A span whose label is gone may have been given another.
    ids = {
        entity.key if entity.key in kept else entity[:2]: (span.id, span.kb_id)
        for entity, span in zip(read_group(old), old, strict=True)
        if span.id or span.kb_id
    }
    write_group(doc, key, entities, scored=True)
    for index, entity in enumerate(entities):
        if own := ids.get(entity.key) or ids.get(entity[:2]):
            span = doc.spans[key][index]
            span.id, span.kb_id = own
            doc.spans[key][index] = span


def read_group(group: SpanGroup) -> list[Entity]:
    """A group's entities, with their scores and exact offsets unless they were edited since."""
    spans = list(group)
    entities = [Entity(span.start_char, span.end_char, span.label_) for span in spans]
    offsets, scores = (group.attrs.get(name, ()) for name in ("offsets", "scores"))
    # Another component may have added spans after ours.
    if len(offsets) <= len(spans):
        for index, (start, end) in enumerate(offsets):
            if _covers(spans[index], start, end):
                entities[index] = entities[index]._replace(start=start, end=end)
    if len(scores) == len(spans) or len(scores) == len(offsets) < len(spans):
        for index, score in enumerate(scores):
            entities[index] = entities[index]._replace(
                score=None if score is None else float(score)
            )
    return entities


def _covers(span: Span, start: int, end: int) -> bool:
    if not len(span):
        return False
    first, last = span[0], span[-1]
    return first.idx <= start < first.idx + len(first.text_with_ws) and (
        last.idx < end <= last.idx + len(last.text_with_ws)
    )


def gold_entities(doc: Doc, key: str = DEFAULT_SPANS_KEY) -> list[Entity]:
    """The spans under `key`, or else under "sc", or else `doc.ents`, or else the only group."""
    for name in (key, DEFAULT_SPANS_KEY):
        if name in doc.spans:
            return read_group(doc.spans[name])
    filled = [name for name, group in doc.spans.items() if len(group) and name != LAYOUT]
    if doc.ents or not filled:
        return [Entity(span.start_char, span.end_char, span.label_) for span in doc.ents]
    if len(filled) > 1:
        raise MpbcnerError("blocks:no_such_group", groups=[*map(repr, filled)], key=repr(key))
    return read_group(doc.spans[filled[0]])


def gold_complete(doc: Doc, key: str = DEFAULT_SPANS_KEY) -> Complete:
    """A partly labelled doc says so in its group's `attrs`, with a record's keys."""
    group = doc.spans.get(key, doc.spans.get(DEFAULT_SPANS_KEY))
    return None if group is None else complete_labels(group.attrs)


def gold_doc(
    tokenized: Doc,
    entities: Sequence[Entity],
    key: str = DEFAULT_SPANS_KEY,
    complete: Complete = None,
) -> Doc:
    """A copy of `tokenized` with the entities, its tokens split wherever an entity cuts one."""
    text = tokenized.text
    cuts = {offset for entity in entities for offset in entity[:2]}
    starts = {token.idx for token in tokenized} | {e.start for e in entities} | {len(text)}
    space_at = {token.idx + len(token) for token in tokenized if token.whitespace_}
    # A space stays trailing whitespace unless an entity opens or closes with it.
    space_at -= starts | {entity.end - 1 for entity in entities}
    borders = starts | cuts | {token.idx + len(token) for token in tokenized}
    words, spaces = [], []
    for start, end in pairwise(sorted(borders)):
        if start not in space_at:
            words.append(text[start:end])
            spaces.append(end in space_at)
    doc = Doc(tokenized.vocab, words=words, spaces=spaces)
    write_group(doc, key, entities, scored=any(e.score is not None for e in entities))
    doc.spans[key].attrs.update(partial_keys(complete))
    return doc


def example_record(example: Example, key: str) -> Record:
    """The gold record, whose offsets must also hold for the doc that the model reads."""
    predicted, reference = example.predicted.text, example.reference.text
    if predicted.rstrip() != reference.rstrip():
        raise MpbcnerError(
            "blocks:different_texts", first=f"{predicted!r:.60}", second=f"{reference!r:.60}"
        )
    marks = partial_keys(gold_complete(example.reference, key))
    return Record(predicted, gold_entities(example.reference, key), marks)


def add_ents(doc: Doc, entities: Sequence[Entity]) -> None:
    """Add the best flat set to `doc.ents`. As with spaCy's `ner`, those already there stay."""
    earlier = {Entity(span.start, span.end, span.label_, math.inf): span for span in doc.ents}
    ours = {
        Entity(span.start, span.end, span.label_, entity.score): span
        for entity, span in zip(entities, covering_spans(doc, entities), strict=True)
    }
    spans = ours | earlier
    doc.set_ents([spans[by_token] for by_token in resolve_overlaps(spans, ())])

"""The JSON that research code reads: W2NER, SpERT, OneIE and Chinese ACE 2005."""

from typing import Any

from ...core.entities import Entity, Record
from ..source import Source
from .json_values import (
    JsonObject,
    expect,
    field,
    items,
    objects_with,
    optional,
    other_keys,
    skip_relations,
)
from .offsets import CODE_POINTS, Claim, locate
from .tokens import TokenSpan, join_tokens

_ACE_MENTIONS = "golden-entity-mentions"


def w2ner_annotations(record: JsonObject) -> list[Any] | None:
    return objects_with(record, "ner", "index") if "sentence" in record else None


def parse_w2ner(record: JsonObject, source: Source) -> Record:
    spans = []
    for mention in items(record, "ner"):
        indices = [expect(index, int, "an index") for index in field(mention, "index", list)]
        start = min(indices, default=0)
        if sorted(indices) == list(range(start, start + len(indices))):
            spans.append(TokenSpan(start, start + len(indices), field(mention, "type", str)))
        else:
            source.note("discontinuous entities skipped")
    return join_tokens(_tokens(record, "sentence"), spans, other_keys(record, "sentence", "ner"))


def spert_annotations(record: JsonObject) -> list[Any] | None:
    is_spert = "tokens" in record and "text" not in record
    return objects_with(record, "entities", "type") if is_spert else None


def parse_spert(record: JsonObject, source: Source) -> Record:
    return _parse_token_spans(record, source, "entities", "type")


def oneie_annotations(record: JsonObject) -> list[Any] | None:
    return objects_with(record, "entity_mentions", "entity_type")


def parse_oneie(record: JsonObject, source: Source) -> Record:
    return _parse_token_spans(record, source, "entity_mentions", "entity_type")


def ace_annotations(record: JsonObject) -> list[Any] | None:
    return objects_with(record, _ACE_MENTIONS, "entity-type")


def parse_ace(record: JsonObject, source: Source) -> Record:
    text, mentions = field(record, "sentence", str), items(record, _ACE_MENTIONS)
    claims = [
        Claim(field(one, "start", int), field(one, "end", int), field(one, "text", str))
        for one in mentions
    ]
    entities = [
        Entity(*place, field(mention, "entity-type", str))
        for mention, place in zip(mentions, locate(text, claims, CODE_POINTS, source), strict=True)
    ]
    extra = other_keys(skip_relations(record, source), "sentence", _ACE_MENTIONS)
    return Record(text, entities, extra)


def _parse_token_spans(record: JsonObject, source: Source, key: str, label_key: str) -> Record:
    spans = [
        TokenSpan(field(one, "start", int), field(one, "end", int), field(one, label_key, str))
        for one in items(record, key)
    ]
    sentence, tokens = record.get("sentence"), _tokens(record, "tokens")
    for (start, end, _), mention in zip(spans, items(record, key), strict=True):
        claimed, found = optional(mention, "text", str), "".join(tokens[start:end])
        if claimed is not None and "".join(claimed.split()) != "".join(found.split()):
            source.note("entities whose text differs from their tokens, which were trusted")
    return join_tokens(
        tokens,
        spans,
        other_keys(skip_relations(record, source), "tokens", key),
        text=sentence if isinstance(sentence, str) else None,
    )


def _tokens(record: JsonObject, key: str) -> list[str]:
    return [expect(token, str, "a token") for token in field(record, key, list)]

"""The JSON of W2NER, SpERT and OneIE, whose offsets count tokens."""

from functools import partial

from ....core.entities import Record
from ....core.messages import Message
from ...source import Source
from ..json_values import JsonObject, expect, field, has_objects, items, optional, skip_relations
from ..tagged.tokens import join_tokens


def parse_w2ner(row: JsonObject, source: Source) -> Record:
    spans = []
    for mention in items(row, "ner"):
        indices = [
            expect(index, int, Message("formats:an_index"))
            for index in field(mention, "index", list)
        ]
        start = min(indices, default=0)
        if sorted(indices) == list(range(start, start + len(indices))):
            spans.append((start, start + len(indices), field(mention, "type", str)))
        else:
            source.note("formats:discontinuous_skipped")
    extra = skip_relations(row, source, "sentence", "ner")
    return join_tokens(_tokens(row, "sentence"), spans, extra)


def spert_keys(row: JsonObject) -> list[str]:
    is_spert = "tokens" in row and "text" not in row and has_objects(row, "entities", "type")
    return ["entities"] if is_spert else []


def _parse_token_spans(key: str, label_key: str, row: JsonObject, source: Source) -> Record:
    sentence, tokens, spans = row.get("sentence"), _tokens(row, "tokens"), []
    for mention in items(row, key):
        start, end = field(mention, "start", int), field(mention, "end", int)
        spans.append((start, end, field(mention, label_key, str)))
        claimed, found = optional(mention, "text", str), "".join(tokens[start:end])
        if claimed is not None and "".join(claimed.split()) != "".join(found.split()):
            source.note("formats:tokens_differ")
    extra = skip_relations(row, source, "tokens", key)
    return join_tokens(tokens, spans, extra, text=sentence if isinstance(sentence, str) else None)


parse_spert = partial(_parse_token_spans, "entities", "type")
parse_oneie = partial(_parse_token_spans, "entity_mentions", "entity_type")


def _tokens(row: JsonObject, key: str) -> list[str]:
    return [expect(token, str, Message("formats:a_token")) for token in field(row, key, list)]

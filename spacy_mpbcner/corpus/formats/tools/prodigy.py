"""Prodigy's JSON Lines, which are ours with an answer."""

from ....core.entities import Record
from ....core.partial import PARTIAL
from ...source import Source
from ..json_values import JsonObject, field, items, optional, skip_relations
from ..offsets import locate, read_claim

_REFUSALS = ("reject", "ignore")
# These show spans that cannot be edited, so an answer says nothing of the rest of the text.
_YES_OR_NO_VIEWS = ("ner", "spans", "classification", "choice", "text")


def span_keys(row: JsonObject) -> list[str]:
    return ["spans"] if "_task_hash" in row or row.get("answer") in ("accept", *_REFUSALS) else []


def parse(row: JsonObject, source: Source) -> Record | None:
    text = field(row, "text", str)
    if row.get("answer") in _REFUSALS and source.options.uses_spans:
        source.note("formats:rejected_records_skipped")
        return None
    given = items(row, "spans")
    spans = [span for span in given if optional(span, "answer", str) not in _REFUSALS]
    source.note("formats:rejected_spans_skipped", len(given) - len(spans))
    claims = [read_claim(span, field(span, "label", str)) for span in spans]
    # The answer judged these spans, and must not pass on to whatever takes their place.
    extra = skip_relations(row, source, "text", "spans", "tokens", "answer", "_task_hash")
    if row.get("_view_id") in _YES_OR_NO_VIEWS and source.options.uses_spans:
        source.note("formats:binary_answers")
        extra[PARTIAL] = True
    return Record(text, locate(text, claims, source), extra)

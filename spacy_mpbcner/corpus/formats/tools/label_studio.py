"""Label Studio's JSON, JSON-MIN and CSV exports, and its tasks with predictions."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ....core.entities import Record
from ....core.messages import Message
from ....documents.packing import packed_keys
from ...sink import Sink
from ...source import RecordError, Source
from ..json_values import (
    JsonObject,
    expect,
    field,
    group_rows,
    has_objects,
    items,
    optional,
    other_keys,
)
from ..native import read_score
from ..offsets import locate, read_claim

#: JSON-MIN and CSV have a row for each annotation, with this key.
ANNOTATION_ID = "annotation_id"
_VERSION_KEYS = ("annotations", "completions", "predictions")
_BOOKKEEPING = ("annotator", "created_at", "updated_at", "lead_time")
# A region's value, and its score.
Region = tuple[JsonObject, float | None]


def span_keys(row: JsonObject) -> list[str]:
    if isinstance(row.get("data"), dict) and "text" not in row:
        return [*_VERSION_KEYS]
    # JSON-MIN puts the regions under whatever name the project gave its Labels.
    keys = [key for key in row if key != "spans" and has_objects(row, key, "labels", "start")]
    if any(map(row.get, keys)):
        return keys
    return (keys or ["annotations"]) if ANNOTATION_ID in row else []


def read(rows: Iterable[JsonObject], source: Source) -> Iterator[Record]:
    for own in group_rows(
        rows, lambda row: row.get("id") if ANNOTATION_ID in row else None, source
    ):
        task = own[0]
        if isinstance(task.get("data"), dict):
            # An export always has `annotations`, and there a prediction is only a suggestion.
            key = next((key for key in _VERSION_KEYS if key in task), "")
            chosen = _choose(items(task, key), source)
            data = ({"id": task["id"]} if "id" in task else {}) | task["data"]
            regions = [*_regions(items(chosen or {}, "result"), data, source)]
        else:
            chosen = _choose([r for r in own if r.get(ANNOTATION_ID, 0) not in (None, "")], source)
            keys = span_keys(chosen or task)
            data = other_keys(chosen or task, *keys)
            regions = [(value, None) for key in keys for value in items(chosen or {}, key)]
        if chosen is None and source.options.uses_spans:
            source.note("formats:unsubmitted_skipped")
            continue
        text_key = _find_text_key(data, source)
        text, claims = field(data, text_key, str), []
        for value, score in regions:
            labels = items(value, "labels")
            source.note("formats:unlabelled_regions_skipped", not labels)
            claims += [
                read_claim(value, expect(one, str, Message("formats:a_label")), score)
                for one in labels
            ]
        yield Record(text, locate(text, claims, source), other_keys(data, text_key))


def write(records: Iterable[Record], sink: Sink) -> Iterator[str]:
    """For a project whose config has `<Labels name="label">` and `<Text name="text">`."""
    yield "["
    for index, record in enumerate(records):
        sink.note_shadowed_keys(record, "text")
        results = [
            {
                "id": f"span{number}",
                "from_name": "label",
                "to_name": "text",
                "type": "labels",
                "value": {
                    "start": start,
                    "end": end,
                    "text": record.text[start:end],
                    "labels": [label],
                },
                **({} if score is None else {"score": score}),
            }
            for number, (start, end, label, score) in enumerate(record.entities)
        ]
        task = {
            "data": {**packed_keys(record, with_blocks=False), "text": record.text},
            "predictions": [{"model_version": "mpbcner", "result": results}],
        }
        yield (",\n" if index else "\n") + json.dumps(task, ensure_ascii=False)
    yield "\n]\n"


def _choose(versions: list[Any], source: Source) -> JsonObject | None:
    def rank(one: JsonObject) -> tuple[bool, str, str]:
        number = str(one.get(ANNOTATION_ID) or one.get("id") or "").zfill(20)
        return bool(one.get("ground_truth")), str(one.get("updated_at") or ""), number

    done = [
        one
        for one in versions
        if not expect(one, dict, Message("formats:an_annotation")).get("was_cancelled")
    ]
    source.note_spans(
        "formats:several_annotations",
        len(done) > 1,
    )
    return max(reversed(done), key=rank, default=None)


def _regions(results: list[Any], data: JsonObject, source: Source) -> Iterator[Region]:
    text_key = _find_text_key(data, source)
    for result in results:
        kind = field(result, "type", str)
        target = optional(result, "to_name", str)
        if kind == "labels" and target != text_key and target in data:
            source.note("formats:other_regions_skipped", target=target)
        elif kind == "labels":
            yield field(result, "value", dict), read_score(result)
        else:
            source.note(
                Message("formats:relations_skipped")
                if kind == "relation"
                else Message("formats:results_skipped", kind=kind)
            )


def _find_text_key(data: JsonObject, source: Source) -> str:
    if source.options.column or "text" in data:
        return source.options.column or "text"
    content = other_keys(data, "id", ANNOTATION_ID, *_BOOKKEEPING)
    strings = [key for key, value in content.items() if isinstance(value, str)]
    if len(strings) != 1:
        raise RecordError("formats:no_text_key", keys=[*strings])
    return strings[0]

"""Label Studio's JSON and JSON-MIN exports, and its tasks with predictions."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ...core.entities import Entity, Record
from ..sink import Sink
from ..source import RecordError, Source
from .json_values import JsonObject, expect, field, items, objects_with, optional, other_keys
from .native import read_score
from .offsets import CODE_POINTS, Claim, locate

# A region's value, and its score.
Region = tuple[JsonObject, float | None]


def annotations(task: JsonObject) -> list[Any] | None:
    if isinstance(task.get("data"), dict) and "text" not in task:
        return items(task, "annotations") or items(task, "predictions")
    regions = [region for key in _minimal_keys(task) for region in task[key]]
    return regions if regions or "annotation_id" in task else None


def parse(task: JsonObject, source: Source) -> Record | None:
    if isinstance(task.get("data"), dict):
        data = ({"id": task["id"]} if "id" in task else {}) | task["data"]
        results = _choose_results(task, source)
        if results is None and source.options.skips_unlabelled:
            source.note("tasks with no submitted annotation skipped")
            return None
        regions = list(_regions(results or [], data, source))
    else:
        keys = _minimal_keys(task)
        data = other_keys(task, *keys)
        regions = [(value, None) for key in keys for value in task[key]]
    text_key = _find_text_key(data, source)
    text = field(data, text_key, str)
    claims = [
        Claim(field(value, "start", int), field(value, "end", int), optional(value, "text", str))
        for value, _ in regions
    ]
    entities = []
    for (value, score), place in zip(
        regions, locate(text, claims, CODE_POINTS, source), strict=True
    ):
        labels = items(value, "labels")
        source.note("regions with no label skipped", not labels)
        entities += [Entity(*place, expect(label, str, "a label"), score) for label in labels]
    return Record(text, entities, other_keys(data, text_key))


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
            "data": {**record.extra, "text": record.text},
            "predictions": [{"model_version": "mpbcner", "result": results}],
        }
        yield (",\n" if index else "\n") + json.dumps(task, ensure_ascii=False)
    yield "\n]\n"


def _minimal_keys(task: JsonObject) -> list[str]:
    """JSON-MIN puts the regions under whatever name the project gave its Labels."""
    return [key for key in task if key != "spans" and objects_with(task, key, "labels", "start")]


def _choose_results(task: JsonObject, source: Source) -> list[Any] | None:
    """An export always has `annotations`, and there a prediction is only a suggestion."""
    key = next((key for key in ("annotations", "completions") if key in task), "predictions")
    versions = [expect(version, dict, "an annotation") for version in items(task, key)]
    submitted = [version for version in versions if not version.get("was_cancelled")]
    if not submitted:
        return None
    source.note(
        "tasks with several annotations, read from the ground truth or else the newest",
        len(submitted) > 1,
    )
    chosen = max(
        reversed(submitted),
        key=lambda one: (bool(one.get("ground_truth")), str(one.get("updated_at") or "")),
    )
    return items(chosen, "result")


def _regions(results: list[Any], data: JsonObject, source: Source) -> Iterator[Region]:
    text_key = _find_text_key(data, source)
    for result in results:
        kind = field(result, "type", str)
        target = optional(result, "to_name", str)
        if kind == "labels" and target != text_key and target in data:
            source.note(f"regions on {target!r} skipped, which --column would read")
        elif kind == "labels":
            yield field(result, "value", dict), read_score(result)
        else:
            source.note("relations skipped" if kind == "relation" else f"{kind} results skipped")


def _find_text_key(data: JsonObject, source: Source) -> str:
    if source.options.column or "text" in data:
        return source.options.column or "text"
    strings = [key for key, value in data.items() if isinstance(value, str)]
    if len(strings) != 1:
        raise RecordError(
            f"no key is named 'text'. Give --column with one of: {', '.join(strings)}."
        )
    return strings[0]

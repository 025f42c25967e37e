"""Label Studio's ML backend protocol. Its /health is ours."""

from collections.abc import Callable
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple
from xml.etree import ElementTree

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from ...core.entities import Record
from ...core.errors import MpbcnerError, warn
from ...core.messages import Message
from ..hosting import json_response
from .batching import MOST_TEXTS, Batcher

_MOST_CONFIG_CHARACTERS = 1_000_000
# Where Label Studio keeps the lines of an imported text file.
_UNNAMED_KEY = "$undefined$"


class Setup(BaseModel):
    config: str = Field(alias="schema", max_length=_MOST_CONFIG_CHARACTERS)


class Task(BaseModel):
    data: dict[str, Any]


class Tasks(BaseModel):
    tasks: list[Task] = Field(max_length=MOST_TEXTS, fail_fast=True)
    label_config: str = Field(max_length=_MOST_CONFIG_CHARACTERS)


class _Target(NamedTuple):
    """A <Text> tag. `labels` maps each of ours to its <Labels> tag's name, and the label there."""

    name: str
    key: str
    labels: dict[str, tuple[str, str]]


def make_router(batcher: Batcher, version: str) -> APIRouter:
    router, warn_once = APIRouter(tags=["Label Studio"]), cache(warn)

    @router.post("/setup")
    async def setup(body: Setup) -> dict[str, str]:
        try:
            _read_config(body.config)
        except MpbcnerError as error:
            warn_once(error.message)  # Label Studio shows only the status.
            raise
        return {"model_version": version}

    @router.post("/predict")
    async def predict(body: Tasks, request: Request) -> Response:
        targets = _read_config(body.label_config)
        texts = (_text_in(task, one.key) for task in body.tasks for one in targets)
        found, results = iter(await batcher.find(texts, request)), []
        for _ in body.tasks:
            regions = [part for one in targets for part in _regions(next(found), one, warn_once)]
            score = fmean(region["score"] for region in regions) if regions else 0.0
            results.append({"result": regions, "score": score, "model_version": version})
        return json_response({"results": results})

    @router.post("/webhook")
    async def webhook() -> dict[str, str]:
        """Label Studio reports each event here. The service learns nothing from them."""
        return {"status": "ignored"}

    return router


def _read_config(config: str) -> list[_Target]:
    try:
        if "<!DOCTYPE" in config:
            raise ValueError(Message("web:doctype"))
        root = ElementTree.fromstring(config)
    except (ElementTree.ParseError, ValueError) as error:
        raise MpbcnerError("web:unreadable_config", error=error) from None
    targets = {
        name: _Target(name, value[1:], {})
        for tag in root.iter("Text")
        if (name := tag.get("name")) and (value := tag.get("value", "")).startswith("$")
        if tag.get("valueType") != "url"
    }
    for tag in root.iter("Labels"):
        if (target := targets.get(tag.get("toName", ""))) is None:
            continue
        for label in tag.findall("Label") + tag.findall("View/Label"):
            stored = label.get("alias") or label.get("value", "")
            also = label.get("predicted_values", "").split(",")
            for ours in (stored, label.get("value", ""), *also):
                target.labels.setdefault(ours.strip(), (tag.get("name", ""), stored))
    if labelled := [target for target in targets.values() if target.labels]:
        return labelled
    raise MpbcnerError("web:no_labels_tag")


def _text_in(task: Task, key: str) -> str:
    """An empty cell is null, and has no entities."""
    text = task.data.get(key, task.data.get(_UNNAMED_KEY, ...))
    if not isinstance(text, str | int | float | None):
        raise MpbcnerError("web:task_without_text", key=key)
    return text if isinstance(text, str) else ""


def _regions(
    record: Record, target: _Target, tell: Callable[[Message], None]
) -> list[dict[str, Any]]:
    regions = []
    for entity in record.entities:
        start, end, ours = entity.key
        if ours not in target.labels:
            tell(Message("web:label_not_in_config", label=ours))
            continue
        tag, label = target.labels[ours]
        value = {"start": start, "end": end, "text": record.text[start:end], "labels": [label]}
        place = {"from_name": tag, "to_name": target.name, "type": "labels"}
        regions.append({**place, "value": value, "score": entity.score or 0.0})
    return regions

"""Passages, types and rules."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel

from ...project.review import showing
from ...project.review.document_text import passage_at
from ...project.store import corrections, passages, types
from ...project.store.database import connected, read_note, write_note
from ..hosting import json_response
from .opened import Number, Opened, SearchWords

router = APIRouter()


class SentMark(BaseModel):
    start: Number
    end: Number
    type: Number
    guess: bool = False


class Save(BaseModel):
    version: Number
    state: Literal["new", "skipped", "confirmed"]
    spans: list[SentMark]
    checked: list[Number] = []


class TypeChange(BaseModel):
    """`seen` and `into` are as the page showed them. With no `name`, `seen` goes."""

    seen: types.Type | None = None
    name: str | None = None
    description: str = ""
    into: types.Type | None = None
    rules_of: Number | None = None


class NewRule(BaseModel):
    kind: Literal["always", "never"] | None
    type: Number
    text: str


@router.post("/open")
def open_passage(
    project: Opened, id: Annotated[Number | None, Body(embed=True)] = None
) -> Response:
    """With no id, the next one. The learner guesses at the open passage first."""
    with connected(project.session.folder, durable=False) as db:
        for number in [id] if id else passages.upcoming(db, 1):
            passage = showing.opened(db, number)
            if passage["waiting"] and read_note(db, "open") != number:
                with suppress(db.Error):  # A full disk does not keep the user from reading.
                    write_note(db, "open", number)
            return json_response(passage)
    return json_response(None)


@router.get("/documents/{number}/passage")
def find_passage_at(project: Opened, number: Number, at: Number) -> int | None:
    with connected(project.session.folder) as db:
        return passage_at(db, number, at)


@router.get("/passages")
def find_passages(
    project: Opened,
    shelf: Literal[
        "confirmed", "skipped", "disputed", "unchecked", "revised", "drafts", "examples", "all"
    ],
    words: SearchWords = "",
    type: Number = 0,
    skip: Number = 0,
) -> Response:
    with connected(project.session.folder) as db:
        return json_response(showing.found(db, shelf, words, type, skip))


@router.put("/passages/{number}")
def save_passage(project: Opened, number: Number, save: Save) -> Response:
    spans = [passages.Mark(**one.model_dump()) for one in save.spans]
    with connected(project.session.folder) as db:
        version = passages.save_passage(db, number, save.version, save.state, spans, save.checked)
    return json_response({"version": version})


@router.post("/types")
def change_types(project: Opened, change: TypeChange) -> None:
    with connected(project.session.folder) as db:
        if change.seen is None:
            types.add_type(db, change.name or "", change.description)
        elif change.name is None:
            types.remove_type(db, change.seen, change.into, change.rules_of)
        else:
            types.change_type(db, change.seen, change.name, change.description)


@router.get("/rules")
def list_rules(project: Opened) -> Response:
    with connected(project.session.folder) as db:
        return json_response(corrections.list_rules(db))


@router.post("/rules")
def set_rule(project: Opened, rule: NewRule) -> str | None:
    with connected(project.session.folder) as db:
        return corrections.set_rule(db, rule.kind, rule.type, rule.text)


@router.post("/rules/{number}/enforce")
def enforce_rule(project: Opened, number: Number) -> None:
    with connected(project.session.folder) as db:
        corrections.enforce_rule(db, number)


@router.delete("/rules/{number}")
def remove_rule(project: Opened, number: Number) -> None:
    with connected(project.session.folder) as db:
        corrections.remove_rule(db, number)

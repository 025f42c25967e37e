"""The final run, and the files that come in and go out."""

import threading
from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Request, Response
from pydantic import Base64Bytes, BaseModel, Field

from ...corpus.source import ReadOptions
from ...project.intake.files import noting
from ...project.store.database import connected, count_up, write_note
from ...workflow.labelling.transfers import hand_in, take_in
from ..hosting import json_response, language_of, words_for
from .opened import Number, Opened, SearchWords, download_response

router = APIRouter()
# Warnings are gathered for the whole process.
_one_at_a_time = threading.Lock()


class Upload(BaseModel):
    files: dict[str, Base64Bytes] = Field(min_length=1, max_length=10_000)
    format: str | None = None
    encoding: Literal["utf-8", "gb18030", "big5", "utf-16"] | None = None


@router.post("/import")
def import_labels(project: Opened, upload: Upload, request: Request) -> Response:
    options = ReadOptions(upload.format, upload.encoding)
    with _one_at_a_time:
        outcome, notes = take_in(project.session, upload.files, options)
    return json_response(asdict(outcome) | {"notes": [words_for(request, one) for one in notes]})


@router.post("/learner")
def order(project: Opened, finishing: Annotated[bool | None, Body(embed=True)] = None) -> None:
    """Ask for the final run or cancel it, or else try again what failed."""
    with connected(project.session.folder) as db:
        if finishing is None:
            count_up(db, "retries")
        else:
            write_note(db, "finishing", finishing)
    project.learn()


@router.get("/mentions")
def find_mentions(
    project: Opened,
    request: Request,
    words: SearchWords = "",
    label: SearchWords = "",
    doubtful: bool = False,
    skip: Number = 0,
) -> Response:
    with _one_at_a_time, noting(), connected(project.session.folder) as db:
        found = project.mentions.find(db, language_of(request), words, label, doubtful, skip)
    return json_response(found)


@router.post("/download")
def download(
    project: Opened,
    request: Request,
    what: Annotated[Literal["register", "labels", "rules"], Body()],
    format: Annotated[Literal["jsonl", "label-studio", "doccano"], Body()] = "jsonl",
    lang: Annotated[Literal["zh", "en"], Body()] = "zh",
) -> Response:
    with _one_at_a_time, noting() as notes:
        content = hand_in(project.session, what, format, lang)
    return download_response(request, content, notes)

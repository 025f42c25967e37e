"""The documents: adding them, their list, and their text."""

import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from ...project.intake.pairing import settle
from ...project.intake.scanning import read_again
from ...project.intake.uploads import OnClash, keep_upload, place_for
from ...project.review.document_text import document_json
from ...project.review.file_list import list_files, require_listed
from ...project.rows.spreadsheet import place_waiting_rows
from ...project.store import sources
from ...project.store.database import connected
from ...workflow.files.outputs import writing
from ..hosting import json_response, language_of
from .opened import Number, Opened, SearchWords

router = APIRouter()
Text = Annotated[str, Body()]


@router.get("/documents/{number}")
def show_document(project: Opened, number: Number, at: Number | None = None) -> Response:
    with connected(project.session.folder) as db:
        return json_response(document_json(db, number, at))


@router.get("/files")
def find_files(
    project: Opened, request: Request, words: SearchWords = "", skip: Number = 0
) -> Response:
    session = project.session
    with connected(session.folder) as db:
        return json_response(list_files(db, session.added, words, skip, language_of(request)))


@router.put("/upload")
async def upload_file(
    project: Opened,
    request: Request,
    name: Annotated[str, Query(max_length=1000)],
    on_clash: OnClash = "ask",
) -> None:
    """The body is the file. It is read at the next `/files/read`."""
    session = project.session
    place = place_for(session, name)
    with (
        suppress(ClientDisconnect),
        writing(name),
        tempfile.TemporaryDirectory(dir=session.scratch) as scratch,
    ):
        with (upload := Path(scratch, "upload")).open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        await run_in_threadpool(keep_upload, session, upload, place, on_clash)


@router.post("/files/read")
def read_waiting(project: Opened) -> None:
    with connected(project.session.folder) as db:
        if project.session.added.is_dir():
            sources.begin_reading(db, sources.ADDED)
    project.read()


@router.post("/files/again")
def read_file_again(project: Opened, origin: Text, name: Text) -> None:
    with connected(project.session.folder) as db:
        require_listed(db, project.session.added, (origin, name))
        sources.restore_file(db, (origin, name))
    project.read(partial(read_again, (origin, name)))


@router.post("/files/remove")
def remove_file(project: Opened, origin: Text, name: Text) -> None:
    with connected(project.session.folder) as db:
        require_listed(db, project.session.added, (origin, name))
        sources.remove_files(db, [(origin, name)])
        place_waiting_rows(db)  # A name that fitted two documents may now fit one.


@router.post("/files/settle")
def settle_versions(
    project: Opened,
    pairs: Annotated[list[tuple[Number, Number]], Body()],
    keep: Annotated[Literal["earlier", "later", "both"], Body()],
) -> None:
    with connected(project.session.folder) as db:
        settle(db, pairs, keep)

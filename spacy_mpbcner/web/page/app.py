"""The page's files, and the requests that its script makes."""

import json
import mimetypes
import threading
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, FastAPI, Header, Query, Request, Response
from fastapi.staticfiles import StaticFiles
from pydantic import Base64Bytes, BaseModel, Field

from ...corpus.opening import INPUT_FORMATS
from ...corpus.source import ReadOptions
from ...project.intake.files import noting
from ...project.review import showing
from ...project.store import corrections, passages, types
from ...project.store.database import ProjectRefusal, connected, count_up, read_note, write_note
from ...workflow.labelling.transfers import hand_in, take_in
from ...workflow.labelling.workers import Workers
from ..hosting import Site, guarded_app, json_response, language_of, words_for

# An upload is in base 64, so this takes files of 50 MB.
_MOST_BYTES = 67_000_000
_STATUSES = {"disk": 507, "no_passage": 404, "type_length": 400}

Number = Annotated[int, Field(ge=0, lt=2**53)]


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


class Upload(BaseModel):
    files: dict[str, Base64Bytes] = Field(min_length=1, max_length=10_000)
    format: str | None = None
    encoding: Literal["utf-8", "gb18030", "big5", "utf-16"] | None = None


def make_app(site: Site, workers: Workers) -> FastAPI:
    session = workers.session
    connect, one_at_a_time = partial(connected, session.folder), threading.Lock()
    with connect() as db:
        project = read_note(db, "project")

    async def is_ours(x_project: Annotated[str, Header()] = project) -> None:
        """A tab may outlive its server, and find another project on the same port."""
        if x_project != project:
            raise ProjectRefusal("project:other_project")

    api = APIRouter(prefix="/api", dependencies=[Depends(is_ours)])

    @api.get("/overview")
    def overview(request: Request) -> Response:
        # Before the notes, so that a worker that has just ended has also had its last word.
        running = {name: workers.is_running(name) for name in ("intake", "learner")}
        with connect() as db:
            about = {"name": session.folder.resolve().name, "formats": INPUT_FORMATS}
            return json_response(
                showing.overview(db, language_of(request)) | about | {"running": running}
            )

    @api.post("/open")
    def open_passage(id: Annotated[Number | None, Body(embed=True)] = None) -> Response:
        """With no id, the next one. The learner guesses at the open passage first."""
        with connect(durable=False) as db:
            for number in [id] if id else passages.upcoming(db, 1):
                passage = showing.opened(db, number)
                if passage["waiting"] and read_note(db, "open") != number:
                    with suppress(db.Error):  # A full disk does not keep the user from reading.
                        write_note(db, "open", number)
                return json_response(passage)
        return json_response(None)

    @api.get("/passages")
    def find_passages(
        shelf: Literal[
            "confirmed", "skipped", "disputed", "unchecked", "revised", "drafts", "examples", "all"
        ],
        words: Annotated[str, Query(max_length=200)] = "",
        type: Number = 0,
        skip: Number = 0,
    ) -> Response:
        with connect() as db:
            return json_response(showing.found(db, shelf, words, type, skip))

    @api.put("/passages/{number}")
    def save_passage(number: Number, save: Save) -> Response:
        spans = [passages.Mark(**one.model_dump()) for one in save.spans]
        with connect() as db:
            version = passages.save_passage(
                db, number, save.version, save.state, spans, save.checked
            )
        return json_response({"version": version})

    @api.post("/types")
    def change_types(change: TypeChange) -> None:
        with connect() as db:
            if change.seen is None:
                types.add_type(db, change.name or "", change.description)
            elif change.name is None:
                types.remove_type(db, change.seen, change.into, change.rules_of)
            else:
                types.change_type(db, change.seen, change.name, change.description)

    @api.get("/rules")
    def list_rules() -> Response:
        with connect() as db:
            return json_response(corrections.list_rules(db))

    @api.post("/rules")
    def set_rule(rule: NewRule) -> str | None:
        with connect() as db:
            return corrections.set_rule(db, rule.kind, rule.type, rule.text)

    @api.post("/rules/{number}/enforce")
    def enforce_rule(number: Number) -> None:
        with connect() as db:
            corrections.enforce_rule(db, number)

    @api.delete("/rules/{number}")
    def remove_rule(number: Number) -> None:
        with connect() as db:
            corrections.remove_rule(db, number)

    @api.post("/import")
    def import_labels(upload: Upload, request: Request) -> Response:
        options = ReadOptions(upload.format, upload.encoding)
        with one_at_a_time:
            outcome, notes = take_in(session, upload.files, options)
        return json_response(
            asdict(outcome) | {"notes": [words_for(request, one) for one in notes]}
        )

    @api.post("/learner")
    def order(finishing: Annotated[bool | None, Body(embed=True)] = None) -> None:
        """Ask for the final run or cancel it, or else try again what failed."""
        with connect() as db:
            if finishing is None:
                count_up(db, "retries")
            else:
                write_note(db, "finishing", finishing)
        workers.start("learner")

    @api.post("/download")
    def download(
        request: Request,
        what: Annotated[Literal["register", "labels", "rules"], Body()],
        format: Annotated[Literal["jsonl", "label-studio", "doccano"], Body()] = "jsonl",
        lang: Annotated[Literal["zh", "en"], Body()] = "zh",
    ) -> Response:
        with one_at_a_time, noting() as notes:
            content = hand_in(session, what, format, lang)
        shown = [words_for(request, one) for one in notes]
        return Response(content, headers={"X-Notes": json.dumps(shown)})

    app = guarded_app(site, title="mpbcner label", most_bytes=_MOST_BYTES, openapi_url=None)
    app.add_exception_handler(ProjectRefusal, _refuse)
    app.include_router(api)
    # Windows may call it plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    assert isinstance(error, ProjectRefusal)
    detail = words_for(request, error.message)
    return json_response({"detail": detail, "code": error.code}, _STATUSES.get(error.code, 409))

"""The requests of the user's own table."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response
from pydantic import Base64Bytes, BaseModel

from ...project.rows import showing
from ...project.rows.changing_columns import name_columns
from ...project.rows.download import table_workbook
from ...project.rows.editing import Edit, edit_rows, open_rows
from ...project.rows.spreadsheet import Winner
from ...project.store.database import connected, transaction
from ...workflow.labelling.transfers import take_spreadsheet
from ..hosting import json_response, language_of, words_for
from .opened import Number, Opened, download_response

router = APIRouter(prefix="/rows")


class Spreadsheet(BaseModel):
    name: str
    content: Base64Bytes
    winner: Winner = None


class Opening(BaseModel):
    """With no `id`, the next document of the shelf."""

    id: Number | None = None
    after: Number | None = None
    shelf: showing.Shelf = "unchecked"
    backwards: bool = False


@router.get("")
def table_page(
    project: Opened,
    shelf: showing.Shelf = "all",
    opened: Number | None = None,
    version: Number = 0,
    skip: Number | None = None,
) -> Response:
    with connected(project.session.folder) as db:
        return json_response(showing.table_page(db, shelf, opened, version, skip))


@router.post("/spreadsheet")
def give_spreadsheet(project: Opened, sheet: Spreadsheet, request: Request) -> Response:
    notes = take_spreadsheet(project.session, sheet.name, sheet.content, sheet.winner)
    return json_response([words_for(request, one) for one in notes])


@router.put("/columns")
def put_columns(
    project: Opened,
    version: Annotated[Number, Body()],
    columns: Annotated[list[tuple[Number | None, str]], Body()],
) -> None:
    with connected(project.session.folder) as db:
        name_columns(db, version, columns)


@router.post("/open")
def open_document(project: Opened, opening: Opening, request: Request) -> Response:
    step = -1 if opening.backwards else 1
    with connected(project.session.folder, durable=False) as db, transaction(db):
        number = opening.id or showing.next_document(db, opening.shelf, opening.after, step)
        if number is None:
            return json_response(None)
        before = {"before": open_rows(db, number)}
        return json_response(showing.opened_rows(db, number, language_of(request)) | before)


@router.post("/download")
def download(project: Opened, request: Request) -> Response:
    with connected(project.session.folder) as db:
        content, notes = table_workbook(db, language_of(request))
    return download_response(request, content, notes)


@router.patch("/{number}")
def edit_document(project: Opened, number: Number, edit: Edit, request: Request) -> Response:
    with connected(project.session.folder) as db, transaction(db):
        edit_rows(db, number, edit)
        return json_response(showing.opened_rows(db, number, language_of(request)))


@router.get("/{number}/places")
def typed_places(project: Opened, number: Number, row: Number, column: Number) -> Response:
    with connected(project.session.folder) as db:
        return json_response(showing.typed_places(db, number, row, column))

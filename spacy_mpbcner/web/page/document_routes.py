"""The documents: adding them, their list, and their text."""

from fastapi import APIRouter, Response

from ...project.review.reading import document_json
from ...project.store.database import connected
from ..hosting import json_response
from .opened import Number, Opened

router = APIRouter()


@router.get("/documents/{number}")
def show_document(project: Opened, number: Number, at: Number | None = None) -> Response:
    with connected(project.session.folder) as db:
        return json_response(document_json(db, number, at))

"""The page's files, and the routes that its script asks."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from ...project.store.database import ProjectRefusal
from ...workflow.labelling.opener import Opener
from ..hosting import Site, guarded_app, json_response, words_for
from . import document_routes, marking_routes, project_routes, result_routes, row_routes

_ROUTES = (project_routes, document_routes, marking_routes, result_routes, row_routes)
# Imported labels are in base 64, so this takes files of 50 MB.
_MOST_BYTES = 67_000_000
_LARGER = {"/api/upload": 500_000_000}
_STATUSES = {"disk": 507, "no_passage": 404, "type_length": 400}
# Python asks Windows' registry, where any program may have put a type that browsers then refuse.
_FILE_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def make_app(site: Site, opener: Opener) -> FastAPI:
    app = guarded_app(
        site, title="mpbcner label", most_bytes=_MOST_BYTES, larger=_LARGER, openapi_url=None
    )
    app.add_exception_handler(ProjectRefusal, _refuse)
    app.state.opener = opener
    for routes in _ROUTES:
        app.include_router(routes.router, prefix="/api")
    for suffix, kind in _FILE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    assert isinstance(error, ProjectRefusal)
    detail = words_for(request, error.message)
    return json_response({"detail": detail, "code": error.code}, _STATUSES.get(error.code, 409))

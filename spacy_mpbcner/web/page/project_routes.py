"""The first screen, and the state of the open project."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request, Response

from ...corpus.opening import INPUT_FORMATS
from ...project.locations import known_projects, projects_folder
from ...project.review import showing
from ...project.store.database import ProjectRefusal, connected
from ...workflow.labelling.opener import Opener
from ..hosting import json_response, language_of
from .opened import Opened

router = APIRouter()


async def _switching(request: Request) -> Opener:
    if not request.app.state.opener.can_switch:
        raise ProjectRefusal("project:only_one")
    return request.app.state.opener


Switching = Annotated[Opener, Depends(_switching)]


@router.get("/projects", dependencies=[Depends(_switching)])
def list_projects() -> Response:
    known = known_projects().items()
    projects = [{"name": one.name, "folder": str(one), "used": used} for one, used in known]
    return json_response({"home": str(projects_folder()), "projects": projects})


@router.post("/projects")
def create_project(opener: Switching, name: Annotated[str, Body(embed=True)]) -> None:
    opener.create(name)


@router.post("/projects/open")
def switch_project(opener: Switching, folder: Annotated[Path, Body(embed=True)]) -> None:
    opener.open(folder)


@router.get("/overview")
def overview(project: Opened, request: Request) -> Response:
    folder = project.session.folder.resolve()
    about = {
        "project": project.identity,
        "name": folder.name,
        "folder": str(folder),
        "can_switch": request.app.state.opener.can_switch,
        "formats": INPUT_FORMATS,
        # Before the notes, so that a worker that has just ended has also had its last word.
        "running": {name: project.is_running(name) for name in ("intake", "learner")},
    }
    with connected(folder) as db:
        return json_response(showing.overview(db, language_of(request)) | about)

"""What the routes share. One that takes `project: Opened` works on the open project."""

from typing import Annotated

from fastapi import Depends, Header, Query, Request
from pydantic import Field

from ...project.store.database import ProjectRefusal
from ...workflow.labelling.workers import Workers


async def _opened(request: Request, x_project: Annotated[str | None, Header()] = None) -> Workers:
    """A tab may outlive its project, and find another on the same port."""
    if (workers := request.app.state.opener.current) is None:
        raise ProjectRefusal("project:none_open")
    if x_project not in (None, workers.identity):
        raise ProjectRefusal("project:other_project")
    return workers


Opened = Annotated[Workers, Depends(_opened)]
Number = Annotated[int, Field(ge=0, lt=2**53)]
SearchWords = Annotated[str, Query(max_length=200)]

"""What the routes share. One that takes `project: Opened` works on the open project."""

import json
from collections.abc import Iterable
from typing import Annotated

from fastapi import Depends, Header, Query, Request, Response
from pydantic import Field

from ...core.messages import Message
from ...project.store.database import ProjectRefusal
from ...workflow.labelling.workers import Workers
from ..hosting import words_for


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


def download_response(request: Request, content: bytes, notes: Iterable[Message]) -> Response:
    shown = [words_for(request, one) for one in notes]
    return Response(content, headers={"X-Notes": json.dumps(shown)})

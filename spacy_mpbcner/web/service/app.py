"""The service's routes."""

from functools import partial
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, Field, create_model

from ...corpus.formats import native
from ...pipeline.plain_pipeline import Pipeline
from ...workflow.predict.prediction import predict_records
from ...workflow.predict.resuming import fingerprint
from ..hosting import Site, guarded_app, json_response, running
from . import label_studio
from .batching import Batcher

MOST_BYTES = 10_000_000


# These classes' names are public: clients are generated from the OpenAPI schemas that bear them.
class Texts(BaseModel, extra="forbid"):
    texts: list[str] = Field(fail_fast=True)


class Span(BaseModel, extra="allow"):
    """Offsets count code points, and `end` is exclusive. An amount or a date also has a `value`."""

    start: int
    end: int
    label: str
    text: str
    score: float
    source: str = Field(description="What marked it, such as `model` or `rule`.")


class FoundRecord(BaseModel, extra="allow"):
    text: str
    spans: list[Span]
    rows: list[dict[str, dict[str, Any]]] = Field(
        [], description="From a pipeline that fills in a table: each row's cells, by column."
    )


# Within the package, the schema's name is another class's.
_RecordSchema: Any = create_model("Record", __base__=FoundRecord)


class Records(BaseModel):
    records: list[_RecordSchema]


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    model_version: str
    requests: int = Field(description="How many are being read, or wait.")


class Refusal(BaseModel):
    detail: str


def serve(nlp: Pipeline, site: Site) -> None:
    """The model stays on this thread, where its device was chosen and Ctrl-C can stop it."""
    batcher = Batcher(partial(predict_records, nlp))
    app = make_app(site, batcher, f"mpbcner-{fingerprint(nlp)[:12]}")
    with running(app, site) as server:
        batcher.work(server.is_alive)


def make_app(site: Site, batcher: Batcher, version: str) -> FastAPI:
    refusals: dict[Any, Any] = {"4XX": {"model": Refusal, "description": "The cause, in words"}}
    app = guarded_app(site, title="mpbcner", most_bytes=MOST_BYTES, responses=refusals)

    @app.get("/", include_in_schema=False)
    async def greet() -> dict[str, str]:
        return {"usage": "POST your texts to /entities, as /openapi.json describes."}

    @app.get("/health")
    async def health() -> Health:
        return Health(model_version=version, requests=batcher.requests)

    @app.post("/entities", response_model=Records)
    async def entities(body: Texts, request: Request) -> Response:
        """One record for each text, in order, as `mpbcner predict` writes it."""
        found = await batcher.find(body.texts, request)
        return json_response({"records": [*map(native.to_json, found)]})

    app.include_router(label_studio.make_router(batcher, version))
    return app

"""The registered Thinc models."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..core.entities import Entity, Record
from ..core.errors import MpbcnerError
from ..core.positions import DEFAULT_MAX_SPAN
from ..graph.source import GraphSource
from ..network.prompts import PromptKind
from ..network.settings import EncoderSettings, HeadSettings
from .shim import NetworkShim


class Request(NamedTuple):
    """Training gives `gold` here, as a long doc's span scores would not fit in memory at once."""

    docs: Sequence[Doc]
    threshold: float = 0.5
    gold: Sequence[Record] = ()


class Answer(NamedTuple):
    entities: list[list[Entity]]
    loss: float


@registry.architectures("mpbcner.MPBCNER.v1")
def build_mpbcner(
    *,
    graph: GraphSource | None,
    encoder: str | None = None,
    depth: int = 8,
    frozen_layers: int = 0,
    prompts: str = "full",
    prompts_read_text: bool = False,
    rank: int = 16,
    encoder_dropout: float = 0.2,
    encoder_rate: float = 1.0,
    mixed_precision: bool = True,
    width: int = 128,
    graph_heads: int = 2,
    links: bool = True,
    window: int = 256,
    max_span: int = DEFAULT_MAX_SPAN,
    dropout: float = 0.4,
    head_rate: float = 1.0,
    positive_weight: float = 5.0,
    span_weight: float = 3.0,
    smoothing: float = 0.2,
    calibration: float = 1.8,
    calibration_slope: float = 2.2,
) -> Model[Request, Answer]:
    """MPBCNER with its own encoder. docs/configuration.md explains the settings."""
    encoder_settings = EncoderSettings(
        name=encoder,
        depth=depth,
        frozen_layers=frozen_layers,
        prompts=cast(PromptKind, prompts),
        prompts_read_text=prompts_read_text,
        rank=rank,
        dropout=encoder_dropout,
        rate=encoder_rate,
        mixed_precision=mixed_precision,
    )
    head = HeadSettings.picked_from(locals())
    return Model("mpbcner", _forward, shims=[NetworkShim(head, encoder_settings, graph)])


@registry.architectures("mpbcner.Listener.v1")
def build_listener(
    *,
    tok2vec: Model[list[Doc], list[Floats2d]],
    graph: GraphSource | None,
    width: int = 128,
    graph_heads: int = 2,
    links: bool = True,
    window: int = 256,
    max_span: int = DEFAULT_MAX_SPAN,
    dropout: float = 0.4,
    head_rate: float = 20.0,
    positive_weight: float = 5.0,
    span_weight: float = 3.0,
    smoothing: float = 0.2,
    calibration: float = 1.8,
    calibration_slope: float = 2.2,
) -> Model[Request, Answer]:
    """The boundary branch, fusion and pointer, on the token vectors of another layer."""
    shim = NetworkShim(HeadSettings.picked_from(locals()), None, graph)
    return Model("mpbcner", _forward, layers=[tok2vec], refs={"tok2vec": tok2vec}, shims=[shim])


def shim_of(model: Model[Request, Answer]) -> NetworkShim:
    if not (model.shims and isinstance(model.shims[0], NetworkShim)):
        raise MpbcnerError("The component's model must be mpbcner.MPBCNER or mpbcner.Listener.")
    return model.shims[0]


def _forward(
    model: Model[Request, Answer], request: Request, is_train: bool
) -> tuple[Answer, Callable[[Any], None]]:
    shim, docs = shim_of(model), request.docs
    upstream = None
    if model.has_ref("tok2vec") and any(map(len, docs)):
        vectors, backprop_tok2vec = model.get_ref("tok2vec")(list(docs), is_train)
        filled = [rows for rows, doc in zip(vectors, docs, strict=True) if len(doc)]
        upstream = xp2torch(model.ops.xp.concatenate(filled), requires_grad=is_train)
    if not is_train:
        return Answer(shim.find(docs, request.threshold, upstream), 0.0), _no_backprop

    loss = shim.learn(docs, request.gold, upstream)

    def backprop(_: Any) -> None:
        if upstream is not None and upstream.grad is not None:
            gradient = cast(Floats2d, torch2xp(upstream.grad))
            backprop_tok2vec(model.ops.unflatten(gradient, model.ops.asarray1i([*map(len, docs)])))

    return Answer([], loss), backprop


def _no_backprop(_: Any) -> None:
    return None


def check_upstream(model: Model[Request, Answer], docs: Sequence[Doc]) -> None:
    """A listener whose component has not run gives zeros, without a word."""
    for node in model.walk():
        if node.name == "transformer-listener" and any(
            len(doc) and doc._.trf_data is None for doc in docs
        ):
            raise MpbcnerError(
                "mpbcner listens to a transformer that has not read this doc. Keep the "
                "transformer enabled, and before mpbcner in the pipeline."
            )

"""The pointer's Thinc models."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..core.errors import MpbcnerError
from ..model.engine.decoding import find_entities
from ..model.engine.preparing import Text
from ..model.engine.settings import HeadSettings, PointerSettings
from ..model.graph.parser import Parser
from .bridge import Bridge, architecture, holder_of
from .steps.pointer_step import PointerHolder


class Request(NamedTuple):
    """The model gives each doc's candidates. In training it gives the loss, on the texts' gold.

    A long doc's span scores would not fit in memory at once, so the loss is taken inside.
    """

    docs: Sequence[Doc]
    texts: Sequence[Text]
    threshold: float = 0.5


@architecture("mpbcner.MPBCNER.v1", PointerSettings)
def build_mpbcner(settings: PointerSettings, *, graph: Parser | None) -> Model[Request, Any]:
    return Model("mpbcner", _forward, shims=[Bridge(PointerHolder(settings, graph))])


@architecture("mpbcner.Listener.v1", HeadSettings)
def build_listener(
    settings: HeadSettings, *, tok2vec: Model[list[Doc], list[Floats2d]], graph: Parser | None
) -> Model[Request, Any]:
    """The boundary branch, fusion and pointer, on the token vectors of another layer."""
    bridge = Bridge(PointerHolder(settings, graph))
    return Model("mpbcner", _forward, layers=[tok2vec], refs={"tok2vec": tok2vec}, shims=[bridge])


def _forward(
    model: Model[Request, Any], request: Request, is_train: bool
) -> tuple[Any, Callable[[Any], None]]:
    holder, (docs, texts, threshold) = holder_of(model), request
    upstream = None
    if model.has_ref("tok2vec") and any(map(len, docs)):
        if not is_train:
            _check_upstream(model, docs)
        vectors, backprop_tok2vec = model.get_ref("tok2vec")(list(docs), is_train)
        filled = [rows for rows, doc in zip(vectors, docs, strict=True) if len(doc)]
        upstream = xp2torch(model.ops.xp.concatenate(filled), requires_grad=is_train)

    def backprop(_: Any) -> None:
        if upstream is not None and upstream.grad is not None:
            gradient = cast(Floats2d, torch2xp(upstream.grad))
            backprop_tok2vec(model.ops.unflatten(gradient, model.ops.asarray1i([*map(len, docs)])))

    if is_train:
        return holder.trainer.learn(texts, upstream), backprop
    return find_entities(holder.blueprint, holder.backend, texts, threshold, upstream), backprop


def _check_upstream(model: Model[Request, Any], docs: Sequence[Doc]) -> None:
    """A listener whose component has not run gives zeros, without a word."""
    listens = any(node.name == "transformer-listener" for node in model.walk())
    if listens and any(len(doc) and doc._.trf_data is None for doc in docs):
        raise MpbcnerError("pipeline:transformer_not_run")

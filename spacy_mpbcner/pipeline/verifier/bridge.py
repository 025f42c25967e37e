"""The verifier's Thinc model: from marked spans to their vectors."""

from collections.abc import Callable, Sequence
from typing import Any

from thinc.api import Model

from ...core.errors import MpbcnerError
from ..bridge import Bridge, architecture, holder_of
from .holder import Floats, VerifierHolder
from .marking import Marked
from .settings import VerifierSettings


@architecture("mpbcner.Verifier.v1", VerifierSettings)
def build_verifier(settings: VerifierSettings) -> Model[Sequence[Marked], Floats]:
    return Model("mpbcner_verifier", _forward, shims=[Bridge(VerifierHolder(settings))])


def _forward(
    model: Model, spans: Sequence[Marked], is_train: bool
) -> tuple[Floats, Callable[[Any], None]]:
    return holder_of(model).vectors(spans), _refuse_backprop


def _refuse_backprop(_: Any) -> None:
    raise MpbcnerError("pipeline:verifier_draws_spans")

"""The verifier's registered Thinc model."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

from spacy.util import registry
from thinc.api import Model
from torch import Tensor

from ..core.errors import MpbcnerError
from ..network.settings import BertSettings
from ..network.verifier.marking import Marked
from ..network.verifier.settings import VerifierSettings
from .verifier_shim import VerifierShim

#: From marked spans to their vectors, (spans, dimension).
VerifierModel = Model[Sequence[Marked], Tensor]


@registry.architectures("mpbcner.Verifier.v1")
def build_verifier(
    *,
    encoder: str | None = None,
    depth: int = 8,
    frozen_layers: int = 0,
    rank: int = 16,
    encoder_dropout: float = 0.1,
    encoder_rate: float = 1.0,
    mixed_precision: bool = True,
    context: int = 8,
    fusion: str = "cls+s+e",
    dimension: int = 512,
    negative_prototypes: int | str = 1,
    temperature: float = 0.1,
    cross_entropy: float = 1.0,
    alpha: float = 1.0,
    beta: float = 0.5,
    instance_contrast: bool = True,
    prototype_contrast: bool = True,
    mentions_per_step: int = 16,
    dropout: float = 0.2,
    head_rate: float = 1.0,
    calibration: float = 0.0,
) -> VerifierModel:
    """docs/verifier.md explains the settings."""
    given = locals()
    settings = VerifierSettings(**{one.name: given[one.name] for one in fields(VerifierSettings)})
    encoder_settings = BertSettings(
        name=encoder,
        depth=depth,
        frozen_layers=frozen_layers,
        rank=rank,
        dropout=encoder_dropout,
        rate=encoder_rate,
        mixed_precision=mixed_precision,
    )
    return Model("mpbcner_verifier", _forward, shims=[VerifierShim(settings, encoder_settings)])


def verifier_shim_of(model: VerifierModel) -> VerifierShim:
    if not (model.shims and isinstance(model.shims[0], VerifierShim)):
        raise MpbcnerError("The model of an mpbcner_verifier must be mpbcner.Verifier.")
    return model.shims[0]


def _forward(
    model: VerifierModel, spans: Sequence[Marked], is_train: bool
) -> tuple[Tensor, Callable[[Any], None]]:
    return verifier_shim_of(model).judge.vectors(spans), _refuse_backprop


def _refuse_backprop(_: Any) -> None:
    raise MpbcnerError("The verifier draws its own training spans. Call its component's update.")

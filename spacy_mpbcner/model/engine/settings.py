"""The architectures' config keys and their defaults. docs/configuration.md explains them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...core.errors import MpbcnerError
from ...core.positions import DEFAULT_MAX_SPAN

_PROMPTS = ("full", "slot", "hard", "soft", "none")
_RANGES: dict[str, Callable[[Any], bool]] = {
    "above 0": lambda value: value > 0,
    "0 or more": lambda value: value >= 0,
    "from 0 to 1": lambda value: 0 <= value <= 1,
    "from 0 to under 1": lambda value: 0 <= value < 1,
}


def require(owner: object, names: str, wanted: str, holds: bool | None = None) -> None:
    """Check the attributes in `names`. `holds` is needed unless `wanted` is a known range."""
    for name in names.split():
        value = getattr(owner, name)
        if not (_RANGES[wanted](value) if holds is None else holds):
            raise MpbcnerError(f"The setting {name} must be {wanted}, but is {value!r}.")


@dataclass(frozen=True, kw_only=True)
class EncoderSettings:
    #: None stands for the language's usual encoder.
    encoder: str | None = None
    depth: int = 8
    frozen_layers: int = 0
    rank: int = 16
    encoder_dropout: float = 0.2
    encoder_rate: float = 1.0
    #: After a start, this multiplies every rate.
    start_rate: float = 1.0
    mixed_precision: bool = True

    def __post_init__(self) -> None:
        require(self, "depth start_rate", "above 0")
        require(self, "frozen_layers rank encoder_rate", "0 or more")
        require(self, "encoder_dropout", "from 0 to under 1")


@dataclass(frozen=True, kw_only=True)
class HeadSettings:
    """All that a listener has. Its head must outpace the transformer's small rate."""

    width: int = 128
    graph_heads: int = 2
    links: bool = True
    window: int = 256
    max_span: int = DEFAULT_MAX_SPAN
    dropout: float = 0.4
    head_rate: float = 20.0
    positive_weight: float = 5.0
    span_weight: float = 3.0
    smoothing: float = 0.2
    calibration: float = 1.8
    calibration_slope: float = 2.2

    def __post_init__(self) -> None:
        require(self, "width graph_heads max_span head_rate positive_weight span_weight", "above 0")
        least = 2 * self.max_span
        require(self, "window", f"at least twice max_span, {least}", self.window >= least)
        require(self, "dropout", "from 0 to under 1")
        require(self, "smoothing", "from 0 to under 0.5", 0 <= self.smoothing < 0.5)


@dataclass(frozen=True, kw_only=True)
class PointerSettings(HeadSettings, EncoderSettings):
    prompts: str = "full"
    prompts_read_text: bool = False
    #: "bundled", or the path of a pre-trained start. None starts cold.
    start: str | None = None
    #: After a start, this is added to `calibration`.
    start_calibration: float = -0.3
    head_rate: float = 1.0

    def __post_init__(self) -> None:
        HeadSettings.__post_init__(self)
        EncoderSettings.__post_init__(self)
        require(self, "prompts", f"one of {', '.join(_PROMPTS)}", self.prompts in _PROMPTS)

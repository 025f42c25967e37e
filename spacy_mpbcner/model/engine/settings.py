"""The architectures' config keys and their defaults. docs/configuration.md explains them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...core.errors import MpbcnerError
from ...core.messages import Message
from ...core.positions import DEFAULT_MAX_SPAN

_PROMPTS = ("full", "slot", "hard", "soft", "none")


class Allowed(NamedTuple):
    """The values that a setting may have."""

    wording: Message
    includes: Callable[[Any], bool]


def at_least(least: int) -> Allowed:
    return Allowed(Message("model:at_least", least=least), lambda value: value >= least)


def under(limit: float) -> Allowed:
    return Allowed(Message("model:from_0_to_under", limit=limit), lambda value: 0 <= value < limit)


def one_of(choices: Collection[object]) -> Allowed:
    return Allowed(Message("model:one_of", choices=[*choices]), lambda value: value in choices)


ABOVE_0 = Allowed(Message("model:above_0"), lambda value: value > 0)
FROM_0_TO_1 = Allowed(Message("model:from_0_to_1"), lambda value: 0 <= value <= 1)


def require(owner: object, names: str, allowed: Allowed) -> None:
    for name in names.split():
        if not allowed.includes(value := getattr(owner, name)):
            raise MpbcnerError(
                "model:bad_setting", name=name, wanted=allowed.wording, value=repr(value)
            )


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
        require(self, "depth start_rate", ABOVE_0)
        require(self, "frozen_layers rank encoder_rate", at_least(0))
        require(self, "encoder_dropout", under(1))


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
        require(self, "width graph_heads max_span head_rate positive_weight span_weight", ABOVE_0)
        twice = Message("model:twice_max_span", least=2 * self.max_span)
        require(self, "window", Allowed(twice, lambda window: window >= 2 * self.max_span))
        require(self, "dropout", under(1))
        require(self, "smoothing", under(0.5))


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
        require(self, "prompts", one_of(_PROMPTS))

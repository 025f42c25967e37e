"""The verifier's config keys and their defaults. docs/verifier.md explains them."""

from dataclasses import dataclass

from ...core.messages import Message
from ...model.engine.blueprint import Blueprint, EncoderShape
from ...model.engine.settings import (
    ABOVE_0,
    Allowed,
    EncoderSettings,
    at_least,
    one_of,
    require,
    under,
)
from ...model.engine.vocabulary import Vocabulary

#: Which of the states at [CLS], [S] and [E] each fusion takes.
FUSIONS = {"cls+s+e": (0, 1, 2), "cls+s": (0, 1), "cls+e": (0, 2), "cls+unk+unk": (0, 1, 2)}
#: A longer span is read without its middle.
LONGEST_SPAN = 64
#: [CLS], [S], [E] and [SEP].
ADDED_ROWS = 4


@dataclass(frozen=True, kw_only=True)
class VerifierSettings(EncoderSettings):
    encoder_dropout: float = 0.1
    context: int = 8
    fusion: str = "cls+s+e"
    dimension: int = 512
    negative_prototypes: int | str = 1
    temperature: float = 0.1
    cross_entropy: float = 1.0
    alpha: float = 1.0
    beta: float = 0.5
    instance_contrast: bool = True
    prototype_contrast: bool = True
    mentions_per_step: int = 16
    dropout: float = 0.2
    head_rate: float = 1.0
    calibration: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self, "dimension temperature head_rate", ABOVE_0)
        require(self, "context cross_entropy alpha beta", at_least(0))
        require(self, "dropout", under(1))
        require(self, "mentions_per_step", at_least(2))
        require(self, "negative_prototypes", one_of((1, 2, "n+1")))
        require(self, "fusion", one_of(FUSIONS))
        if not (self.beta and self.prototype_contrast):
            wording = Message("pipeline:above_0_without_contrast")
            require(self, "cross_entropy", ABOVE_0._replace(wording=wording))


@dataclass(frozen=True, kw_only=True)
class VerifierBlueprint(Blueprint):
    """Its classes are the labels, in order, and then "no entity"."""

    settings: VerifierSettings
    shape: EncoderShape
    vocabulary: Vocabulary

    def __post_init__(self) -> None:
        room = (self.shape.max_positions - LONGEST_SPAN - ADDED_ROWS) // 2
        fitting = Allowed(Message("pipeline:at_most_here", most=room), lambda size: size <= room)
        require(self.settings, "context", fitting)

"""What the config decides about the network, and what the training data adds to that."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, get_args

from ..core.errors import MpbcnerError
from ..graph.characters import GraphLabels
from .layer import EncoderShape
from .prompts import PromptKind
from .vocabulary import Vocabulary, WordPieces, vocabulary_from_json


def require(holds: bool, name: str, value: object, wanted: str) -> None:
    if not holds:
        raise MpbcnerError(f"The setting {name} must be {wanted}, but is {value!r}.")


@dataclass(frozen=True, kw_only=True)
class BertSettings:
    #: None stands for the language's usual encoder.
    name: str | None
    depth: int
    frozen_layers: int
    rank: int
    dropout: float
    rate: float
    mixed_precision: bool

    def __post_init__(self) -> None:
        require(self.depth >= 1, "depth", self.depth, "1 or more")
        require(self.frozen_layers >= 0, "frozen_layers", self.frozen_layers, "0 or more")
        require(self.rank >= 0, "rank", self.rank, "0 or more")
        require(0 <= self.dropout < 1, "encoder_dropout", self.dropout, "from 0 to under 1")
        require(self.rate >= 0, "encoder_rate", self.rate, "0 or more")


@dataclass(frozen=True, kw_only=True)
class EncoderSettings(BertSettings):
    prompts: PromptKind
    prompts_read_text: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        kinds = get_args(PromptKind)
        require(self.prompts in kinds, "prompts", self.prompts, f"one of {', '.join(kinds)}")


@dataclass(frozen=True, kw_only=True)
class HeadSettings:
    width: int
    graph_heads: int
    links: bool
    window: int
    max_span: int
    dropout: float
    head_rate: float
    positive_weight: float
    span_weight: float
    smoothing: float
    calibration: float
    calibration_slope: float

    def __post_init__(self) -> None:
        weights = ("positive_weight", "span_weight")
        for name in ("width", "graph_heads", "max_span", "head_rate", *weights):
            require(getattr(self, name) > 0, name, getattr(self, name), "above 0")
        least = 2 * self.max_span
        require(self.window >= least, "window", self.window, f"at least twice max_span, {least}")
        require(0 <= self.dropout < 1, "dropout", self.dropout, "from 0 to under 1")
        require(0 <= self.smoothing < 0.5, "smoothing", self.smoothing, "from 0 to under 0.5")

    @classmethod
    def picked_from(cls, arguments: dict[str, Any]) -> "HeadSettings":
        return cls(**{setting.name: arguments[setting.name] for setting in fields(cls)})


@dataclass(frozen=True, kw_only=True)
class Blueprint:
    """With the settings, all that it takes to build the network again, with no checkpoint.

    A network that listens to another component has no `shape` or `vocabulary`.
    """

    labels: list[str]
    encoder_width: int
    graph_labels: GraphLabels | None
    shape: EncoderShape | None = None
    vocabulary: Vocabulary | WordPieces | None = None
    word_ids: list[list[int]] = field(default_factory=list)
    #: Whether an entity must begin and end with a word, and not at any position.
    whole_words: bool = False
    #: Whether no training entity ran past a full stop, so that windows can end at one.
    cuts_at_stops: bool = False

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Blueprint":
        parts = {"graph_labels": GraphLabels, "shape": EncoderShape}
        built = {name: kind(**saved[name]) for name, kind in parts.items() if saved[name]}
        if saved["vocabulary"]:
            built["vocabulary"] = vocabulary_from_json(saved["vocabulary"])
        return cls(**(saved | built))

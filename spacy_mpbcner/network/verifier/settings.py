"""What the config decides about the verifier, and what the training data adds to that."""

from dataclasses import asdict, dataclass
from typing import Any

from ..layer import EncoderShape
from ..settings import require
from ..vocabulary import Vocabulary, WordPieces, vocabulary_from_json

#: Which of the states at [CLS], [S] and [E] each fusion takes.
FUSIONS = {"cls+s+e": (0, 1, 2), "cls+s": (0, 1), "cls+e": (0, 2), "cls+unk+unk": (0, 1, 2)}
_NEGATIVE_PROTOTYPES = (1, 2, "n+1")
_WEIGHTS = ("cross_entropy", "alpha", "beta")


@dataclass(frozen=True, kw_only=True)
class VerifierSettings:
    context: int
    fusion: str
    dimension: int
    negative_prototypes: int | str
    temperature: float
    cross_entropy: float
    alpha: float
    beta: float
    instance_contrast: bool
    prototype_contrast: bool
    mentions_per_step: int
    dropout: float
    head_rate: float
    calibration: float

    def __post_init__(self) -> None:
        for name in ("dimension", "temperature", "head_rate"):
            require(getattr(self, name) > 0, name, getattr(self, name), "above 0")
        for name in ("context", *_WEIGHTS):
            require(getattr(self, name) >= 0, name, getattr(self, name), "0 or more")
        mentions, negatives = self.mentions_per_step, self.negative_prototypes
        require(mentions >= 2, "mentions_per_step", mentions, "2 or more")
        require(negatives in _NEGATIVE_PROTOTYPES, "negative_prototypes", negatives, "1, 2 or n+1")
        require(self.fusion in FUSIONS, "fusion", self.fusion, f"one of {', '.join(FUSIONS)}")
        require(0 <= self.dropout < 1, "dropout", self.dropout, "from 0 to under 1")
        learns_labels = bool(self.cross_entropy or (self.beta and self.prototype_contrast))
        wanted = "above 0 while the prototype contrast is off"
        require(learns_labels, "cross_entropy", self.cross_entropy, wanted)

    def count_negative_prototypes(self, labels: int) -> int:
        return labels + 1 if isinstance(self.negative_prototypes, str) else self.negative_prototypes


@dataclass(frozen=True, kw_only=True)
class VerifierBlueprint:
    """With the settings, all that it takes to build the verifier again, with no checkpoint."""

    labels: list[str]
    shape: EncoderShape
    vocabulary: Vocabulary | WordPieces

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "VerifierBlueprint":
        return cls(
            labels=saved["labels"],
            shape=EncoderShape(**saved["shape"]),
            vocabulary=vocabulary_from_json(saved["vocabulary"]),
        )

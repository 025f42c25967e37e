"""All that it takes to build a network again and to feed it, with no pretrained encoder at hand."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ..graph.characters import GraphLabels
from .settings import HeadSettings, PointerSettings
from .vocabulary import Vocabulary, vocabulary_from_json

# The mentions of each label between which the best offset was seen to fall.
_FEW, _MANY = 10, 150


@dataclass(frozen=True)
class EncoderShape:
    vocabulary_size: int
    width: int
    inner_width: int
    heads: int
    layers: int
    max_positions: int
    activation: str
    norm_eps: float


@dataclass(frozen=True, kw_only=True)
class Blueprint:
    """`settings` come from the config. The rest comes from training, and is saved.

    A network that listens to another component has no `shape` or `vocabulary`.
    """

    settings: Any
    labels: list[str]
    shape: EncoderShape | None = None
    vocabulary: Vocabulary | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "settings"}

    @classmethod
    def from_json(cls, saved: dict[str, Any], settings: Any) -> Self:
        kinds: dict[str, Any] = {
            "shape": EncoderShape,
            "vocabulary": vocabulary_from_json,
            "graph_labels": GraphLabels,
        }
        parts = {name: kind(**saved[name]) for name, kind in kinds.items() if saved.get(name)}
        return cls(settings=settings, **(saved | parts))


@dataclass(frozen=True, kw_only=True)
class PointerBlueprint(Blueprint):
    settings: HeadSettings
    encoder_width: int
    graph_labels: GraphLabels | None = None
    #: The words of the first labels. One that was added after training has none, and no prompt.
    word_ids: list[list[int]] = field(default_factory=list)
    #: Whether an entity must begin and end with a word, and not at any position.
    whole_words: bool = False
    #: Whether no training entity ran past a full stop, so that windows can end at one.
    cuts_at_stops: bool = False
    #: Whether a window is read after its section, key and headings.
    reads_leads: bool = False
    habits: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        window, prompts = self.settings.window + 2, sum(self.prompt_lengths)
        if self.shape and prompts + window > self.shape.max_positions:
            raise MpbcnerError(
                "model:too_many_positions",
                most=self.shape.max_positions,
                window=window,
                labels=len(self.labels),
                prompts=prompts,
            )

    @property
    def prompt_lengths(self) -> list[int]:
        """The encoder positions that each label's prompt takes."""
        if not isinstance(self.settings, PointerSettings) or self.settings.prompts == "none":
            return []
        kind = self.settings.prompts
        return [{"full": len(ids) + 2, "slot": 2}.get(kind, len(ids)) for ids in self.word_ids]

    @property
    def carried_prompts(self) -> int:
        """The rows of prompts that each window carries. With 0, one copy serves a whole batch."""
        is_carried = isinstance(self.settings, PointerSettings) and self.settings.prompts_read_text
        return sum(self.prompt_lengths) * is_carried


def choose_offset(sample: Iterable[Record], *, at_ten: float, slope: float) -> float:
    """With few examples a model under-predicts. With many, the weighted loss over-predicts."""
    distinct = {(record.text, entity.key) for record in sample for entity in record.entities}
    per_label = len(distinct) / max(1, len({label for _, (_, _, label) in distinct}))
    return at_ten - slope * math.log10(min(max(per_label, _FEW), _MANY) / _FEW)


def offsets_by_label(
    sample: Iterable[Record], labels: Iterable[str], *, at_ten: float, slope: float
) -> list[float]:
    """After a start, a rare label's scores fall below a common one's, down to two mentions."""
    distinct = {(record.text, entity.key) for record in sample for entity in record.entities}
    counts = Counter(label for _, (_, _, label) in distinct)
    return [at_ten - slope * math.log10(min(max(counts[one], 2), _MANY) / _FEW) for one in labels]

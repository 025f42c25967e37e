"""What all steps share."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

from ...core.entities import Record
from ...register.values.figures import Figures
from ..storage import Stored


class Findings(NamedTuple):
    """A text on its way through a pipeline. The record holds what has been found so far."""

    record: Record
    figures: Figures

    @classmethod
    def of(cls, given: Record) -> Self:
        return cls(Record(given.text, blocks=given.blocks), Figures(given.text, given.blocks))


class Step(Stored):
    """Each of its settings is an attribute."""

    factory: ClassVar[str]
    defaults: ClassVar[dict[str, Any]]
    spans_key: str

    def __init__(self, name: str, **settings: Any) -> None:
        self.name = name
        vars(self).update(self.defaults | settings)
        self._check_settings()

    def apply(self, batch: Sequence[Findings]) -> None:
        """Change their records."""
        raise NotImplementedError

    def _check_settings(self) -> None:
        """Refuse a value that is out of range."""

"""What the learner asks of models. `workflow/labelling/` answers with spaCy's pipelines."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ...core.entities import Record
from ..store.guesses import Disputes, Guess
from ..store.types import Type


class Model(NamedTuple):
    #: Only its maker looks into it.
    nlp: Any
    #: The labels that it answers for, with their types' ids, since a type may be renamed.
    ids: dict[str, int]


#: Takes the examples, the fold and the number of folds.
TrainFold = Callable[[list[Record], int, int], Model]


class ModelMaker(Protocol):
    def use_cores(self, *, spare: int) -> None: ...

    def from_names(self, types: Sequence[Type], preset: str) -> Model: ...

    def from_examples(
        self,
        types: Sequence[Type],
        records: Sequence[Record],
        preset: str,
        each_step: Callable[[float], None],
    ) -> Model:
        """`each_step` gets the share that is done, and may raise to stop the run."""

    def save(self, model: Model, path: Path) -> None: ...

    def load(self, path: Path, types: Sequence[Type]) -> Model: ...

    def guess(self, models: Sequence[Model], texts: Sequence[str]) -> list[list[Guess]]: ...

    def pick(
        self, model: Model, draw: Callable[[int], list[Record]], count: int, examples: list[Record]
    ) -> list[Record]:
        """The texts that are most worth labelling. `draw` gives as many as it asks to see."""

    def judge(
        self, types: Sequence[Type], records: Mapping[int, Record], train: TrainFold
    ) -> tuple[dict[str, Any], Disputes]:
        """Score each confirmed passage by a model that has not seen it."""

"""Fill in the rows of a user's table."""

import json
from collections.abc import Sequence
from typing import Any, ClassVar

from ...core.entities import CERTAIN, DEFAULT_SPANS_KEY, in_reading_order
from ...core.errors import MpbcnerError
from ...register.marking.rule_set import RuleSet
from ...register.rows.filler import RowFiller
from ...register.rows.judging import judge
from ...register.rows.user_table import UserTable
from .. import storage
from .rule_step import RuleStep
from .step import Findings, Step

_FILE = "rows.json"


class RowStep(Step):
    """The model's faint spans are its candidates, and the filled cells take their place."""

    factory = "mpbcner_rows"
    defaults: ClassVar[dict[str, Any]] = {"spans_key": DEFAULT_SPANS_KEY}

    def __init__(self, name: str, nlp: Any, **settings: Any) -> None:
        """`nlp` is the pipeline that it stands in."""
        super().__init__(name, **settings)
        self._nlp = nlp
        self._filler: RowFiller | None = None

    @property
    def filler(self) -> RowFiller:
        if self._filler is None:
            raise MpbcnerError("rows:not_learned", name=self.name)
        return self._filler

    @property
    def table(self) -> UserTable:
        """Without the user's rows."""
        return self.filler.table

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._filler.columns) if self._filler else ()

    def use(self, filler: RowFiller) -> None:
        self._filler = filler

    def apply(self, batch: Sequence[Findings]) -> None:
        """`extra` gains the rows."""
        # The rules' step comes last, but its rules also bear on what is chosen.
        rules = [step.rules for _, step in self._nlp.pipeline if isinstance(step, RuleStep)]
        for record, figures in batch:
            offers = self.filler.offers(figures, record.entities, rules[-1] if rules else RuleSet())
            filled = judge(self.filler, offers)
            cells = (one.mention.entity for row in filled.rows for one in row.values())
            others = (one for one in record.entities if one.score in (None, CERTAIN))
            kept = {one.key: one._replace(score=CERTAIN) for one in others}
            kept |= {one.key: one for one in cells}
            record.entities = in_reading_order(kept.values())
            record.extra |= filled.to_json(record.text)

    def _to_files(self) -> storage.Files:
        """Laid out for reading, so that a user can see which words it holds."""
        return {_FILE: json.dumps(self.filler.to_json(), ensure_ascii=False, indent=1).encode()}

    def _from_files(self, files: storage.Files) -> None:
        self.use(RowFiller.from_json(json.loads(files[_FILE])))

"""Apply rules, tie short names to full ones, and mark tables' figures."""

import json
from collections.abc import Sequence
from typing import Any, ClassVar

from ...core.entities import CERTAIN, DEFAULT_SPANS_KEY
from ...model.engine.settings import FROM_0_TO_1, require
from ...register.marking.rule_set import RuleSet
from ...register.marking.steps import find_mentions
from ...register.mentions import MODEL
from .. import storage
from .step import Findings, Step

_FILE = "rules.json"


class RuleStep(Step):
    factory = "mpbcner_rules"
    defaults: ClassVar[dict[str, Any]] = {
        "spans_key": DEFAULT_SPANS_KEY,
        "repeats": False,
        "confidence": 0.7,
        "nested": True,
        "set_ents": False,
        "cell_labels": [],
    }
    repeats: bool
    confidence: float
    nested: bool
    set_ents: bool
    cell_labels: list[str]

    def __init__(self, name: str, **settings: Any) -> None:
        super().__init__(name, **settings)
        self.rules = RuleSet()

    @property
    def labels(self) -> tuple[str, ...]:
        return self.rules.labels

    def use(self, rules: RuleSet) -> None:
        self.rules = rules

    def apply(self, batch: Sequence[Findings]) -> None:
        """`details` gains a source that is not the model, and a name that is not the text."""
        for record, figures in batch:
            mentions = find_mentions(
                figures,
                record.entities,
                rules=self.rules,
                confidence=self.confidence if self.repeats else None,
                nested=self.nested,
                cell_labels=self.cell_labels,
            )
            entities = (one.entity for one in mentions)
            record.entities = [
                e._replace(score=CERTAIN) if e.score is None else e for e in entities
            ]
            for mention in mentions:
                own = record.details.setdefault(mention.entity.key, {})
                if mention.source != MODEL:
                    own["source"] = mention.source
                if mention.name != mention.text_in(record.text):
                    own["name"] = mention.name

    def _check_settings(self) -> None:
        require(self, "confidence", FROM_0_TO_1)

    def _to_files(self) -> storage.Files:
        return {_FILE: json.dumps(self.rules.to_json()).encode()}

    def _from_files(self, files: storage.Files) -> None:
        self.use(RuleSet.from_json(json.loads(files[_FILE])))

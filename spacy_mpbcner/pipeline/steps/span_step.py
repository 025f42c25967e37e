"""What the two steps with a network share: their settings, labels, overlap rules and files."""

import json
from collections.abc import Iterable
from typing import Any, ClassVar

from ...core.entities import DEFAULT_SPANS_KEY, Entity, in_reading_order
from ...core.overlaps import WRITABLE, resolve_overlaps
from ...model.engine.settings import FROM_0_TO_1, one_of, require
from .. import storage
from .step import Step

_LEARNED_FILE = "component.json"
_OVERLAPS = ("auto", "nested", "flat", "any")


class SpanStep(Step):
    defaults: ClassVar[dict[str, Any]] = {
        "spans_key": DEFAULT_SPANS_KEY,
        "threshold": 0.5,
        "overlaps": "auto",
        "set_ents": False,
    }
    threshold: float
    overlaps: str
    set_ents: bool

    def __init__(self, name: str, holder: Any, **settings: Any) -> None:
        super().__init__(name, **settings)
        self.holder = holder
        self._label_words: dict[str, str] = {}
        self._overlaps_seen: set[str] = set()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._label_words)

    @property
    def nests(self) -> bool:
        """Whether it may mark an entity inside another."""
        return len(self._resolve([Entity(0, 2, "outer"), Entity(0, 1, "inner")])) == 2

    def finish_training(self) -> None:
        """Merge the adapters, and free the optimizer's state and the caches."""
        self.holder.finish_training()

    def _learned(self) -> dict[str, Any]:
        """What the component saves beside its network, as JSON."""
        return {"label_words": self._label_words, "overlaps": sorted(self._overlaps_seen)}

    def _to_files(self) -> dict[str, bytes]:
        return {_LEARNED_FILE: json.dumps(self._learned()).encode(), **self.holder.to_files()}

    def _from_files(self, files: storage.Files) -> dict[str, Any]:
        """Return what `_learned` gave."""
        self.finish_training()
        self.holder.from_files(files)
        learned: dict[str, Any] = json.loads(files[_LEARNED_FILE])
        self._overlaps_seen = set(learned["overlaps"])
        self._set_labels(learned["label_words"])
        return learned

    def _set_labels(self, label_words: dict[str, str]) -> None:
        self._label_words = dict(sorted(label_words.items()))

    def _resolve(self, candidates: Iterable[Entity]) -> list[Entity]:
        if self.overlaps == "any":
            return in_reading_order(candidates)
        allowed = {"auto": self._overlaps_seen, "nested": WRITABLE, "flat": ()}[self.overlaps]
        return resolve_overlaps(candidates, allowed)

    def _check_settings(self) -> None:
        require(self, "threshold", FROM_0_TO_1)
        require(self, "overlaps", one_of(_OVERLAPS))

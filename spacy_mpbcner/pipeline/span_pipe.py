"""What the two components share: their settings, labels, overlap rules, scores and files."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, ClassVar

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer

from ..core.entities import DEFAULT_SPANS_KEY, Entity, Record, in_reading_order
from ..core.errors import MpbcnerError, require_torch
from ..core.labels import default_words, read_label_words
from ..core.overlaps import WRITABLE, overlap_kinds, resolve_overlaps
from ..corpus.doc_blocks import given_blocks
from ..corpus.docs import example_record, size_of
from ..model.engine.settings import FROM_0_TO_1, one_of, require
from . import storage
from .bridge import Bridge
from .scorer import score_examples

DEFAULTS = {"spans_key": DEFAULT_SPANS_KEY, "threshold": 0.5, "overlaps": "auto", "set_ents": False}
_LEARNED_FILE = "component.json"
_OVERLAPS = ("auto", "nested", "flat", "any")


class SpanPipe(storage.Stored, TrainablePipe):
    """The settings stay out of `self.cfg`, whose saved values would beat `spacy.load(config=)`."""

    bridge_type: ClassVar[type[Bridge]]

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        spans_key: str,
        threshold: float,
        overlaps: str,
        set_ents: bool,
    ) -> None:
        super().__init__(nlp.vocab, model, name)
        if not (model.shims and isinstance(model.shims[0], self.bridge_type)):
            raise MpbcnerError("pipeline:wrong_architecture", name=name)
        self.spans_key, self.threshold = spans_key, threshold
        self.overlaps, self.set_ents = overlaps, set_ents
        self._check_settings()
        self._label_words: dict[str, str] = {}
        self._overlaps_seen: set[str] = set()
        #: The characters or words of the training sample, from which a run's length is planned.
        self.sample_size = 0

    @property
    def bridge(self) -> Any:
        return self.model.shims[0]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._label_words)

    @property
    def nests(self) -> bool:
        """Whether it may mark an entity inside another."""
        return len(self._resolve([Entity(0, 2, "outer"), Entity(0, 1, "inner")])) == 2

    def add_label(self, label: str) -> int:
        """A trained network grows at its next update, and until then predicts as it did."""
        if label in self.labels:
            return 0
        self._set_labels(self._label_words | read_label_words([label]))
        return 1

    def resume(self, examples: Iterable[Example]) -> None:
        """Get ready to go on training with this sample, whose labels may be new."""
        records = self._take_sample(list(examples))
        for label in _labels_in(records):
            self.add_label(label)
        self._grow(records)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses, examples = {} if losses is None else losses, list(examples)
        gold = self._read_gold(examples)
        self._grow(gold)
        losses[self.name] = losses.get(self.name, 0.0) + self._learn(examples, gold, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_training(self) -> None:
        """Merge the adapters, and free the optimizer's state and the caches."""
        self.bridge.finish_training()

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_examples(examples, self.spans_key)

    def _learn(self, examples: list[Example], gold: list[Record], drop: float) -> float:
        """Add to the gradients, and return the loss."""
        raise NotImplementedError

    def _grow(self, gold: list[Record]) -> None:
        if added := [one for one in self.labels if one not in self.bridge.blueprint.labels]:
            self.bridge.grow(added, **self._learn_about(added, gold))

    def _learn_about(self, added: list[str], gold: list[Record]) -> dict[str, Any]:
        """What else changes in the blueprint with these labels."""
        return {}

    def _learned(self) -> dict[str, Any]:
        """What the component saves beside its network, as JSON."""
        return {"label_words": self._label_words, "overlaps": sorted(self._overlaps_seen)}

    def _to_files(self) -> dict[str, bytes]:
        return {_LEARNED_FILE: json.dumps(self._learned()).encode(), **self.bridge.to_files()}

    def _from_files(self, files: storage.Files) -> dict[str, Any]:
        """Return what `_learned` gave."""
        self.finish_training()
        self.bridge.from_files(files)
        learned: dict[str, Any] = json.loads(files[_LEARNED_FILE])
        self._overlaps_seen = set(learned["overlaps"])
        self._set_labels(learned["label_words"])
        return learned

    def _start(
        self, get_examples: Callable[[], Iterable[Example]], labels: object
    ) -> tuple[list[Example], list[Record]]:
        """Forget all but the labels, and take those given and those of the examples."""
        require_torch("pipeline:training")
        self.finish_training()
        self._overlaps_seen, examples = set(), list(get_examples())
        records = self._take_sample(examples)
        self._set_labels(_labels_in(records) | self._label_words | read_label_words(labels or {}))
        if not self.labels:
            raise MpbcnerError("pipeline:no_entities", key=self.spans_key)
        return examples, records

    def _take_sample(self, examples: list[Example]) -> list[Record]:
        records = self._read_gold(examples)
        self.sample_size = sum(size_of(example.predicted) for example in examples)
        return records

    def _read_gold(self, examples: list[Example]) -> list[Record]:
        validate_examples(examples, self.name)
        records = [
            replace(example_record(one, self.spans_key), blocks=given_blocks(one.predicted))
            for one in examples
        ]
        for record in records:
            self._overlaps_seen |= overlap_kinds(record.entities) & WRITABLE
        return records

    def _set_labels(self, label_words: dict[str, str]) -> None:
        self._label_words = {
            label: words or default_words(label, self.vocab.lang)
            for label, words in sorted(label_words.items())
        }
        # nlp.pipe's child processes send back only the hashes of spans' labels.
        for label in self.labels:
            self.vocab.strings.add(label)

    def _resolve(self, candidates: Iterable[Entity]) -> list[Entity]:
        if self.overlaps == "any":
            return in_reading_order(candidates)
        allowed = {"auto": self._overlaps_seen, "nested": WRITABLE, "flat": ()}[self.overlaps]
        return resolve_overlaps(candidates, allowed)

    def _check_settings(self) -> None:
        require(self, "threshold", FROM_0_TO_1)
        require(self, "overlaps", one_of(_OVERLAPS))


def _labels_in(records: Iterable[Record]) -> dict[str, str]:
    return read_label_words([entity.label for record in records for entity in record.entities])

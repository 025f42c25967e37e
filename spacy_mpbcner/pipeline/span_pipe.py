"""What the two components share: their settings, overlap rules, scores and files."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..core.entities import Entity, Record, in_reading_order
from ..core.errors import MpbcnerError
from ..core.overlaps import WRITABLE, overlap_kinds, resolve_overlaps
from ..corpus.docs import example_record, size_of
from . import storage
from .base_shim import BaseShim
from .scorer import score_examples

_LEARNED = "component.json"
_OVERLAPS = ("auto", "nested", "flat", "any")


class SpanPipe(TrainablePipe):
    """The settings stay out of `self.cfg`, whose saved values would beat `spacy.load(config=)`."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        spans_key: str,
        threshold: float,
        overlaps: str,
        set_ents: bool,
    ) -> None:
        super().__init__(vocab, model, name)
        self.spans_key, self.threshold = spans_key, threshold
        self.overlaps, self.set_ents = overlaps, set_ents
        self._check_settings()
        self._overlaps_seen: set[str] = set()
        #: The characters or words that `initialize` saw, from which a run's length is planned.
        self.sample_size = 0

    @property
    def shim(self) -> BaseShim:
        raise NotImplementedError

    @property
    def labels(self) -> tuple[str, ...]:
        raise NotImplementedError

    def add_label(self, label: str) -> int:
        if label in self.labels:
            return 0
        if self.shim.is_built:
            raise MpbcnerError(f"Cannot add {label!r} after initialize. Train a new model with it.")
        self._add_label(label)
        return 1

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        gold = [example_record(example, self.spans_key) for example in examples]
        self._note_overlaps(gold)
        losses[self.name] = losses.get(self.name, 0.0) + self._learn(examples, gold, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_examples(examples, self.spans_key)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return storage.pack(self._to_files())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._from_files(storage.unpack(bytes_data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.write_folder(self._to_files(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._from_files(storage.read_folder(Path(path)))
        return self

    def _add_label(self, label: str) -> None:
        raise NotImplementedError

    def _learn(self, examples: list[Example], gold: list[Record], drop: float) -> float:
        """Add to the gradients, and return the loss."""
        raise NotImplementedError

    def _learned(self) -> dict[str, Any]:
        """What the component saves beside its network, as JSON."""
        return {"overlaps": sorted(self._overlaps_seen)}

    def _restore(self, learned: dict[str, Any]) -> None:
        self._overlaps_seen = set(learned["overlaps"])

    def _to_files(self) -> storage.Files:
        return {_LEARNED: json.dumps(self._learned()).encode(), **self.shim.to_files()}

    def _from_files(self, files: storage.Files) -> None:
        self.shim.from_files(files)
        self._restore(json.loads(files[_LEARNED]))
        self._intern_labels()

    def _take_sample(
        self, get_examples: Callable[[], Iterable[Example]]
    ) -> tuple[list[Example], list[Record]]:
        examples = list(get_examples())
        validate_examples(examples, f"{type(self).__name__}.initialize")
        records = [example_record(example, self.spans_key) for example in examples]
        self._overlaps_seen = set()
        self._note_overlaps(records)
        self.sample_size = sum(size_of(example.predicted) for example in examples)
        return examples, records

    def _no_entities(self) -> MpbcnerError:
        return MpbcnerError(
            f"The training examples hold no entity in doc.spans[{self.spans_key!r}] or "
            "doc.ents. Check the file, and the component's spans_key."
        )

    def _resolve(self, candidates: Iterable[Entity]) -> list[Entity]:
        if self.overlaps == "any":
            return in_reading_order(candidates)
        allowed = {"auto": self._overlaps_seen, "nested": WRITABLE, "flat": ()}[self.overlaps]
        return resolve_overlaps(candidates, allowed)

    def _intern_labels(self) -> None:
        # nlp.pipe's child processes send back only the hashes of spans' labels.
        for label in self.labels:
            self.vocab.strings.add(label)

    def _note_overlaps(self, gold: Iterable[Record]) -> None:
        for record in gold:
            self._overlaps_seen |= overlap_kinds(record.entities) & WRITABLE

    def _check_settings(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise MpbcnerError(f"The threshold must be from 0 to 1, but is {self.threshold}.")
        if self.overlaps not in _OVERLAPS:
            raise MpbcnerError(
                f"overlaps must be one of {', '.join(_OVERLAPS)}, but is {self.overlaps!r}."
            )

"""What the two components that train share: labels that grow, gold and scores."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer

from ..core.entities import Record
from ..core.errors import MpbcnerError, require_torch
from ..core.labels import default_words, read_label_words
from ..core.overlaps import WRITABLE, overlap_kinds
from ..corpus.doc_blocks import given_blocks
from ..corpus.docs import example_record, size_of
from .bridge import holder_of
from .scorer import score_examples
from .steps.span_step import SpanStep


class SpanPipe(SpanStep, TrainablePipe):
    """The settings stay out of `self.cfg`, whose saved values would beat `spacy.load(config=)`."""

    def __init__(self, nlp: Language, name: str, model: Model, **settings: Any) -> None:
        TrainablePipe.__init__(self, nlp.vocab, model, name)
        if (holder := holder_of(model)) is None or holder.factory != self.factory:
            raise MpbcnerError("pipeline:wrong_architecture", name=name)
        super().__init__(name, holder, **settings)
        #: The characters or words of the training sample, from which a run's length is planned.
        self.sample_size = 0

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

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_examples(examples, self.spans_key)

    def _learn(self, examples: list[Example], gold: list[Record], drop: float) -> float:
        """Add to the gradients, and return the loss."""
        raise NotImplementedError

    def _grow(self, gold: list[Record]) -> None:
        if added := [one for one in self.labels if one not in self.holder.blueprint.labels]:
            self.holder.grow(added, **self._learn_about(added, gold))

    def _learn_about(self, added: list[str], gold: list[Record]) -> dict[str, Any]:
        """What else changes in the blueprint with these labels."""
        return {}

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
        lang = self.vocab.lang
        super()._set_labels(
            {one: own or default_words(one, lang) for one, own in label_words.items()}
        )
        # nlp.pipe's child processes send back only the hashes of spans' labels.
        for label in self.labels:
            self.vocab.strings.add(label)


def _labels_in(records: Iterable[Record]) -> dict[str, str]:
    return read_label_words([entity.label for record in records for entity in record.entities])

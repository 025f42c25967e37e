"""Find a text's entities with the pointer network."""

from collections.abc import Sequence
from typing import Any

from ...core.messages import Message
from ...core.positions import Positions
from ...model.engine.blueprint import PointerBlueprint
from ...model.engine.decoding import find_entities
from ...model.engine.preparing import Text, prepare
from ...model.engine.settings import HeadSettings, PointerSettings
from ...model.graph.characters import Ints
from ...model.graph.embedded import tag_words
from ...model.graph.parser import Parser, Word
from .holder import Holder
from .span_step import SpanStep
from .step import Findings


class PointerHolder(Holder[PointerBlueprint]):
    factory = "mpbcner"
    blueprint_type = PointerBlueprint

    def __init__(self, settings: HeadSettings, parser: Parser | None) -> None:
        super().__init__(settings)
        self.parser = parser

    def _torch_types(self) -> tuple[Any, Any]:
        from ...model.network.pointer.model import PointerNetwork
        from ...model.network.pointer.trainer import PointerTrainer

        return PointerNetwork, PointerTrainer

    def _check(self, blueprint: PointerBlueprint) -> None:
        if (self.parser is None) != (blueprint.graph_labels is None):
            raise self._mismatch(Message("pipeline:graph_differs"))
        if isinstance(self.settings, PointerSettings) == (blueprint.shape is None):
            raise self._mismatch(Message("pipeline:encoder_differs"))


class PointerStep(SpanStep):
    factory = PointerHolder.factory

    def apply(self, batch: Sequence[Findings]) -> None:
        """With Chinese words or none. Another parser, or a listener, needs the component's Docs."""
        holder = self.holder
        texts = [
            self._prepared(one, tag_words(one.record.text) if holder.parser else [])
            for one in batch
        ]
        found = find_entities(holder.blueprint, holder.backend, texts, self.threshold)
        for findings, candidates in zip(batch, found, strict=True):
            findings.record.entities = self._resolve(candidates)

    def _prepared(
        self,
        findings: Findings,
        words: Sequence[Word],
        upstream: tuple[Positions, Ints] | None = None,
    ) -> Text:
        return prepare(
            self.holder.blueprint,
            findings.record,
            words,
            upstream,
            lambda _: findings.figures.blocks,
        )

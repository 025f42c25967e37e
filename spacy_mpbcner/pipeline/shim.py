"""The bridge from Thinc to the pointer's network."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.tokens import Doc
from torch import Tensor

from ..core.entities import Entity, Record
from ..core.errors import MpbcnerError
from ..core.languages import reads_by_character
from ..core.partial import complete_labels
from ..core.passages import full_stops
from ..core.positions import Positions, find_positions
from ..graph.characters import GraphLabels, Ints
from ..graph.source import GraphSource
from ..network.batch import Text
from ..network.calibration import choose_offset
from ..network.finder import Finder
from ..network.inference import find_spans
from ..network.model import Network
from ..network.onnx.exported import ExportedFinder
from ..network.settings import Blueprint, EncoderSettings, HeadSettings
from ..network.texts import place_text
from ..network.trainer import Trainer
from . import storage
from .base_shim import BaseShim, open_checkpoint
from .parses import Parses

_GRAPH_PREFIX = "graph-"


class NetworkShim(BaseShim):
    """`upstream` arguments hold a listened-to component's vectors, (all the tokens, width)."""

    factory = "mpbcner"
    _trainer: Trainer | None

    def __init__(
        self, head: HeadSettings, encoder: EncoderSettings | None, graph: GraphSource | None
    ) -> None:
        self.head_settings, self.encoder_settings, self.graph = head, encoder, graph
        super().__init__()

    @property
    def finder(self) -> Finder:
        self._require_built()
        finder: Finder = self._model
        return finder

    @property
    def network(self) -> Network:
        self._require_torch()
        network: Network = self._model
        return network

    def build(
        self,
        docs: Sequence[Doc],
        sample: Sequence[Record],
        label_words: dict[str, str],
        upstream_width: int,
        lang: str,
    ) -> None:
        """Make a new network for these training docs, and their entities."""
        self.forget_training()
        graph_labels = None
        if self.graph is not None:
            self.graph.initialize()
            graph_labels = GraphLabels.collect(self._parses.words(docs, training=True))
        blueprint = Blueprint(
            labels=list(label_words),
            encoder_width=upstream_width,
            graph_labels=graph_labels,
            whole_words=not reads_by_character(lang),
            cuts_at_stops=all(full_stops(r.text) == full_stops(r.text, r.entities) for r in sample),
        )
        if self.encoder_settings is None:
            network = Network(blueprint, self.head_settings, None)
        else:
            checkpoint = open_checkpoint(self.encoder_settings, lang)
            blueprint = replace(
                blueprint,
                encoder_width=checkpoint.shape.width,
                shape=checkpoint.shape,
                vocabulary=checkpoint.vocabulary,
                word_ids=[checkpoint.word_ids(words) for words in label_words.values()],
            )
            network = Network(blueprint, self.head_settings, self.encoder_settings)
            assert network.encoder is not None
            network.encoder.start_from(checkpoint.weights())
        head = self.head_settings
        offset = choose_offset(sample, at_ten=head.calibration, slope=head.calibration_slope)
        network.calibration.fill_(offset)
        self._adopt(network)

    def read(self, docs: Sequence[Doc]) -> Iterator[tuple[Positions, Ints]]:
        """Each doc's positions, with the encoder's ids or else rows of the upstream vectors."""
        blueprint, first_token = self.finder.blueprint, 0
        for doc in docs:
            if blueprint.vocabulary is not None:
                yield blueprint.vocabulary.read(doc.text)
                continue
            positions = _token_positions(doc) if blueprint.whole_words else find_positions(doc.text)
            tokens = np.searchsorted([token.idx for token in doc], positions.starts, "right") - 1
            yield positions, tokens + first_token
            first_token += len(doc)

    def find(
        self, docs: Sequence[Doc], threshold: float, upstream: Tensor | None
    ) -> list[list[Entity]]:
        texts, all_positions = self._place(docs, None)
        found = find_spans(self.finder, texts, threshold=threshold, upstream=upstream)
        labels = self.finder.blueprint.labels
        return [
            [Entity(starts[first], ends[last], labels[n], score) for first, last, n, score in spans]
            for spans, (starts, ends) in zip(found, all_positions, strict=True)
        ]

    def learn(self, docs: Sequence[Doc], gold: Sequence[Record], upstream: Tensor | None) -> float:
        """Add to the gradients, `upstream`'s too, and return the loss."""
        texts, _ = self._place(docs, gold)
        if self._trainer is None:
            self._trainer = Trainer(self.network, self.encoder_settings)
        return self._trainer.learn(texts, upstream)

    def forget_training(self) -> None:
        super().forget_training()
        self._parses = Parses(self.graph)

    def to_files(self) -> storage.Files:
        graph_files = self.graph.to_files() if self.graph and self.is_built else {}
        return {**super().to_files(), **{_GRAPH_PREFIX + n: one for n, one in graph_files.items()}}

    def from_files(self, files: storage.Files) -> None:
        super().from_files(files)
        if self.graph is not None and self.is_built:
            own = [name for name in files if name.startswith(_GRAPH_PREFIX)]
            self.graph.from_files({name.removeprefix(_GRAPH_PREFIX): files[name] for name in own})

    def _rebuild(self, blueprint: dict[str, Any], graph: bytes | None) -> Finder:
        saved = Blueprint.from_json(blueprint)
        if (self.graph is None) != (saved.graph_labels is None):
            raise self._mismatch("the graph is switched on in only one of them")
        if (self.encoder_settings is None) != (saved.shape is None):
            raise self._mismatch("only one of them has its own encoder")
        if graph is not None and self.encoder_settings is not None:
            return ExportedFinder(saved, self.head_settings, self.encoder_settings, graph)
        return Network(saved, self.head_settings, self.encoder_settings)

    def _trace(self, int8: bool) -> bytes:
        if self.encoder_settings is None:
            raise MpbcnerError(
                "A listener cannot be exported, since its encoder belongs to another component. "
                "Train with --preset default."
            )
        from ..network.onnx.tracing import trace_finder

        return trace_finder(self.network, int8=int8)

    def _place(
        self, docs: Sequence[Doc], gold: Sequence[Record] | None
    ) -> tuple[list[Text], list[Positions]]:
        network = self.finder
        parses = self._parses.words(docs, training=gold is not None)
        texts, all_positions = [], []
        records = gold or [Record(doc.text) for doc in docs]
        parts = zip(self.read(docs), parses, records, strict=True)
        for (positions, ids), words, record in parts:
            known = record.entities, complete_labels(record.extra)
            texts.append(place_text(network, record.text, positions, ids, words, *known))
            all_positions.append(positions)
        return texts, all_positions


def _token_positions(doc: Doc) -> Positions:
    tokens = [token for token in doc if not token.is_space]
    return Positions([token.idx for token in tokens], [token.idx + len(token) for token in tokens])

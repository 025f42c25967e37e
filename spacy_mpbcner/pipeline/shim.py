"""The bridge from Thinc to the torch network."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import safetensors.torch
import torch
from spacy.tokens import Doc
from thinc.api import Optimizer, PyTorchShim
from thinc.util import get_torch_default_device
from torch import Tensor

from ..core.entities import Entity, Record
from ..core.errors import MpbcnerError
from ..core.positions import Positions, find_positions
from ..graph.characters import GraphLabels
from ..graph.source import GraphSource
from ..network.batch import Text
from ..network.calibration import choose_offset
from ..network.checkpoint import Checkpoint
from ..network.dense import merged_state
from ..network.inference import find_spans
from ..network.model import Network
from ..network.settings import Blueprint, EncoderSettings, HeadSettings
from ..network.texts import place_text
from ..network.trainer import Trainer, end_tuning
from . import storage
from .parses import Parses

_BLUEPRINT, _WEIGHTS, _GRAPH_PREFIX = "network.json", "weights.safetensors", "graph-"

if hasattr(os, "register_at_fork"):
    # A forked child inherits torch's thread pool without its threads, and would wait for ever.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class NetworkShim(PyTorchShim):
    """Builds the network only to train or to load, so that making a pipeline fetches nothing.

    `upstream` arguments hold a listened-to component's vectors, (all the docs' tokens, width).
    """

    _trainer: Trainer | None

    def __init__(
        self, head: HeadSettings, encoder: EncoderSettings | None, graph: GraphSource | None
    ) -> None:
        super().__init__(None)
        self.head_settings, self.encoder_settings, self.graph = head, encoder, graph
        self.forget_training()

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def network(self) -> Network:
        if not self.is_built:
            raise MpbcnerError(
                "The mpbcner component has no weights yet. Train it with `mpbcner train`, "
                "`spacy train` or spacy_mpbcner.fit, or call nlp.initialize with examples."
            )
        network: Network = self._model
        return network

    def build(self, docs: Sequence[Doc], label_words: dict[str, str], upstream_width: int) -> None:
        """Make a new network for these training docs."""
        self.forget_training()
        graph_labels = None
        if self.graph is not None:
            self.graph.initialize()
            graph_labels = GraphLabels.collect(self._parses.words(docs, training=True))
        blueprint = Blueprint(
            labels=list(label_words), encoder_width=upstream_width, graph_labels=graph_labels
        )
        if self.encoder_settings is None:
            network = Network(blueprint, self.head_settings, None)
        else:
            checkpoint = Checkpoint(self.encoder_settings.name, depth=self.encoder_settings.depth)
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
        self._model = network.to(get_torch_default_device())

    def calibrate(self, sample: Sequence[Record]) -> None:
        head = self.head_settings
        offset = choose_offset(sample, at_ten=head.calibration, slope=head.calibration_slope)
        self.network.calibration.fill_(offset)

    def find(
        self, docs: Sequence[Doc], threshold: float, upstream: Tensor | None
    ) -> list[list[Entity]]:
        texts, all_positions = self._place(docs, None)
        found = find_spans(self.network, texts, threshold=threshold, upstream=upstream)
        labels = self.network.blueprint.labels
        return [
            [Entity(starts[first], ends[last], labels[n], score) for first, last, n, score in spans]
            for spans, (starts, ends) in zip(found, all_positions, strict=True)
        ]

    def learn(
        self, docs: Sequence[Doc], gold: Sequence[Sequence[Entity]], upstream: Tensor | None
    ) -> float:
        """Add to the gradients, `upstream`'s too, and return the loss."""
        texts, _ = self._place(docs, gold)
        if self._trainer is None:
            self._trainer = Trainer(self.network, self.encoder_settings)
        return self._trainer.learn(texts, upstream)

    def finish_update(self, optimizer: Optimizer) -> None:
        """Thinc's own step has one rate for all weights, so only its schedule is used."""
        if self._trainer is not None:
            self._trainer.step(optimizer.learn_rate)

    def forget_training(self) -> None:
        """Merge the adapters, and free the optimizer's state and the caches."""
        self._trainer = None
        self._parses = Parses(self.graph)
        if self.is_built:
            end_tuning(self.network)

    def to_files(self) -> storage.Files:
        if not self.is_built:
            return {}
        graph_files = self.graph.to_files() if self.graph else {}
        return {
            _BLUEPRINT: json.dumps(self.network.blueprint.to_json()).encode(),
            _WEIGHTS: safetensors.torch.save(merged_state(self.network)),
            **{_GRAPH_PREFIX + name: content for name, content in graph_files.items()},
        }

    def from_files(self, files: storage.Files) -> None:
        self._model = None
        self.forget_training()
        if _BLUEPRINT not in files:
            return
        blueprint = Blueprint.from_json(json.loads(files[_BLUEPRINT]))
        if (self.graph is None) != (blueprint.graph_labels is None):
            raise _mismatch("the graph is switched on in only one of them")
        if (self.encoder_settings is None) != (blueprint.shape is None):
            raise _mismatch("only one of them has its own encoder")
        network = Network(blueprint, self.head_settings, self.encoder_settings)
        try:
            network.load_state_dict(safetensors.torch.load(files[_WEIGHTS]), assign=True)
        except RuntimeError as error:
            raise _mismatch(str(error).splitlines()[1].strip()[:200]) from None
        if self.graph is not None:
            own = [name for name in files if name.startswith(_GRAPH_PREFIX)]
            self.graph.from_files({name.removeprefix(_GRAPH_PREFIX): files[name] for name in own})
        self._model = network.to(get_torch_default_device())

    def to_bytes(self) -> bytes:
        return storage.pack(self.to_files())

    def from_bytes(self, bytes_data: bytes) -> "NetworkShim":
        self.from_files(storage.unpack(bytes_data))
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_trainer": None}

    def _place(
        self, docs: Sequence[Doc], gold: Sequence[Sequence[Entity]] | None
    ) -> tuple[list[Text], list[Positions]]:
        network = self.network
        vocabulary = network.blueprint.vocabulary
        parses = self._parses.words(docs, training=gold is not None)
        texts, all_positions, first_token = [], [], 0
        for doc, words, entities in zip(docs, parses, gold or [()] * len(docs), strict=True):
            text = doc.text
            positions = find_positions(text)
            if vocabulary is not None:
                ids = vocabulary.encode(text, positions)
            else:
                token_starts = [token.idx for token in doc]
                ids = np.searchsorted(token_starts, positions.starts, "right") + first_token - 1
                first_token += len(doc)
            texts.append(place_text(network, ids, positions, words, entities))
            all_positions.append(positions)
        return texts, all_positions


def _mismatch(cause: str) -> MpbcnerError:
    return MpbcnerError(
        f"The saved weights do not fit the model in the config: {cause}. Load the pipeline with "
        "the [components.mpbcner.model] settings that it was trained with."
    )

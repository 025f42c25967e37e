"""The product's own network, with new labels in every lesson and their weights made from words."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from spacy_mpbcner.model.engine.blueprint import PointerBlueprint
from spacy_mpbcner.model.engine.settings import PointerSettings
from spacy_mpbcner.model.graph.characters import GraphLabels
from spacy_mpbcner.model.network.encoder.layer import Layer
from spacy_mpbcner.model.network.encoder.pretrained import Pretrained
from spacy_mpbcner.model.network.pointer.fusion import Encoded
from spacy_mpbcner.model.network.pointer.loss import pointer_loss
from spacy_mpbcner.model.network.pointer.model import PointerNetwork
from spacy_mpbcner.model.network.pointer.spans import Pointed
from spacy_mpbcner.model.network.pointer.start import BY_LABEL, LabelMaker, describe
from spacy_mpbcner.model.network.trainer import Trainer

from .choosing import choice_loss
from .lessons import Lesson
from .stacking import Stack, stack

SETTINGS = PointerSettings(rank=64, encoder_dropout=0.1, dropout=0.15)
_CHOICE_WEIGHT = 8.0
# rjieba's. The list is fixed, so that a run can go on with other data.
_WORD_CLASSES = (
    "a ad ag an b c d df e eng f g h i j k l m mq n ng nr nrfg nrt ns nt nz o p q r rg rr rz "
    "s t tg u ud ug uj ul uv uz v vd vg vn x y z zg "
)


class Student:
    def __init__(self, settings: PointerSettings, device: torch.device) -> None:
        self._pretrained = pretrained = Pretrained(settings, "zh")
        self._word_ids = cache(pretrained.word_ids)
        blueprint = PointerBlueprint(
            settings=settings,
            labels=[""],
            word_ids=[[0]],
            encoder_width=pretrained.shape.width,
            shape=pretrained.shape,
            vocabulary=pretrained.vocabulary,
            graph_labels=GraphLabels(_WORD_CLASSES.split(), []),
        )
        self._blueprint = replace(blueprint, word_ids=[])
        self.network = network = PointerNetwork(blueprint).to(device)
        network.encoder.start_from(pretrained.weights())
        network.encoder.prompts = None
        self._maker = LabelMaker(network).to(device)
        self._mixed_precision = Trainer(network).mixed_precision
        #: All that learns, by the names that the start's file has.
        self.weights: dict[str, Tensor] = {
            **{f"maker.{name}": one for name, one in self._maker.named_parameters()},
            **{
                f"network.{name}": one
                for name, one in network.named_parameters()
                if one.requires_grad and name not in BY_LABEL
            },
        }

    def take(self, weights: Mapping[str, Tensor]) -> None:
        """Go on from these weights. A layer that was frozen before has none yet."""
        for name, one in weights.items():
            self.weights[name].data.copy_(one)

    def stack(self, lessons: Sequence[Lesson]) -> Stack:
        """In NumPy, so that other processes can do it."""
        return stack(self._blueprint, self._word_ids, lessons)

    def point(self, batch: Stack) -> Pointed:
        """As `PointerNetwork` does, with each window's own labels."""
        fusion, pointer = self.network.fusion, self.network.pointer
        lessons, labels, _ = batch.slot_rows.shape
        with self._mixed_precision():
            states, spelling = self._read(batch)
        meaning = _by_label(states, batch.members, lessons * labels)
        made = {
            name: one.unflatten(0, (lessons, -1))
            for name, one in self._maker(meaning, spelling).items()
        }
        encoded = Encoded(states[batch.text_rows], states[batch.slot_rows][batch.lessons])
        fused = fusion(encoded, batch, made["fusion.label_vectors"][batch.lessons])
        owners = batch.lessons[batch.windows]

        def own(name: str) -> Tensor:
            return made[f"pointer.{name}"].index_select(0, owners)

        # One product with all lessons' weights costs less than a copy of them for each position.
        residual = torch.einsum("pw,nkw->pnk", fused.states, made["pointer.residual.weight"])
        residual = residual.take_along_dim(owners[:, None, None], 1)[:, 0] + own("residual.bias")
        points = (fused.by_label[..., None] * own("readout")).sum(2)
        points = points + residual.view_as(points)
        return pointer.join(points, own("pair_weights"), own("span_bias"), fused, batch)

    def loss(self, batch: Stack) -> Tensor:
        batch, settings = self.network.train().take(batch), self._blueprint.settings
        pointed = self.point(batch)
        total = pointer_loss(pointed, batch, batch.gold, batch.complete, settings)
        return (total + _CHOICE_WEIGHT * choice_loss(pointed.spans, batch)) / len(batch.room)

    def save(self, path: Path, *, offset: float) -> None:
        about = {
            "model": describe(self._blueprint.settings, self._pretrained),
            "classes": self._blueprint.graph_labels.classes,
            "offset": offset,
            "leads": True,
        }
        halves = {name: one.detach().cpu().half() for name, one in self.weights.items()}
        safetensors.torch.save_file(halves, path, {"start": json.dumps(about)})

    def _read(self, batch: Stack) -> tuple[Tensor, Tensor]:
        """The encoder's states, and the mean embedding of each label's words."""
        encoder, members = self.network.encoder, batch.members
        states, are_words = encoder.pieces(batch.ids), members[2].bool()
        spelling = _by_label(states, members[:, are_words], batch.slot_rows[..., 0].numel())
        rows, labels, _ = members[:, ~are_words]
        states[rows] = spelling[labels]
        states = encoder.norm(states + encoder.positions(batch.positions))
        for layer in encoder.layers:
            states = layer.after_attention(states, _attend(layer, states, batch))
        return states.float(), spelling


def _attend(layer: Layer, states: Tensor, batch: Stack) -> Tensor:
    """A sequence at a time: lessons differ so in length that padding would double a step's time."""
    queries, keys, values = (
        dense(states).unflatten(1, (layer.heads, -1)).transpose(0, 1).split(batch.lengths, 1)
        for dense in (layer.query, layer.key, layer.value)
    )
    prompts = (batch.lessons + len(batch.lessons)).tolist()

    def seen(rows: Sequence[Tensor], own: int) -> Tensor:
        # The text reads the prompts without their [CLS] and [SEP], and they read only themselves.
        is_text = own < len(prompts)
        return torch.cat([rows[prompts[own]][:, 1:-1], rows[own]], 1) if is_text else rows[own]

    attended = []
    for own, asking in enumerate(queries):
        # In half precision, a CPU does these products twice as fast as torch's own attention.
        scores = asking @ seen(keys, own).mT / asking.shape[2] ** 0.5
        attended.append((scores.softmax(2) @ seen(values, own)).transpose(0, 1))
    return torch.cat(attended).flatten(1)


def _by_label(states: Tensor, members: Tensor, count: int) -> Tensor:
    """The mean of each label's rows of `states`, or zeros for an idle label."""
    rows, labels, _ = members
    sums = states.new_zeros(count, states.shape[1]).index_add(0, labels, states[rows])
    sizes = states.new_zeros(count).index_add(0, labels, states.new_ones(len(rows)))
    return sums / sizes.clamp(min=1)[:, None]

"""A fine-tuned BERT under a CRF, with one more CRF for each level of nesting in the sample."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.passages import split_passages
from spacy_mpbcner.core.positions import find_positions
from spacy_mpbcner.model.engine.settings import EncoderSettings
from spacy_mpbcner.model.network.encoder.pretrained import Pretrained
from spacy_mpbcner.pipeline.training.schedule import Schedule

from ..task import Decoder, Reader, Task
from .batches import RunSettings, mixed_precision, plan_batches

# Tag 0 is O. Label n has the tags 2n + 1, its B, and 2n + 2, its I.
_OUTSIDE = 0
_FORBIDDEN = -1e4
_PASSAGE_LENGTH = 120
_LONGEST_TEXT = 510
_TEXTS_IN_A_BATCH = 16


@dataclass(frozen=True)
class Settings(RunSettings):
    depth: int = 12
    head_rate: float = 1e-3
    dropout: float = 0.1
    levels: int = 3


class Tagger(nn.Module):
    def __init__(self, task: Task, settings: Settings, levels: int) -> None:
        super().__init__()
        self.labels = sorted({entity.label for one in task.sample for entity in one.entities})
        pretrained = Pretrained(
            EncoderSettings(encoder=task.encoder, depth=settings.depth), task.lang
        )
        self.vocabulary = pretrained.vocabulary
        self.bert = pretrained.model
        del self.bert.encoder.layer[settings.depth :]
        self.bert.embeddings.requires_grad_(False)
        tags = 1 + 2 * len(self.labels)
        self.head = nn.Sequential(
            nn.Dropout(settings.dropout), nn.Linear(pretrained.shape.width, levels * tags)
        )
        self.crfs = nn.ModuleList(_bio_crf(tags) for _ in range(levels))

    def forward(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        """Emissions, (levels, texts, longest, tags), and which positions are real."""
        vocabulary = self.vocabulary
        ids = [vocabulary.read(text)[1] for text in texts]
        rows = [torch.tensor([vocabulary.cls_id, *one, vocabulary.sep_id]) for one in ids]
        real = pad_sequence([torch.ones(len(row), dtype=torch.bool) for row in rows], True)
        with mixed_precision():
            states = self.bert(pad_sequence(rows, True), attention_mask=real).last_hidden_state
        emissions = self.head(states[:, 1:-1]).unflatten(2, (len(self.crfs), -1))
        return emissions.permute(2, 0, 1, 3), real[:, 2:]

    def loss(self, records: Sequence[Record]) -> Tensor:
        emissions, real = self([record.text for record in records])
        tags = torch.full(emissions.shape[:3], _OUTSIDE)
        for row, record in enumerate(records):
            positions = find_positions(record.text)
            for level, entities in zip(tags, flat_levels(record.entities), strict=False):
                for entity in entities:
                    if own := positions.of(entity):
                        begin = 2 * self.labels.index(entity.label) + 1
                        level[row, own[0]], level[row, own[0] + 1 : own[-1] + 1] = begin, begin + 1
        levels = zip(self.crfs, emissions, tags, strict=True)
        return -torch.stack([crf(*level, real, "token_mean") for crf, *level in levels]).sum()

    def decode(self, text: str, emissions: Tensor, offset: float) -> set[Entity]:
        """`emissions`: (levels, positions, tags), for one text."""
        starts, ends = find_positions(text)
        emissions = emissions.clone()
        emissions[:, :, _OUTSIDE] -= offset
        real = torch.ones(1, len(starts), dtype=torch.bool)
        return {
            Entity(starts[first], ends[last], self.labels[label])
            for crf, level in zip(self.crfs, emissions, strict=True)
            for first, last, label in _chunks(crf.decode(level[None], real)[0])
        }


def train(task: Task, settings: Settings) -> Reader:
    torch.manual_seed(task.seed)
    deepest = max(len(flat_levels(record.entities)) for record in task.sample)
    tagger = Tagger(task, settings, min(settings.levels, deepest)).train()
    batches = plan_batches(task.sample, settings, seed=task.seed)
    head = [*tagger.head.parameters(), *tagger.crfs.parameters()]
    groups = [
        {"params": tagger.bert.encoder.parameters(), "peak": settings.rate},
        {"params": head, "peak": settings.head_rate},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    for batch, share in zip(batches, Schedule(1.0, len(batches)), strict=False):
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * share
        tagger.loss([part for record in batch for part in _within_reach(record)]).backward()
        nn.utils.clip_grad_norm_(tagger.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    return lambda texts: _read(tagger.eval(), texts, settings.offset(task.sample))


def _within_reach(record: Record) -> Iterable[Record]:
    """A passage with no sentence end can be longer than the encoder has positions."""
    return split_passages(record, _PASSAGE_LENGTH) if len(record.text) > _LONGEST_TEXT else [record]


def flat_levels(entities: Sequence[Entity]) -> list[list[Entity]]:
    """Sets without overlaps, innermost first. Each entity lies above all shorter ones it meets."""
    levels: list[list[Entity]] = []
    for entity in sorted(entities, key=lambda one: (one.end - one.start, one.key)):
        met = [
            height
            for height, level in enumerate(levels, 1)
            if any(one.start < entity.end and entity.start < one.end for one in level)
        ]
        height = max(met, default=0)
        if height == len(levels):
            levels.append([])
        levels[height].append(entity)
    return levels


@torch.no_grad()
def _read(tagger: Tagger, texts: Sequence[str], calibration: float) -> Decoder:
    passages = []
    for number, text in enumerate(texts):
        start = 0
        for passage in split_passages(Record(text, []), _PASSAGE_LENGTH):
            if find_positions(passage.text).starts:
                passages.append((number, start, passage.text))
            start += len(passage.text)
    passages.sort(key=lambda passage: len(passage[2]))
    scored = []
    for first in range(0, len(passages), _TEXTS_IN_A_BATCH):
        emissions, real = tagger([one[2] for one in passages[first : first + _TEXTS_IN_A_BATCH]])
        scored += [emissions[:, row, own] for row, own in enumerate(real)]

    @torch.no_grad()
    def decode(offset: float) -> list[list[Entity]]:
        found: list[list[Entity]] = [[] for _ in texts]
        for (number, start, text), emissions in zip(passages, scored, strict=True):
            for one in tagger.decode(text, emissions, calibration + offset):
                found[number].append(Entity(start + one.start, start + one.end, one.label))
        return found

    return decode


@torch.no_grad()
def _bio_crf(tags: int) -> CRF:
    """A few sentences cannot teach that an I follows only its own B or I, so that is given."""
    crf = CRF(tags, batch_first=True)
    for inside in range(2, tags, 2):
        crf.start_transitions[inside] = crf.transitions[:, inside] = _FORBIDDEN
        crf.transitions[inside - 1 : inside + 1, inside] = 0
    return crf


def _chunks(tags: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    for first, tag in enumerate(tags):
        if tag % 2:
            last = first
            while last + 1 < len(tags) and tags[last + 1] == tag + 1:
                last += 1
            yield first, last, tag // 2

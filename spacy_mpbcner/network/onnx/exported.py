"""The networks that run an exported graph. Saved graphs hold these input names for ever."""

import torch
from torch import Tensor, nn

from ..batch import Batch
from ..finder import Finder, Ranked
from ..layout import Arrangement
from ..settings import Blueprint, EncoderSettings, HeadSettings
from ..verifier.judge import Judge, MarkedRows
from ..verifier.settings import VerifierBlueprint, VerifierSettings
from .session import Session

GRAPH_INPUTS = ("classes", "places", "arcs")


def finder_inputs(batch: Batch, arrangement: Arrangement) -> dict[str, Tensor]:
    layout = arrangement.lay_out(batch.ids, batch.lengths)._asdict()
    return {
        **layout.pop("packing")._asdict(),
        **layout,
        **{name: getattr(batch, name) for name in ("windows", "room", "owned", "edges")},
        **dict(zip(GRAPH_INPUTS, batch.graph or (), strict=False)),
    }


def judge_inputs(rows: MarkedRows) -> dict[str, Tensor]:
    named = rows._asdict()
    return named.pop("packing")._asdict() | named


class ExportedFinder(Finder):
    def __init__(
        self, blueprint: Blueprint, head: HeadSettings, encoder: EncoderSettings, graph: bytes
    ) -> None:
        super().__init__(blueprint, head, encoder)
        self.session = Session(graph)

    def rank(self, batch: Batch, upstream: Tensor | None) -> Ranked:
        assert self.arrangement is not None
        return Ranked(*self.session.run(finder_inputs(batch, self.arrangement)))


class ExportedJudge(Judge):
    """The prototypes stay outside the graph, since explanations and maps read them."""

    def __init__(
        self, blueprint: VerifierBlueprint, settings: VerifierSettings, graph: bytes
    ) -> None:
        super().__init__(blueprint, settings)
        labels = len(blueprint.labels)
        count = labels + settings.count_negative_prototypes(labels)
        self.prototypes = nn.Parameter(torch.empty(count, settings.dimension))
        self.session = Session(graph)

    def read(self, rows: MarkedRows) -> Tensor:
        return self.session.run(judge_inputs(rows))[0]

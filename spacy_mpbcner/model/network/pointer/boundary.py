"""The boundary branch: graph attention over characters."""

from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.nn import GATConv

from ...graph.characters import PLACES, GraphLabels

_ARC_WIDTH = 16


class _Attention(GATConv):
    def _set_jittable_templates(self, raise_on_error: bool = False) -> None:
        """Only TorchScript needs this code, which every process would leave in temporary files."""


class BoundaryGAT(nn.Module):
    def __init__(self, labels: GraphLabels, *, width: int, heads: int) -> None:
        super().__init__()
        self.places = nn.Embedding(PLACES, width)
        self.classes = nn.Embedding(labels.class_count, width)
        self.edge_types = nn.Embedding(labels.arc_type_count, _ARC_WIDTH)
        # A class that training never saw must add nothing.
        nn.init.zeros_(self.classes.weight)
        nn.init.zeros_(self.places.weight)
        # The graph brings its own, typed, self loops.
        self.attention = _Attention(
            width, width, heads=heads, concat=False, edge_dim=_ARC_WIDTH, add_self_loops=False
        )

    def forward(self, states: Tensor, classes: Tensor, places: Tensor, arcs: Tensor) -> Tensor:
        """`states` and the result: (positions, width). The rest are as in `Graph`."""
        lexical = self.classes(classes) + self.places(places)
        attended = self.attention(states + lexical, arcs[:2], self.edge_types(arcs[2]))
        # Averaging over a word blurs each character's place in it, so that passes by.
        return functional.elu(attended) + lexical

"""The boundary branch: graph attention over characters."""

from torch import Tensor, nn
from torch.nn import functional

from ..graph.characters import PLACES, GraphLabels

_EDGE_WIDTH = 16


class BoundaryGAT(nn.Module):
    def __init__(self, labels: GraphLabels, *, width: int, heads: int) -> None:
        # Importing torch_geometric takes seconds, which a pipeline without us should not pay.
        from torch_geometric.nn import GATConv

        super().__init__()
        self.places = nn.Embedding(PLACES, width)
        self.classes = nn.Embedding(labels.class_count, width)
        self.edge_types = nn.Embedding(labels.edge_type_count, _EDGE_WIDTH)
        # A class that training never saw must add nothing.
        nn.init.zeros_(self.classes.weight)
        nn.init.zeros_(self.places.weight)
        # The graph brings its own, typed, self loops.
        self.attention = GATConv(
            width, width, heads=heads, concat=False, edge_dim=_EDGE_WIDTH, add_self_loops=False
        )

    def forward(self, states: Tensor, classes: Tensor, places: Tensor, edges: Tensor) -> Tensor:
        """`states` and the result: (positions, width). The rest are as in `Graph`."""
        lexical = self.classes(classes) + self.places(places)
        attended = self.attention(states + lexical, edges[:2], self.edge_types(edges[2]))
        # Averaging over a word blurs each character's place in it, so that passes by.
        return functional.elu(attended) + lexical

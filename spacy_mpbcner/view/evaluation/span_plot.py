"""Draw span maps side by side."""

import math
from collections.abc import Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from ...core.messages import say
from .plotting import new_figure

# Matplotlib's ten colours, less the grey that "no entity" takes.
_COLOURS = [f"C{index}" for index in (0, 1, 2, 3, 4, 5, 6, 8, 9)]
_MARKERS = "o^sDvP"
_PANEL_INCHES = 4.6


class SpanMap(NamedTuple):
    """`spans`, `prototypes`: (n, 2). A class indexes `labels`, and one past them is no entity."""

    labels: list[str]
    spans: NDArray[np.float32]
    classes: NDArray[np.int64]
    prototypes: NDArray[np.float32]
    silhouette: float
    davies_bouldin: float


def draw_maps(maps: Sequence[tuple[str, SpanMap]], stream: BinaryIO, kind: str) -> None:
    """Each map comes with its title. A label has one colour in all of them."""
    labels = sorted({label for _, one in maps for label in one.labels})
    styles: dict[str, dict[str, Any]] = {
        label: {
            "color": _COLOURS[index % len(_COLOURS)],
            "marker": _MARKERS[index // len(_COLOURS) % len(_MARKERS)],
        }
        for index, label in enumerate(labels)
    }
    styles[say("workflow:no_entity")] = {"color": "0.65", "marker": "o"}
    columns = math.ceil(math.sqrt(len(maps)))
    rows = math.ceil(len(maps) / columns)
    size = columns * _PANEL_INCHES + 1.6, rows * _PANEL_INCHES
    with new_figure(stream, kind, figsize=size) as figure:
        for index, (title, one) in enumerate(maps, 1):
            _draw_map(figure.add_subplot(rows, columns, index), title, one, styles)
        keys = [Line2D([], [], linestyle="", **style) for style in styles.values()]
        keys.append(Line2D([], [], linestyle="", marker="*", markersize=11, color="k", mfc="w"))
        figure.legend(
            keys, [*styles, say("workflow:prototype")], loc="outside right upper", frameon=False
        )


def _draw_map(axes: Axes, title: str, one: SpanMap, styles: dict[str, dict[str, Any]]) -> None:
    names = [*one.labels, say("workflow:no_entity")]
    for index, name in reversed(list(enumerate(names))):
        xs, ys = one.spans[one.classes == index].T
        axes.scatter(xs, ys, s=10, alpha=0.7, lw=0, **styles[name])
    for index, (x, y) in enumerate(one.prototypes):
        colour = styles[names[min(index, len(one.labels))]]["color"]
        axes.scatter(x, y, s=220, marker="*", color=colour, edgecolors="k")
    scores = say("workflow:map_scores", silhouette=one.silhouette, db=one.davies_bouldin)
    axes.set_title(f"{title}\n{scores}", fontsize=10)
    axes.set(xticks=[], yticks=[])

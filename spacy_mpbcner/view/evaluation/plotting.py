"""Matplotlib figures whose text may be Chinese, and is never read as a formula."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from noto_cjk_sans_otc import FONT_PATH

_FONTS = ["DejaVu Sans", "Noto Sans CJK SC"]

fontManager.addfont(str(FONT_PATH))


@contextmanager
def new_figure(output: BinaryIO | Path, kind: str, **options: Any) -> Iterator[Figure]:
    """Draw within the block, and the figure is saved."""
    with matplotlib.rc_context({"font.family": _FONTS, "text.parse_math": False}):
        figure = Figure(layout="constrained", **options)
        yield figure
        figure.savefig(output, format=kind, dpi=150)

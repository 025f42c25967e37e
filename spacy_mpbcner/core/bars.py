"""Progress bars, for a person who is watching."""

import sys
from collections.abc import Iterable
from typing import Any


def progress_bar(items: Iterable[Any] | None, *, shown: bool = True, **options: Any) -> Any:
    """tqdm's, with its `options`, on a terminal or in a notebook, and never in a pipe or a log."""
    from tqdm import tqdm

    is_watched = (options.get("file") or sys.stderr).isatty() or "ipykernel" in sys.modules
    return tqdm(items, disable=not (shown and is_watched), **options)

"""What reaches the terminal: no control character of the user's, and no library's chatter."""

import codecs
import io
import logging
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from ..core.errors import MpbcnerWarning, require_torch
from ..core.messages import say

# All controls but the tab and the line end, and the marks that reorder what follows them.
_CONTROL = re.compile(r"\r(?!\n)|[\0-\x08\v\f\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# A progress bar starts a write by going back to the start of its line, or up to it.
_BAR_MOVE = re.compile(r"\r|(?:\x1b\[A)+\Z")


def escaped(text: str) -> str:
    """In JSON's notation, so that JSON still parses to the same value."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def format_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Names on the left and figures on the right. No name is cut, or read as markup."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    figures = (Column(head, justify="right") for head in heads[1:])
    table = Table(heads[0], *figures, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(" ".join(escaped(cell).splitlines()).expandtabs()) for cell in row))
    lines = Console(width=sys.maxsize).render_lines(table, pad=False)
    return "\n".join("".join(part.text for part in line) for line in lines)


class _Escaping:
    """A text stream. Records go to its `buffer`, and stay exact unless that is a terminal."""

    def __init__(self, stream: Any, *, has_bars: bool = False) -> None:
        if isinstance(stream, io.TextIOWrapper):
            # A terminal shows only its own encoding, which in China may be GBK.
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
        self._stream, self._has_bars = stream, has_bars
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @property
    def buffer(self) -> Any:
        return self if self._stream.isatty() else self._stream.buffer

    def write(self, given: str | bytes) -> int:
        text = given if isinstance(given, str) else self._decoder.decode(given)
        start = move.end() if self._has_bars and (move := _BAR_MOVE.match(text)) else 0
        self._stream.write(text[:start] + escaped(text[start:]))
        return len(given)

    def writelines(self, parts: Any) -> None:
        for part in parts:
            self.write(part)


@contextmanager
def guarded() -> Iterator[None]:
    """Python's -W or PYTHONWARNINGS brings the libraries' warnings back."""
    stdout: Any = _Escaping(sys.stdout)
    stderr: Any = _Escaping(sys.stderr, has_bars=True)
    disabled = logging.root.manager.disable
    with redirect_stdout(stdout), redirect_stderr(stderr), warnings.catch_warnings():
        warnings.simplefilter("always", MpbcnerWarning)
        warnings.showwarning = _show_warning
        logging.disable(disabled if sys.warnoptions else logging.WARNING)
        try:
            yield
        finally:
            logging.disable(disabled)


def hide_loading_bars() -> None:
    """transformers' switch turns off the hub's bars too, and those show real downloads."""
    require_torch("cli:the_training")
    from huggingface_hub.utils import enable_progress_bars
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    enable_progress_bars()


def _show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    if issubclass(category, MpbcnerWarning) or sys.warnoptions:
        print(say("cli:warning", message=message), file=sys.stderr)

"""argparse in the user's language."""

import argparse
import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..core.messages import Message

# Their English is argparse's own, by which it asks for them.
_OWN_WORDS = (
    "argparse:ambiguous",
    "argparse:argument",
    "argparse:error",
    "argparse:expected_one",
    "argparse:expected_some",
    "argparse:help",
    "argparse:ignored",
    "argparse:invalid_choice",
    "argparse:invalid_value",
    "argparse:options",
    "argparse:positionals",
    "argparse:required",
    "argparse:unrecognized",
    "argparse:usage",
)
# What stays on one line: a word or a Chinese character, with the punctuation that clings to it.
_UNBROKEN = re.compile(r" ?[（“]*(?:[!-~]+|.)[，。、；：）”]*")


@contextmanager
def translated_argparse() -> Iterator[None]:
    """argparse looks its words up through gettext, and Python has no Chinese for them."""
    words = {one.words("en"): str(one) for one in map(Message, _OWN_WORDS)}
    original = vars(argparse)["_"]
    vars(argparse)["_"] = lambda english: words.get(english, english)
    try:
        yield
    finally:
        vars(argparse)["_"] = original


class HelpFormatter(argparse.HelpFormatter):
    """Chinese has no spaces to break at, and each of its characters takes two columns."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        from rich.cells import cell_len

        lines = [""]
        for part in _UNBROKEN.findall(text):
            if lines[-1] and cell_len(lines[-1] + part) > width:
                lines.append(part.lstrip())
            else:
                lines[-1] += part
        return lines

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(text, width - len(indent)))

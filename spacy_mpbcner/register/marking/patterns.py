"""Users' regular expressions, which may be wrong or may never finish."""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from ...core.errors import MpbcnerError
from ...core.messages import Message

SECONDS = 2.0
_CHARACTERS_A_SECOND = 100_000
_MOST_REPEATS = 10_000


def check_pattern(pattern: str, place: Message) -> None:
    import regex

    # Compiling writes counted repeats out, and has no timeout.
    counts = re.findall(r"(\)?)\s*\{\s*(\d{1,20})", pattern)
    longest = max((int(count) for group, count in counts if not group), default=1)
    if (longest or 1) * math.prod(int(n) or 1 for group, n in counts if group) > _MOST_REPEATS:
        raise MpbcnerError("register:pattern_repeats", place=place, limit=_MOST_REPEATS)
    try:
        _compile(pattern)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise MpbcnerError(
            "register:bad_pattern", place=place, pattern=pattern, error=error
        ) from None


def find_pattern(pattern: str, text: str, place: Message) -> Iterator[tuple[int, int]]:
    """The matches, without whitespace at their edges."""
    seconds = SECONDS + len(text) / _CHARACTERS_A_SECOND
    try:
        matches = list(_compile(pattern).finditer(text, timeout=seconds))
    except (TimeoutError, MemoryError):
        raise MpbcnerError(
            "register:slow_pattern", place=place, pattern=pattern, seconds=seconds
        ) from None
    for match in matches:
        if found := match[0].strip():
            start = match.start() + match[0].index(found)
            yield start, start + len(found)


@cache
def _compile(pattern: str) -> Any:
    import regex

    return regex.compile(pattern, regex.MULTILINE)

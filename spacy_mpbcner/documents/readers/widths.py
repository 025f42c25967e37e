"""How wide characters are set."""

from functools import cache
from unicodedata import east_asian_width


@cache
def is_wide(character: str) -> bool:
    """Whether it is Chinese or is set like it: a square, with no space to part words."""
    return east_asian_width(character) in "WF" or character in "“”‘’—…"


def ems(text: str) -> float:
    """About how wide the text is, in font sizes."""
    return (len(text) + sum(map(is_wide, text))) / 2

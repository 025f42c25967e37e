"""Colours, as RRGGBB where they are known."""

import re
from functools import lru_cache
from typing import Any

WHITE, BLACK = "FFFFFF", "000000"
FAINTEST = 6  # The least difference that the eye sees, in levels of 255.


@lru_cache(maxsize=256)
def look_alike(colour: str, other: str) -> bool:
    """Whether the eye cannot tell them apart. A colour that is not RRGGBB is only like itself."""
    if not re.fullmatch("[0-9A-F]{12}", colour + other) or len(colour) != len(other):
        return colour == other
    pairs = zip(bytes.fromhex(colour), bytes.fromhex(other), strict=True)
    return all(abs(one - two) <= FAINTEST for one, two in pairs)


def are_red(red: Any, green: Any, blue: Any) -> Any:
    """For levels of 255, or arrays of them."""
    return (red >= 128) & (red > 2 * green) & (red > 2 * blue)


@lru_cache(maxsize=256)
def is_red(colour: str) -> bool:
    """Of a colour that begins with RRGGBB."""
    return bool(re.match("[0-9A-F]{6}", colour)) and are_red(*bytes.fromhex(colour[:6]))

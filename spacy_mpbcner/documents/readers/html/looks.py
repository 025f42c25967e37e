"""How an element's text looks, from its tag, its attributes, its style and its parent's look."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tinycss2.color3 import RGBA, parse_color

from ..colours import BLACK, is_red, look_alike
from ..runs import SMALLEST_PRINT, Look
from .css import Properties

UNKNOWN = "?"
_BY_TAG: dict[str, Properties] = {
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "strike", "del")},
    **{tag: {"white-space": "pre"} for tag in ("pre", "textarea", "xmp")},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    "a": {"color": "blue"},
}
_BY_ATTRIBUTE = {"color": "color", "text": "color", "bgcolor": "background", "face": "font-family"}
_SCRIPTS = {"super": Look.RAISED, "sub": Look.LOWERED}
_LENGTH = re.compile(r"(?:^|\s)(-?\d*\.?\d+)(px|pt|r?em|%|$)")
_NO_SIZE = re.compile("0[a-z%]*|1px")
_POINTS = {"px": 0.75, "pt": 1, "": 0.75, "em": 12, "rem": 12, "%": 0.12}
_OFF_SCREEN = -700  # In points.


class Setting(NamedTuple):
    """What an element hands down to those inside it."""

    behind: str
    colour: str = BLACK
    font: str = ""
    script: Look = Look.PLAIN
    is_gone: bool = False
    is_struck: bool = False
    is_invisible: bool = False
    is_speck: bool = False
    keeps_blanks: bool = False
    is_link: bool = False

    @property
    def is_red(self) -> bool:
        return is_red(self.colour)

    @property
    def look(self) -> Look:
        if self.is_gone or self.is_speck:
            return Look.HIDDEN
        if self.is_struck:
            return Look.STRUCK
        blends_in = not self.colour or (
            self.behind != UNKNOWN and look_alike(self.colour, self.behind)
        )
        return Look.BLANK if self.is_invisible or blends_in else self.script


def with_markup(style: Properties, tag: str, attributes: Mapping[str, str | None]) -> Properties:
    """Add what tags and attributes say, which any style overrules."""
    said = dict(_BY_TAG.get(tag, ()))
    for name, value in attributes.items():
        if name in _BY_ATTRIBUTE and value:
            said[_BY_ATTRIBUTE[name]] = re.sub("^(?=[0-9a-f]{6}$)", "#", value.lower())
    if "background" in attributes:
        said["background"] = "url()"
    if "hidden" in attributes or (tag == "dialog" and "open" not in attributes):
        said["display"] = "none"
    if tag in ("td", "th", "tr", "table") and "overflow" in style:  # These grow to fit.
        return said | style | {"overflow": "visible"}
    return said | style if said else style


def is_gone(style: Properties) -> bool:
    """Whether it takes no room, or stands off the screen."""
    is_flat = any(
        _NO_SIZE.fullmatch(style.get(one, "")) for one in ("height", "max-height", "width")
    )
    shifts = ("text-indent", "left", "top") if "position" in style else ("text-indent",)
    return (
        style.get("display") == "none"
        or (style.get("overflow") == "hidden" and is_flat)
        or any((_points(style.get(name, "")) or 0) < _OFF_SCREEN for name in shifts)
    )


def set_within(parent: Setting, style: Properties, *, is_inline: bool) -> Setting:
    if not style:
        return parent
    colour = _colour(style.get("color", "inherit"))
    behind = _colour(style.get("background", "inherit")) or parent.behind
    if style.get("position") in ("absolute", "fixed") and "background" not in style:
        behind = UNKNOWN  # It may lie on a picture.
    visibility = style.get("visibility", "inherit")
    return parent._replace(
        behind=behind,
        colour=parent.colour if colour is None else colour,
        font=style.get("font-family", parent.font).partition(",")[0].strip("\"' "),
        script=(_script(style) if is_inline else None) or parent.script,
        is_gone=parent.is_gone or is_gone(style) or _points(style.get("opacity", "")) == 0,
        is_struck=parent.is_struck or "line-through" in style.get("text-decoration", ""),
        is_invisible=parent.is_invisible if visibility == "inherit" else visibility != "visible",
        is_speck=_is_speck(style["font-size"], parent) if "font-size" in style else parent.is_speck,
        keeps_blanks=style.get("white-space", "pre" * parent.keeps_blanks).startswith("pre"),
    )


def _script(style: Properties) -> Look | None:
    height = style.get("vertical-align", "")
    shift = _points(style.get("top", "")) if style.get("position") == "relative" else None
    rise = (_points(height) or 0) - (shift or 0)
    return _SCRIPTS.get(height) or (Look.LIFTED if rise > 2 or height.endswith("top") else None)


def _is_speck(size: str, parent: Setting) -> bool:
    points = _points(size)
    if points and re.search(r"\d(em|%)", size):
        return parent.is_speck
    return points is not None and points < (0.01 if "rem" in size else SMALLEST_PRINT)


def _points(value: str) -> float | None:
    length = _LENGTH.search(value)
    return float(length[1]) * _POINTS[length[2]] if length else None


@lru_cache(maxsize=1024)
def _colour(value: str) -> str | None:
    """As RRGGBB. It is empty where it is transparent, and None where it is the parent's."""
    if value in ("inherit", "none", "unset", "currentcolor"):
        return None
    colour = parse_color(value)
    if not isinstance(colour, RGBA) or 0 < colour.alpha < 1:
        return UNKNOWN
    channels = (min(max(round(255 * one), 0), 255) for one in colour[:3])
    return bytes(channels).hex().upper() if colour.alpha else ""

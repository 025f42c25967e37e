"""The number formats, fonts and fills of an .xlsx."""

from ..office import Element, name_of
from ..runs import SCRIPTS, Look
from .formats import BUILT_IN
from .sheet import WHITE, Font, Style

_BLACK = "000000"
_NAMED_COLOURS = {"theme 0": WHITE, "theme 1": _BLACK, "indexed 9": WHITE, "indexed 8": _BLACK}


def is_true(value: str | None) -> bool:
    return value in ("1", "true")


def read_styles(root: Element) -> dict[str, Style]:
    """By the number that cells know them by."""
    codes = BUILT_IN | {
        int(one.get("numFmtId")): one.get("formatCode", "")
        for one in root.iterfind("{*}numFmts/{*}numFmt")
    }
    fonts = dict(enumerate(map(read_font, root.iterfind("{*}fonts//{*}font"))))
    fills = dict(enumerate(map(_fill, root.iterfind("{*}fills//{*}fill"))))
    return {
        str(index): Style(
            codes.get(int(one.get("numFmtId", 0)), ""),
            fonts.get(int(one.get("fontId", 0)), Font()),
            fills.get(int(one.get("fillId", 0)), WHITE),
            one.find("{*}alignment[@horizontal='centerContinuous']") is not None,
        )
        for index, one in enumerate(root.iterfind("{*}cellXfs//{*}xf"))
    }


def read_font(font: Element) -> Font:
    """A cell's, or a run's."""
    values = {name_of(one): one.get("val", "1") for one in font}
    script = SCRIPTS.get(values.get("vertAlign", ""), Look.PLAIN)
    look = Look.STRUCK if is_true(values.get("strike")) else script
    name = values.get("name") or values.get("rFont", "")
    return Font(name, look, _colour(font.find("{*}color")))


def _fill(fill: Element) -> str:
    pattern = fill.find("{*}patternFill")
    kind = "gradient" if pattern is None else pattern.get("patternType", "none")
    if kind == "solid":
        return _colour(pattern.find("{*}fgColor")) or kind
    return WHITE if kind == "none" else kind


def _colour(colour: Element | None) -> str:
    """The same for two colours only if they are the same."""
    if colour is None or is_true(colour.get("auto")):
        return ""
    kind = "theme" if colour.get("theme") else "indexed"
    name = colour.get("rgb", "")[-6:].upper() or f"{kind} {colour.get(kind)}"
    tint = float(colour.get("tint", 0))
    return f"{name} {tint:.2f}" if tint else _NAMED_COLOURS.get(name, name)

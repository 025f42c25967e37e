"""The number formats, fonts and fills of an .xlsx."""

from collections.abc import Iterator, Mapping

from ..colours import BLACK, WHITE
from ..office import Element, Package, name_of
from ..runs import SCRIPTS, Look
from .formats import BUILT_IN
from .sheet import Font, Style

Palette = Mapping[str, str]

_USUAL = {"theme 0": WHITE, "theme 1": BLACK, "indexed 9": WHITE, "indexed 8": BLACK}
_USUAL |= {"indexed 2": "FF0000", "indexed 10": "FF0000", "indexed 16": "800000"}


def is_true(value: str | None) -> bool:
    return value in ("1", "true")


def read_styles(package: Package, part: str) -> dict[str, Style]:
    """By the number that cells know them by."""
    root = package.tree(part)
    themed = (one.get("theme") for one in root.iterfind("{*}fonts//{*}color"))
    has_accents = any(one not in (None, "0", "1") for one in themed)
    palette = {**_USUAL, **dict(_accents(package) if has_accents else ())}
    codes = BUILT_IN | {
        int(one.get("numFmtId")): one.get("formatCode", "")
        for one in root.iterfind("{*}numFmts/{*}numFmt")
    }
    fonts = dict(enumerate(read_font(one, palette) for one in root.iterfind("{*}fonts//{*}font")))
    fills = dict(enumerate(_fill(one, palette) for one in root.iterfind("{*}fills//{*}fill")))
    return {
        str(index): Style(
            codes.get(int(one.get("numFmtId", 0)), ""),
            fonts.get(int(one.get("fontId", 0)), Font()),
            fills.get(int(one.get("fillId", 0)), WHITE),
            one.find("{*}alignment[@horizontal='centerContinuous']") is not None,
        )
        for index, one in enumerate(root.iterfind("{*}cellXfs//{*}xf"))
    }


def _accents(package: Package) -> Iterator[tuple[str, str]]:
    for part in filter(package.has, package.related(package.main, "theme").values()):
        for colour in package.tree(part).iterfind("{*}themeElements/{*}clrScheme/*/{*}srgbClr"):
            if (name := name_of(colour.getparent())).startswith("accent"):
                yield f"theme {int(name[-1]) + 3}", colour.get("val", "").upper()


def read_font(font: Element, palette: Palette = _USUAL) -> Font:
    """A cell's, or a run's."""
    values = {name_of(one): one.get("val", "1") for one in font}
    script = SCRIPTS.get(values.get("vertAlign", ""), Look.PLAIN)
    look = Look.STRUCK if is_true(values.get("strike")) else script
    name = values.get("name") or values.get("rFont", "")
    return Font(name, look, _colour(font.find("{*}color"), palette))


def _fill(fill: Element, palette: Palette) -> str:
    pattern = fill.find("{*}patternFill")
    kind = "gradient" if pattern is None else pattern.get("patternType", "none")
    if kind == "solid":
        return _colour(pattern.find("{*}fgColor"), palette) or kind
    return WHITE if kind == "none" else kind


def _colour(colour: Element | None, palette: Palette) -> str:
    """The same for two colours only if they are the same."""
    if colour is None or is_true(colour.get("auto")):
        return ""
    kind = "theme" if colour.get("theme") else "indexed"
    name = colour.get("rgb", "")[-6:].upper() or f"{kind} {colour.get(kind)}"
    name, tint = palette.get(name, name), float(colour.get("tint", 0))
    return f"{name} {tint:.2f}" if tint else name

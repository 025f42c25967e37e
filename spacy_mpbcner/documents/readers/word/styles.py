"""How a Word run looks, and what a paragraph is, through their own properties and styles."""

import re
from typing import NamedTuple

from ....core.blocks import HEADING, LIST_ITEM, PARAGRAPH
from ..office import Element, Package, attribute, name_of
from ..runs import SCRIPTS, SMALLEST_PRINT, Look, look_alike

Properties = dict[str, Element]

_WHITE, _BLACK = "FFFFFF", "000000"
_HIGHLIGHTS = {"white": _WHITE, "black": _BLACK}
_SHADINGS = {"tc": "{*}tcPr/{*}shd", "tr": "{*}tblPrEx/{*}shd", "tbl": "{*}tblPr/{*}shd"}
_LENGTH = re.compile(r"(-?\d+(?:\.\d+)?)(pt)?")
_HEADING_STYLE = re.compile(r"(?:heading|标题|標題) ?([1-9])|title", re.IGNORECASE)
_LEVELS = {str(level - 1): level for level in range(1, 10)}
_DEEPEST_STYLE = 20  # Also ends a circle of styles that are based on each other.


class RunFormat(NamedTuple):
    look: Look
    font: str
    size: float
    rise: float  # Above the baseline. Both are in half points.


class OutlinePlace(NamedTuple):
    kind: str = PARAGRAPH
    level: int = 0


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def value_at(parent: Element, path: str) -> str:
    return _value(parent.find(path))


class Styles:
    def __init__(self, package: Package, document: Element) -> None:
        self._styles: dict[str, Element] = {}
        self._defaults: Properties = {}
        self._normal = ""
        self._resolved: dict[tuple[str, str], Properties] = {}
        for part in package.related(package.main, "styles").values():
            root = package.tree(part)
            self._defaults = _properties(root, "{*}docDefaults/{*}rPrDefault/{*}rPr/*")
            for style in root.iterfind("{*}style"):
                self._styles[name := attribute(style, "styleId")] = style
                is_default = attribute(style, "default") in ("1", "true", "on")
                if is_default and attribute(style, "type") == "paragraph":
                    self._normal = name
        self._names = {key: value_at(style, "{*}name") for key, style in self._styles.items()}
        # Where on the page a shape or a picture behind the text lies is not known.
        self._has_backdrop = any(
            one.get("behindDoc") in ("1", "true") or "z-index:-" in one.get("style", "")
            for one in document.iter("{*}anchor", "{*}shape", "{*}rect")
        ) or any(attribute(one, "color") != _WHITE for one in document.iterfind("{*}background"))

    def of_paragraph(self, paragraph: Element) -> str:
        return value_at(paragraph, "{*}pPr/{*}pStyle") or self._normal

    def outline(self, paragraph: Element) -> OutlinePlace:
        """A numbered heading is a heading. The document's title has no level."""
        style = self.of_paragraph(paragraph)
        found = self._of(style, "pPr") | _properties(paragraph, "{*}pPr/*")
        if "outlineLvl" in found:
            if level := _LEVELS.get(_value(found["outlineLvl"])):
                return OutlinePlace(HEADING, level)
        elif named := _HEADING_STYLE.fullmatch(self._names.get(style, style)):
            return OutlinePlace(HEADING, int(named[1] or 0))
        if "numPr" in found and value_at(found["numPr"], "{*}numId") != "0":
            return OutlinePlace(LIST_ITEM, _LEVELS.get(value_at(found["numPr"], "{*}ilvl"), 1))
        return OutlinePlace()

    def setting(self, run: Element, paragraph_style: str) -> RunFormat:
        own = _properties(run, "{*}rPr/*")
        styles = [self._of(name, "rPr") for name in (paragraph_style, _value(own.get("rStyle")))]
        found = self._defaults | styles[0] | styles[1] | own

        def has(name: str) -> bool:
            if name in own or name not in found:
                return is_on(own.get(name))
            # A character's style turns off again what its paragraph's has turned on.
            first, second = (is_on(style.get(name)) for style in styles)
            return first != second or is_on(self._defaults.get(name))

        size, rise = (_half_points(found.get(name)) for name in ("sz", "position"))
        if has("vanish") or 0 < size < 2 * SMALLEST_PRINT:
            look = Look.HIDDEN
        elif has("strike") or has("dstrike"):
            look = Look.STRUCK
        elif ("color" in found or "highlight" in found) and self._blends_in(run, found):
            look = Look.BLANK
        else:
            look = SCRIPTS.get(_value(found.get("vertAlign")), Look.PLAIN)
        fonts = found.get("rFonts")
        font = "" if fonts is None else attribute(fonts, "ascii") or attribute(fonts, "hAnsi")
        return RunFormat(look, font, size or 21, rise)

    def _of(self, name: str, kind: str) -> Properties:
        if (name, kind) not in self._resolved:
            found: Properties = {}
            for style in self._lineage(name):
                found = _properties(style, f"{{*}}{kind}/*") | found
            self._resolved[name, kind] = found
        return self._resolved[name, kind]

    def _lineage(self, name: str) -> list[Element]:
        styles: list[Element] = []
        while name in self._styles and len(styles) < _DEEPEST_STYLE:
            styles.append(self._styles[name])
            name = value_at(styles[-1], "{*}basedOn")
        return styles

    def _blends_in(self, run: Element, found: Properties) -> bool:
        """Whether it is sure to have the colour of what lies behind it."""
        colour = _value(found.get("color")).upper() or "AUTO"
        if (highlight := _value(found.get("highlight"))) not in ("", "none"):
            return colour.replace("AUTO", _BLACK) == _HIGHLIGHTS.get(highlight)
        # On shading, the automatic colour turns white where it must.
        behind = _fill(found.get("shd")) or self._behind(run)
        return colour != "AUTO" and look_alike(colour, behind or "")

    def _behind(self, run: Element) -> str | None:
        """The colour, or None if it is not known."""
        for holder in run.iterancestors("{*}p", "{*}tc", "{*}tr", "{*}tbl", "{*}txbxContent"):
            if (name := name_of(holder)) == "txbxContent":
                return None
            if name == "p":
                styled = self._of(self.of_paragraph(holder), "pPr")
                shading = (styled | _properties(holder, "{*}pPr/*")).get("shd")
            else:
                shading = holder.find(_SHADINGS[name])
            if colour := _fill(shading):
                return colour
            styles = self._lineage(value_at(holder, "{*}tblPr/{*}tblStyle"))
            if any(_fill(one) for style in styles for one in style.iter("{*}shd")):
                return None
        return None if self._has_backdrop else _WHITE


def _properties(parent: Element, path: str) -> Properties:
    return {name_of(one): one for one in parent.iterfind(path)}


def _value(element: Element | None) -> str:
    return "" if element is None else attribute(element, "val")


def _fill(shading: Element | None) -> str:
    """Empty where there is none. A pattern has its name, which is no text's colour."""
    if shading is None or (pattern := _value(shading)) == "nil":
        return ""
    if pattern == "solid":
        return (attribute(shading, "color") or "auto").upper().replace("AUTO", _BLACK)
    fill = attribute(shading, "fill").upper().replace("AUTO", "")
    return fill if pattern in ("", "clear") else pattern


def _half_points(element: Element | None) -> float:
    length = _LENGTH.fullmatch(_value(element))
    return float(length[1]) * (2 if length[2] else 1) if length else 0

"""How a Word run looks, and what a paragraph is, through their own properties and styles."""

import re
from typing import NamedTuple

from ....core.blocks import HEADING, LIST_ITEM, PARAGRAPH
from ..colours import BLACK, WHITE, is_red, look_alike
from ..office import Element, Package, attribute, name_of
from ..runs import SCRIPTS, SMALLEST_PRINT, UNSEEN, Look

Properties = dict[str, Element]

_HIGHLIGHTS = {"white": WHITE, "black": BLACK}
_SHADINGS = {"tc": "{*}tcPr/{*}shd", "tr": "{*}tblPrEx/{*}shd", "tbl": "{*}tblPr/{*}shd"}
_SHADED = ["{*}" + name for name in _SHADINGS]
_LENGTH = re.compile(r"(-?\d+(?:\.\d+)?)(pt)?")
_HEADING_STYLE = re.compile(r"(?:heading|标题|標題) ?([1-9])|title", re.IGNORECASE)
_LEVELS = {str(level - 1): level for level in range(1, 10)}
_DEEPEST_STYLE = 20  # Also ends a circle of styles that are based on each other.


class RunFormat(NamedTuple):
    look: Look
    font: str
    size: float
    rise: float  # Above the baseline. Both are in half points.
    is_red: bool = False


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
        self._formats: dict[object, tuple[RunFormat, str]] = {}
        self._backgrounds: dict[Element, str] = {}
        for part in package.related(package.main, "styles").values():
            root = package.tree(part)
            self._defaults = _properties(root, "{*}docDefaults/{*}rPrDefault/{*}rPr/*")
            for style in root.iterfind("{*}style"):
                self._styles[name := attribute(style, "styleId")] = style
                is_default = attribute(style, "default") in ("1", "true", "on")
                if is_default and attribute(style, "type") == "paragraph":
                    self._normal = name
        # Where on the page a shape or a picture behind the text lies is not known.
        self._has_backdrop = any(
            one.get("behindDoc") in ("1", "true") or "z-index:-" in one.get("style", "")
            for one in document.iter("{*}anchor", "{*}shape", "{*}rect")
        ) or any(attribute(one, "color") != WHITE for one in document.iterfind("{*}background"))

    def of_paragraph(self, paragraph: Element) -> str:
        return value_at(paragraph, "{*}pPr/{*}pStyle") or self._normal

    def outline(self, paragraph: Element, style: str) -> OutlinePlace:
        """A numbered heading is a heading. The document's title has no level."""
        found = self._of(style, "pPr") | _properties(paragraph, "{*}pPr/*")
        if "outlineLvl" in found:
            if level := _LEVELS.get(_value(found["outlineLvl"])):
                return OutlinePlace(HEADING, level)
        elif named := _HEADING_STYLE.fullmatch(self._name_of(style)):
            return OutlinePlace(HEADING, int(named[1] or 0))
        if "numPr" in found and value_at(found["numPr"], "{*}numId") != "0":
            return OutlinePlace(LIST_ITEM, _LEVELS.get(value_at(found["numPr"], "{*}ilvl"), 1))
        return OutlinePlace()

    def format_of(self, run: Element, paragraph_style: str) -> RunFormat:
        """A document has few ways of setting its runs, so each is worked out once."""
        own = [one for properties in run.iterchildren("{*}rPr") for one in properties]
        key = paragraph_style, *[(one.tag, *one.items()) for one in own]
        if key not in self._formats:
            self._formats[key] = self._format({name_of(one): one for one in own}, paragraph_style)
        found, colour = self._formats[key]
        if colour and look_alike(colour, self._behind(next(run.iterancestors("{*}p")))):
            return found._replace(look=Look.BLANK)
        return found

    def _format(self, own: Properties, paragraph_style: str) -> tuple[RunFormat, str]:
        """Also its colour, where that may blend into what lies behind its paragraph."""
        styles = [self._of(name, "rPr") for name in (paragraph_style, _value(own.get("rStyle")))]
        found = self._defaults | styles[0] | styles[1] | own

        def has(name: str) -> bool:
            if name in own or name not in found:
                return is_on(own.get(name))
            # A character's style turns off again what its paragraph's has turned on.
            first, second = (is_on(style.get(name)) for style in styles)
            return first != second or is_on(self._defaults.get(name))

        size, rise = (_half_points(found.get(name)) for name in ("sz", "position"))
        # The automatic colour is black, and turns white on shading where it must.
        colour = _value(found.get("color")).upper().replace("AUTO", "")
        highlight = _value(found.get("highlight")).replace("none", "")
        behind = _HIGHLIGHTS.get(highlight, highlight) or _fill(found.get("shd"))
        if has("vanish") or 0 < size < 2 * SMALLEST_PRINT:
            look = Look.HIDDEN
        elif has("strike") or has("dstrike"):
            look = Look.STRUCK
        elif behind and look_alike(colour or BLACK * bool(highlight), behind):
            look = Look.BLANK
        else:
            look = SCRIPTS.get(_value(found.get("vertAlign")), Look.PLAIN)
        fonts = found.get("rFonts")
        font = "" if fonts is None else attribute(fonts, "ascii") or attribute(fonts, "hAnsi")
        may_blend = not behind and look not in UNSEEN
        return RunFormat(look, font, size or 21, rise, is_red(colour)), colour * may_blend

    def _name_of(self, style: str) -> str:
        return value_at(self._styles[style], "{*}name") if style in self._styles else style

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

    def _behind(self, holder: Element | None) -> str:
        """The colour behind a paragraph, a cell, a row or a table. Empty if it is not known."""
        if holder is None:
            return "" if self._has_backdrop else WHITE
        if holder not in self._backgrounds:
            own = self._own_fill(holder)
            outer = next(holder.iterancestors("{*}p", "{*}txbxContent", *_SHADED), None)
            self._backgrounds[holder] = self._behind(outer) if own is None else own
        return self._backgrounds[holder]

    def _own_fill(self, holder: Element) -> str | None:
        if (name := name_of(holder)) == "txbxContent":
            return ""
        if name == "p":
            styled = self._of(self.of_paragraph(holder), "pPr")
            return _fill((styled | _properties(holder, "{*}pPr/*")).get("shd")) or None
        if colour := _fill(holder.find(_SHADINGS[name])):
            return colour
        styles = self._lineage(value_at(holder, "{*}tblPr/{*}tblStyle")) if name == "tbl" else []
        return "" if any(_fill(one) for style in styles for one in style.iter("{*}shd")) else None


def _properties(parent: Element, path: str) -> Properties:
    return {name_of(one): one for one in parent.iterfind(path)}


def _value(element: Element | None) -> str:
    return "" if element is None else attribute(element, "val")


def _fill(shading: Element | None) -> str:
    """Empty where there is none. A pattern has its name, which is no text's colour."""
    if shading is None or (pattern := _value(shading)) == "nil":
        return ""
    if pattern == "solid":
        return (attribute(shading, "color") or "auto").upper().replace("AUTO", BLACK)
    fill = attribute(shading, "fill").upper().replace("AUTO", "")
    return fill if pattern in ("", "clear") else pattern


def _half_points(element: Element | None) -> float:
    length = _LENGTH.fullmatch(_value(element))
    return float(length[1]) * (2 if length[2] else 1) if length else 0

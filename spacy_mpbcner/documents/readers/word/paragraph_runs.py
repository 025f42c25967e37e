"""What stands in one paragraph of a Word document: text, symbols, fields and formulas."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ..office import Element, attribute, name_of
from ..runs import GAP, SUBSCRIPTS, SUPERSCRIPTS, UNSEEN, Look, Run, join_runs, look_at_height
from ..symbols import in_font
from .styles import RunFormat, Styles, is_on, value_at

# Deleted or moved away, a second copy for old programs, pinyin above a word, and tab stops.
_SKIPPED = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PICTURES = {"inline", "object"}
_REFERENCES = {"footnoteReference", "endnoteReference", "commentReference"}
_FORMULAS = {"f", "sSup", "sSub", "sSubSup", "sPre", "rad", "d", "nary", "m", "eqArr"}
_FORMULAS |= {"limLow", "limUpp"}
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,5})\b(?:.*\\f\s*(?:"([^"]*)"|(\S+)))?', re.I)
_FRACTION_FIELD = re.compile(r"\s*EQ\s+\\f\s*\(([^\\,]*),([^\\,]*)\)\s*$", re.I)
_TERM = re.compile(r"[\w.,%]*|\([^()]*\)")


def find(parent: Element, names: set[str]) -> Iterator[Element]:
    """The outermost elements of these names, through content controls and other wrappers."""
    for child in parent:
        name = name_of(child)
        if name in names:
            yield child
        elif name not in _SKIPPED:
            yield from find(child, names)


@dataclass
class _WordField:
    start: Element
    runs_before: int
    code: str = ""


class Inline:
    """The paragraph's `runs`, and the text `boxes` and notes that its shown text anchors."""

    def __init__(self, paragraph: Element, styles: Styles) -> None:
        self.boxes: list[Element] = []
        self.references: list[Element] = []
        self.unread_fields = 0
        self._styles, self._style = styles, styles.of_paragraph(paragraph)
        self._found: list[tuple[str, RunFormat]] = []
        self._fields: list[_WordField] = []
        self._plain = RunFormat(Look.PLAIN, "", 0, 0)
        self._visit(paragraph, self._plain)
        self.runs = self._as_runs(self._found)
        self.outline = styles.outline(paragraph, self._style)

    def _visit(self, parent: Element, setting: RunFormat) -> None:
        for child in parent:
            if (name := name_of(child)) == "r":
                own = self._styles.format_of(child, self._style)
                self._visit(child, setting if setting.look in UNSEEN else own)
            elif name == "t":
                self._add(in_font(child.text or "", setting.font), setting)
            elif name in _CHARACTERS:
                # What is struck out is still on the page, and so is the break within it.
                is_hidden = setting.look is Look.HIDDEN
                self._add(_CHARACTERS[name], setting if is_hidden else self._plain)
            elif name == "sym":
                code = chr(int(attribute(child, "char") or "20", 16))
                self._add(in_font(code, attribute(child, "font") or setting.font), setting)
            elif name in ("fldChar", "instrText"):
                self._field(child, setting)
            elif name in _FORMULAS and "math}" in child.tag:  # Shapes have an f of their own.
                self._formula(child, setting)
            elif name in _REFERENCES and setting.look not in UNSEEN:
                self.references.append(child)
                if name != "commentReference":
                    self._gap()
            elif name == "txbxContent" and setting.look is not Look.HIDDEN:
                self.boxes.append(child)
            elif name not in _SKIPPED:
                self._wrapper(child, name, setting)

    def _wrapper(self, element: Element, name: str, setting: RunFormat) -> None:
        count = len(self._found)
        is_hidden = "visibility:hidden" in element.get("style", "") or any(
            one.get("hidden") in ("1", "true") for one in element.iterchildren("{*}docPr")
        )
        self._visit(element, setting._replace(look=Look.HIDDEN) if is_hidden else setting)
        if name in _PICTURES and setting.look is not Look.HIDDEN:
            self._gap()
        elif name == "sdt" and not self._has_text_since(count):
            self._add(_chosen_item(element), setting)
        elif name == "fldSimple" and not self._has_text_since(count):
            self._draw_field(_WordField(element, count, attribute(element, "instr")), setting)

    def _field(self, element: Element, setting: RunFormat) -> None:
        kind = attribute(element, "fldCharType")
        if kind == "begin":
            self._fields.append(_WordField(element, len(self._found)))
        elif self._fields and kind == "end":
            field = self._fields.pop()
            if not self._has_text_since(field.runs_before):
                self._draw_field(field, setting)
        elif self._fields:
            self._fields[-1].code += element.text or ""

    def _draw_field(self, field: _WordField, setting: RunFormat) -> None:
        """Word stores no result for these, and draws them from their definitions."""
        if (choices := field.start.find("{*}ffData/{*}ddList")) is not None:
            index = int(value_at(choices, "{*}result") or value_at(choices, "{*}default") or 0)
            for entry in choices.findall("{*}listEntry")[index : index + 1]:
                self._add(attribute(entry, "val"), setting)
        elif (box := field.start.find("{*}ffData/{*}checkBox")) is not None:
            ticks = box.findall("{*}checked") + box.findall("{*}default")
            self._add("☒" if ticks and is_on(ticks[0]) else "☐", setting)
        elif symbol := _SYMBOL_FIELD.match(field.code):
            self._add(in_font(chr(int(symbol[1])), symbol[2] or symbol[3] or setting.font), setting)
        elif fraction := _FRACTION_FIELD.match(field.code):
            self._add_apart("/".join(map(_as_term, fraction.groups())), setting)
        elif field.code.upper().split()[:1] == ["EQ"]:
            self.unread_fields += 1
            self._gap()

    def _formula(self, element: Element, setting: RunFormat) -> None:
        """Written on one line, as it would be typed."""
        parts: dict[str, list[str]] = {}
        unseen = []
        for part in element:
            for one in part.findall("{*}e") if name_of(part) == "mr" else [part]:
                count = len(self._found)
                self._visit(one, setting)
                found, self._found[count:] = self._found[count:], []
                parts.setdefault(name_of(one), []).append(join_runs(self._as_runs(found)))
                unseen += [run for run in found if run[1].look in UNSEEN and run[0]]
        self._found += [(text, own._replace(look=Look.HIDDEN)) for text, own in unseen]
        self._add_apart(_on_one_line(element, parts), setting)

    def _add(self, text: str, setting: RunFormat) -> None:
        if text:
            self._found.append((text, setting))

    def _add_apart(self, text: str, setting: RunFormat) -> None:
        self._gap()
        self._add(text, setting)
        self._gap()

    def _gap(self) -> None:
        self._found.append((GAP.text, self._plain._replace(look=GAP.look)))

    def _has_text_since(self, count: int) -> bool:
        return any(text.strip() for text, _ in self._found[count:])

    @staticmethod
    def _as_runs(found: list[tuple[str, RunFormat]]) -> list[Run]:
        """Text that was raised by hand is known by the text around it."""
        if not any(setting.rise for _, setting in found):
            return [Run(text, setting.look, setting.is_red) for text, setting in found]
        lengths = Counter[tuple[float, float]]()
        for text, setting in found:
            lengths[setting.size, setting.rise] += len(text) * (setting.look is Look.PLAIN)
        size, rise = max(lengths, key=lambda one: (lengths[one], one))
        return [
            Run(text, look_at_height(own.rise - rise, own.size, size), own.is_red)
            if own.look is Look.PLAIN and own.size
            else Run(text, own.look, own.is_red)
            for text, own in found
        ]


def _chosen_item(control: Element) -> str:
    """Of a drop-down that a program filled in without writing its text."""
    for choices in control.iterfind("{*}sdtPr/*"):
        for item in choices.iterfind("{*}listItem"):
            if (value := attribute(item, "value")) == attribute(choices, "lastValue"):
                return attribute(item, "displayText") or value
    return ""


def _as_term(text: str) -> str:
    return text if _TERM.fullmatch(text) else f"({text})"


def _on_one_line(formula: Element, parts: dict[str, list[str]]) -> str:
    def part(name: str) -> str:
        return " ".join(parts.get(name, ()))

    def sign(name: str, default: str) -> str:
        own = formula.find(f"*/{{*}}{name}")
        return default if own is None else attribute(own, "val")

    def script(name: str, table: dict[int, int], mark: str) -> str:
        text = part(name)
        is_small = all(ord(one) in table for one in text)
        return text.translate(table) if is_small else f"{mark}({text})"

    scripts = script("sub", SUBSCRIPTS, "_") + script("sup", SUPERSCRIPTS, "^")
    match name_of(formula):
        case "f":
            return f"{_as_term(part('num'))}/{_as_term(part('den'))}"
        case "rad":
            return f"{script('deg', SUPERSCRIPTS, '^')}√{_as_term(part('e'))}"
        case "d":
            inside = sign("sepChr", "|").join(parts.get("e", ()))
            return sign("begChr", "(") + inside + sign("endChr", ")")
        case "nary":
            return sign("chr", "∫") + scripts + part("e")
        case "sPre":
            return scripts + part("e")
        case "m" | "eqArr":
            return "; ".join(parts.get("e", ()))
    return part("e") + scripts + script("lim", SUBSCRIPTS, "_")

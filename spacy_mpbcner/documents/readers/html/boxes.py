"""Lay a page out as boxes within boxes, and the lines of text in them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ....core.meaning import Caveat
from ... import limits
from ..colours import WHITE
from ..runs import GAP, Look, Run, caveat_of, has_unseen, join_runs
from ..symbols import in_font
from ..widths import is_wide
from .css import Cascade, Properties, holds_on_screen
from .looks import UNKNOWN, Setting, is_gone, set_within, with_markup
from .saved import Resource, SavedPage

Attributes = Mapping[str, str | None]

_BLOCKS = (
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form frameset h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main "
    "marquee menu nav ol p pre section summary ul xmp"
)
_DISPLAYS = {
    **dict.fromkeys(_BLOCKS.split(), "block"),
    **dict.fromkeys(("thead", "tbody", "tfoot"), "table-row-group"),
    "table": "table",
    "tr": "table-row",
    "td": "table-cell",
    "th": "table-cell",
}
_UNREAD = {"head", "title", "script", "style", "template", "noframes", "noembed"}
_UNREAD |= {"rt", "rp", "datalist", "button", "annotation", "xml", "colgroup"}
_PICTURES = {"img", "svg", "canvas", "video", "audio", "embed", "object"}
_BUTTONS = {"hidden", "password", "submit", "reset", "button", "image", "file", "search"}
_ATTACHMENT = re.compile(r"\.(pdf|docx?|xlsx?|wps|et|ofd|zip|rar|7z)\b|download", re.I)
_DEEPEST_BOX = 50  # Below it, as where a page never closes its tags, only a table is a box.
_TAG = re.compile(r"<(/?)(t[dh]|div|span|font|[biu]|strong|em|center|[duo]l)[\s>]", re.I)
# Renamed, so that it is parsed as where scripts are on: as one stretch that does not show.
_NOSCRIPT = re.compile("<(/?)noscript", re.I)
# The markup's blanks stand as these until the line is whole: with a line break, and without.
_WRAP, _SPACE = "\r", "\f"
_BLANKS = re.compile(r"[ \t\n\r\f]+")
_MARKED_BLANKS = re.compile(f"[{_WRAP}{_SPACE}]+")


class HtmlLine(NamedTuple):
    text: str
    links: tuple[str, ...]  # Its stretches that lead to other pages.
    unlinked: str
    is_cut: bool  # Something unseen was left out of it.
    caveat: Caveat | None = None


@dataclass(slots=True, eq=False)
class HtmlBox:
    tag: str
    display: str
    attributes: Attributes
    children: list["HtmlBox | HtmlLine"] = field(default_factory=list)
    hidden_columns: frozenset[int] = frozenset()

    def parts(self) -> Iterator["HtmlBox | HtmlLine"]:
        """All that it holds, at any depth."""
        for child in self.children:
            yield child
            if isinstance(child, HtmlBox):
                yield from child.parts()

    def lines(self) -> Iterator[HtmlLine]:
        """Those that show some text."""
        return (one for one in self.parts() if isinstance(one, HtmlLine) and one.text)


class _Open(NamedTuple):
    """An element that the walk is inside."""

    setting: Setting
    box: HtmlBox
    boxes: int = 0
    tables: int = 0
    display: str = "block"


class Layout:
    """The page's `root`, with its frames in their places."""

    def __init__(self, saved: SavedPage) -> None:
        self.root = HtmlBox("html", "block", {})
        self.missing_frames = self.pictures = 0
        self._saved, self._elements = saved, 0
        self._runs: list[Run] = []
        self._links: list[str] = []
        self._unlinked: list[str] = []
        main = saved.main()
        self._read = {main.address}
        self._add_page(main, _Open(Setting(WHITE), self.root), 0)

    def _add_page(self, page: Resource, holder: _Open, frames: int) -> None:
        limits.refuse_past(limits.FRAME_DEPTH, frames, "files:frames_in_frames")
        self._elements += (elements := page.text.count("<") - page.text.count("</"))
        limits.refuse_past(limits.ELEMENTS, self._elements, "files:elements")
        _refuse_unclosed(page.text)
        tree = LexborHTMLParser(_NOSCRIPT.sub(r"<\1noframes", page.text))
        # Excel saves a page for each sheet, and its frames show only one.
        if sheets := tree.css("link#shLink"):
            for sheet in sheets:
                self._add_frame(sheet.attributes.get("href"), page, holder, frames)
            return
        styles = [
            self._style_sheet(one, page) for one in tree.css("style, link[rel~=stylesheet i]")
        ]
        cascade = Cascade(tree, [one for one in styles if one], elements)
        holder = holder._replace(setting=Setting(UNKNOWN if None in styles else WHITE))
        inside, node = [holder], tree.root
        path: list[LexborNode] = []
        while node is not None or path:
            if node is None:
                self._leave(inside.pop())
                node = path.pop().next
                continue
            if node.is_text_node:
                self._add(node.text_content or "", inside[-1].setting)
            elif node.tag in ("frame", "iframe"):
                own = node.attributes
                if not is_gone(_style(node, own, cascade)) and not inside[-1].setting.is_gone:
                    self._add_frame(own.get("src"), page, inside[-1], frames, own.get("srcdoc"))
            elif node.is_element_node and (entered := self._enter(node, inside[-1], cascade)):
                inside.append(entered)
                path.append(node)
                limits.refuse_past(limits.ELEMENT_DEPTH, len(path), "files:nested_elements")
                node = node.first_child
                continue
            node = node.next
        self._end_line(holder.box)

    def _style_sheet(self, node: LexborNode, page: Resource) -> str | None:
        """None if it was not saved."""
        attributes = node.attributes
        if "alternate" in (attributes.get("rel") or ""):
            return ""
        if not holds_on_screen(attributes.get("media") or ""):
            return ""
        if node.tag == "style":
            return node.text()
        sheet = self._saved.linked(attributes.get("href") or "none", page.address)
        return sheet.text if sheet else None

    def _add_frame(
        self, link: str | None, page: Resource, holder: _Open, frames: int, own: str | None = None
    ) -> None:
        self._end_line(holder.box)
        if own:
            self._add_page(Resource(page.address, own), holder, frames + 1)
        elif link and not link.startswith(("about:", "javascript:")):
            frame = self._saved.linked(link, page.address)
            if frame is None or frame.text.startswith("%PDF"):
                self.missing_frames += 1
            elif frame.address not in self._read:
                self._read.add(frame.address)
                self._add_page(frame, holder, frames + 1)

    def _enter(self, node: LexborNode, parent: _Open, cascade: Cascade) -> _Open | None:
        """None if there is nothing more to read inside it."""
        tag, attributes = node.tag or "", node.attributes
        if tag in _UNREAD:
            return None
        style = _style(node, attributes, cascade)
        if tag in ("html", "body"):  # Where these are hidden, it is only until a script has run.
            style = {name: style[name] for name in ("color", "background") if name in style}
        display = _display(tag, style, parent)
        setting = set_within(parent.setting, style, is_inline=display == "inline")
        # A hidden row stays, since the cells that span rows count it.
        if is_gone(style) and not display.startswith("table-row"):
            self._runs.append(Run(node.text(), Look.HIDDEN))
            return None
        if tag == "a" and (link := attributes.get("href")):
            is_file = _ATTACHMENT.search(link) or _ATTACHMENT.search(node.text())
            setting = setting._replace(is_link=not is_file)
            self._links.append("")
        if (shown := self._drawn(node, tag, attributes)) is not None:
            self._runs += [] if setting.is_gone else [Run("\n") if tag == "br" else GAP]
            if shown:
                self._runs += [Run(shown, setting.look, setting.is_red), GAP]
            return None
        if display.startswith("inline"):
            self._runs += [] if display == "inline" else [GAP]
            return _Open(setting, parent.box, parent.boxes, parent.tables, display)
        self._end_line(parent.box)
        box, tables = parent.box, parent.tables + (display == "table")
        limits.refuse_past(limits.TABLE_DEPTH, tables, "files:nested_tables")
        if display.startswith("table") or parent.boxes < _DEEPEST_BOX:
            parent.box.children.append(box := HtmlBox(tag, display, attributes))
            if tag == "table":
                box.hidden_columns = _hidden_columns(node, cascade)
        return _Open(setting, box, parent.boxes + 1, tables, display)

    def _leave(self, element: _Open) -> None:
        if not element.display.startswith("inline"):
            self._end_line(element.box)
        elif element.display != "inline":
            self._runs.append(GAP)

    def _drawn(self, node: LexborNode, tag: str, attributes: Attributes) -> str | None:
        """What shows in place of its content: the value of a form's field, or no text."""
        if tag == "input":
            kind = (attributes.get("type") or "").lower()
            if kind in ("checkbox", "radio"):
                return "☒" if "checked" in attributes else "☐"
            return "" if kind in _BUTTONS else attributes.get("value") or ""
        if tag == "select":  # With none selected, the first shows, but nobody chose it.
            return " ".join(one.text(strip=True) for one in node.css("option[selected]"))
        self.pictures += tag in _PICTURES
        return "" if tag in _PICTURES or tag == "br" else None

    def _add(self, text: str, setting: Setting) -> None:
        text = in_font(text, setting.font) if setting.font and not text.isspace() else text
        if not setting.keeps_blanks:
            text = _BLANKS.sub(lambda blank: _WRAP if "\n" in blank[0] else _SPACE, text)
        self._runs.append(run := Run(text.replace("\xa0", " "), setting.look, setting.is_red))
        if setting.is_link:
            self._links[-1:] = ["".join([*self._links[-1:], text])]
        elif run.look is not Look.HIDDEN:
            self._unlinked.append(text)

    def _end_line(self, box: HtmlBox) -> None:
        if any(run.text.strip() for run in self._runs):
            text = _MARKED_BLANKS.sub(_one_blank, join_runs(self._runs)).strip()
            links = tuple(filter(str.strip, self._links))
            unlinked = "".join(self._unlinked) if links else text
            looks = has_unseen(self._runs), caveat_of(self._runs)
            box.children.append(HtmlLine(text, links, unlinked, *looks))
        self._runs, self._links, self._unlinked = [], [], []


def _style(node: LexborNode, attributes: Attributes, cascade: Cascade) -> Properties:
    return with_markup(cascade.of(node, attributes.get("style") or ""), node.tag or "", attributes)


def _display(tag: str, style: Properties, parent: _Open) -> str:
    usual = _DISPLAYS.get(tag, "inline")
    display = style.get("display", usual).replace("inline-table", "table")
    if usual.startswith("table") or display in ("none", "contents", "inherit", "initial", "unset"):
        return usual
    if display.startswith("table"):
        holders = {"table-cell": ("table-row", "table"), "table-row": ("table", "table-row-group")}
        is_held = parent.display in holders.get(display, ("table",))
        display = re.sub("header|footer", "row", display)
        return display if display == "table" or is_held else "block"
    is_apart = (
        parent.display.endswith(("flex", "grid"))
        or style.get("float", "none") != "none"
        or style.get("position") in ("absolute", "fixed")
    )
    return "inline-block" if display == "inline" and is_apart else display


def _hidden_columns(table: LexborNode, cascade: Cascade) -> frozenset[int]:
    groups = (one for one in table.iter() if one.tag == "colgroup")
    hidden, index = set[int](), 0
    for column in (one for group in groups for one in group.iter() if one.tag == "col"):
        style, span = _style(column, column.attributes, cascade), span_of(column.attributes, "span")
        if style.get("display") == "none" or style.get("visibility") == "collapse":
            hidden.update(range(index, index + span))
        index += span
    return frozenset(hidden)


def span_of(attributes: Attributes, name: str, most: int = 1000, zero: int = 1) -> int:
    """Browsers read the digits at its start, and take a thousand columns at most."""
    digits = re.match(r"\s*(\d{1,9})", attributes.get(name) or "")
    return min(int(digits[1]) or zero, most) if digits else 1


def _one_blank(blank: re.Match[str]) -> str:
    """Markup that is wrapped within Chinese has no space there."""
    text, (start, end) = blank.string, blank.span()
    sides = text[start - 1 : start] + text[end : end + 1]
    return "" if _WRAP in blank[0] and sum(map(is_wide, sides)) == 2 else " "


def _refuse_unclosed(markup: str) -> None:
    """Parsing takes time with the square of the depth. A cell closes what it holds."""
    unclosed: Counter[str] = Counter()
    for closing, name in _TAG.findall(markup):
        if (name := name.lower()) in ("td", "th"):
            unclosed.clear()
        else:
            unclosed[name] = depth = max(unclosed[name] + (-1 if closing else 1), 0)
            if depth > limits.ELEMENT_DEPTH:
                limits.refuse_past(limits.ELEMENT_DEPTH, depth, "files:nested_elements")

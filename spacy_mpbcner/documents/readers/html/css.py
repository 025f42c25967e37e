"""What a page's style sheets say of each element, as far as it decides what a person reads."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from ... import limits

Properties = dict[str, str]

_WANTED = {"display", "visibility", "opacity", "float", "position", "top", "left", "text-indent"}
_WANTED |= {"height", "max-height", "width", "overflow", "color", "background", "font-size"}
_WANTED |= {"font-family", "text-decoration", "vertical-align", "white-space"}
_SAME_AS = {
    "background-color": "background",
    "background-image": "background",
    "text-decoration-line": "text-decoration",
    "font": "font-size",
}
_SCREEN = 1280  # In pixels, for rules that hold only at some widths.
_WIDTH = re.compile(r"(min|max)-width\s*:\s*([\d.]+)(px|r?em)")
_SELECTOR_PARTS = (r"#[\w-]", r"\.[^\W\d]|\[|:[a-z]", r"(?:^|[\s>+~])[a-z]")


class _Declaration(NamedTuple):
    is_important: bool
    name: str
    value: str


class _StyleRule(NamedTuple):
    selector: str
    specificity: tuple[int, ...]
    declarations: tuple[_Declaration, ...]


class Cascade:
    def __init__(self, tree: LexborHTMLParser, sheets: list[str], elements: int) -> None:
        self._rules = sorted(
            (rule for sheet in sheets for rule in _read_sheet(sheet)),
            key=lambda one: one.specificity,
        )
        limits.refuse_past(limits.STYLE_TRIES, len(self._rules) * elements, "files:style_tries")
        self._matched: defaultdict[int, list[int]] = defaultdict(list)
        self._known: dict[tuple[str | int, ...], Properties] = {}
        for index, rule in enumerate(self._rules):
            try:
                for node in tree.css(rule.selector):
                    self._matched[node.mem_id].append(index)
            except SelectolaxError:  # A browser passes over a selector that it does not know, too.
                continue

    def of(self, node: LexborNode, own: str) -> Properties:
        """`own` is its style attribute."""
        matched = self._matched.get(node.mem_id, ())
        if (key := (own, *matched)) not in self._known:
            found = [one for index in matched for one in self._rules[index].declarations]
            found = sorted([*found, *_declarations(own)], key=lambda one: one.is_important)
            self._known[key] = {one.name: one.value for one in found}
        return self._known[key]


def holds_on_screen(media: str) -> bool:
    return any(
        not re.search(r"\b(print|not|speech|prefers|forced|orientation|device)\b", query)
        and all(
            (float(size) * (1 if unit == "px" else 16) <= _SCREEN) == (side == "min")
            for side, size, unit in _WIDTH.findall(query)
        )
        for query in media.lower().split(",")
    )


@lru_cache(maxsize=32)  # The pages of one site have the same sheets.
def _read_sheet(sheet: str) -> list[_StyleRule]:
    limits.refuse_past(limits.STYLE_SHEET_LENGTH, len(sheet), "files:characters_of_style")
    return list(_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True)))


def _rules(parsed: list[Any]) -> Iterator[_StyleRule]:
    for rule in parsed:
        if rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            for selector in re.split(r",(?![^(\[]*[)\]])", tinycss2.serialize(rule.prelude)):
                counts = (len(re.findall(part, selector, re.I)) for part in _SELECTOR_PARTS)
                if not re.search("::|:before|:after|:first-l", selector):
                    yield _StyleRule(selector.strip(), tuple(counts), declarations)
        is_media = rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content
        if is_media and holds_on_screen(tinycss2.serialize(rule.prelude)):
            yield from _rules(tinycss2.parse_rule_list(rule.content, skip_comments=True))


def _declarations(block: Any) -> tuple[_Declaration, ...]:
    return tuple(
        _Declaration(one.important, name, value)
        for one in tinycss2.parse_blocks_contents(block, skip_comments=True)
        if one.type == "declaration"
        and (name := _SAME_AS.get(one.lower_name, one.lower_name)) in _WANTED
        and (value := tinycss2.serialize(one.value).strip().lower())
        and (one.lower_name, value) != ("background-image", "none")
    )

"""Brackets typed in any editor: `[[北京](LOC)银行](ORG)在[广西](LOC)设立分行`."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import accumulate, pairwise

from ...core.entities import Entity, Record, in_reading_order
from ...core.messages import Message
from ...core.overlaps import WRITABLE, resolve_overlaps
from ..sink import Sink
from ..source import FileSource, Source

_NOT_IN_LABEL = r"()（）\[\]\r\n"
# A Chinese keyboard types full-width parentheses, so both kinds hold a label.
_LABEL = rf"[(（]([^{_NOT_IN_LABEL}]{{0,200}})[)）]"
_MARK = re.compile(rf"\]{_LABEL}")
_SYNTAX = re.compile(r"(?<!\\)(\\*)([\[\]])")
_NEAR_MISS = re.compile(rf"(?:[】］]\s?|\]\s){_LABEL}|\]{_LABEL}\([A-Z][A-Z_.]+\)")
# In 财会[2019]（试行） and 审[2019](3)号, what follows the year could not be its label.
_CITATION = re.compile(
    r"\[(?:19|20|１９|２０)\d\d\][(（](?! |[^)）]{0,99}[A-Za-z]|[^\d第)）]{0,99}[年日时期额数量])"
    r"|\[\d{1,3}\][(（](?:\d+|[一二三四五六七八九十]+)[)）]"
)
_CITED = Message("formats:citations")
_LINK = re.compile(r"://|^www\.|^#|^\.{0,2}/|\.(?:png|jpe?g|gif|pdf|html?|md)$")


def matches_line(line: str) -> bool:
    return bool(_labels(line))


def _labels(line: str) -> list[str]:
    return _MARK.findall(_CITATION.sub("", line))


def has_link(line: str) -> bool:
    """Markdown writes its links as we write entities."""
    return any(map(_LINK.search, _MARK.findall(line)))


def read(source: FileSource) -> Iterator[Record]:
    known = {label for line in source.head for label in _labels(line)}
    return (parse(line, known, source) for line in source.filled_lines())


def parse(line: str, known: Container[str], source: Source) -> Record:
    """A label that is `known` from other marks makes an entity of what looks like a citation."""
    # An opening bracket is an empty part until its closing one shows that it is plain text.
    parts: list[str] = []
    opened: list[tuple[int, int]] = []
    marked: list[tuple[int, int, str]] = []
    at = 0
    while match := _SYNTAX.search(line, at):
        slashes, bracket = match.groups()
        parts.append(line[at : match.start()] + slashes[: len(slashes) // 2])
        column, at = match.end(), match.end()
        if len(slashes) % 2:
            parts.append(bracket)
        elif bracket == "[":
            opened.append((len(parts), column))
            parts.append("")
        elif not opened:
            source.bad_span("formats:unopened_bracket", column=column)
            parts.append("]")
        else:
            (index, opening), mark = opened.pop(), _MARK.match(line, at - 1)
            is_citation = bool(_CITATION.match(line, opening - 1))
            if mark and (mark[1] in known or not is_citation):
                marked.append((index, len(parts), mark[1].strip()))
                at = mark.end()
                continue
            if not is_citation and line[at : at + 1] in ("(", "（"):
                source.bad_span("formats:unclosed_label", column=column + 1)
            parts[index] = "["
            parts.append("]")
            source.note_spans(_CITED if is_citation else Message("formats:bare_brackets"))
    for index, opening in opened:
        source.bad_span("formats:unclosed_bracket", column=opening)
        parts[index] = "["
    parts.append(line[at:])
    source.note_spans(
        "formats:near_marks",
        len(_NEAR_MISS.findall(line)),
    )
    offsets = [0, *accumulate(map(len, parts))]
    entities = [Entity(offsets[first], offsets[end], label) for first, end, label in marked]
    return Record("".join(parts), entities)


def write(records: Iterable[Record], sink: Sink) -> Iterator[str]:
    for record in records:
        text = sink.on_one_line(record)
        if not text.strip():
            sink.note("formats:blank_texts_dropped")
            sink.note("formats:blank_entities_dropped", len(record.entities))
            continue
        sink.note_only_spans_kept(record)
        entities = in_reading_order(resolve_overlaps(record.entities, WRITABLE))
        sink.note("formats:crossing_dropped", len(record.entities) - len(entities))
        marks: dict[int, str] = defaultdict(str)
        for entity in entities:
            label = sink.plain_label(entity.label, rf"[{_NOT_IN_LABEL}]|^\s|\s$")
            if _CITATION.match(f"[{text[entity.start : entity.end]}]({label})"):
                label = f" {label}"
            marks[entity.start] += "["
            marks[entity.end] = f"]({label})" + marks[entity.end]
        cuts = sorted({0, *marks, len(text)})
        pieces = [marks.get(0, "")]
        for start, end in pairwise(cuts):
            pieces += [_escape(text[start:end], before_mark=end in marks), marks.get(end, "")]
        yield "".join(pieces) + "\n"


def _escape(text: str, *, before_mark: bool) -> str:
    """Backslashes are special only before a bracket, so that a Windows path reads as typed."""
    escaped = _SYNTAX.sub(r"\1\1\\\2", text)
    return escaped + text[len(text.rstrip("\\")) :] * before_mark

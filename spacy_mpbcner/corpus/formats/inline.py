"""Brackets typed in any editor: `[[北京](LOC)银行](ORG)在[广西](LOC)设立分行`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from ...core.entities import Entity, Record, in_reading_order
from ...core.overlaps import WRITABLE, resolve_overlaps
from ..sink import Sink
from ..source import FileSource, RecordError, Source

_NOT_IN_LABEL = r"()（）\[\]\r\n"
# A Chinese keyboard types full-width parentheses, so both kinds hold a label.
_LABEL = rf"[(（]([^{_NOT_IN_LABEL}]{{0,200}})[)）]"
_MARK = re.compile(rf"\]{_LABEL}")
_SYNTAX = re.compile(r"(?<!\\)(\\*)([\[\]])")
_NEAR_MISS = re.compile(rf"(?:[】］]\s?|\]\s){_LABEL}|\]{_LABEL}\([A-Z][A-Z_.]+\)")
_LINK = re.compile(r"://|^www\.|^#|^\.{0,2}/|\.(?:png|jpe?g|gif|pdf|html?|md)$")


def matches_line(line: str) -> bool:
    return bool(_MARK.search(line))


def has_link(line: str) -> bool:
    """Markdown writes its links as we write entities."""
    return any(map(_LINK.search, _MARK.findall(line)))


def read(source: FileSource) -> Iterator[Record]:
    return (_parse(line, source) for line in source.filled_lines())


def _parse(line: str, source: Source) -> Record:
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
            raise RecordError(f"the ] at column {column} has no [. Add one, or write \\].")
        elif mark := _MARK.match(line, at - 1):
            marked.append((opened.pop()[0], len(parts), mark[1].strip()))
            at = mark.end()
        elif line[at : at + 1] in ("(", "（"):
            raise RecordError(f"the label at column {column + 1} is not closed. Add its ).")
        else:
            parts[opened.pop()[0]] = "["
            parts.append("]")
            source.note("pairs of brackets with no label, kept as text")
    if opened:
        raise RecordError(f"the [ at column {opened[-1][1]} has no ]. Add one, or write \\[.")
    parts.append(line[at:])
    source.note(
        "marks like [text] (label), [text](A)(B) or 【text】(label), kept as text",
        len(_NEAR_MISS.findall(line)),
    )
    offsets = [0, *accumulate(map(len, parts))]
    entities = [Entity(offsets[first], offsets[end], label) for first, end, label in marked]
    return Record("".join(parts), entities)


def write(records: Iterable[Record], sink: Sink) -> Iterator[str]:
    for record in records:
        text = sink.on_one_line(record)
        if not text.strip():
            sink.note("blank texts dropped")
            sink.note("entities in blank texts dropped", len(record.entities))
            continue
        sink.note_only_spans_kept(record)
        entities = in_reading_order(resolve_overlaps(record.entities, WRITABLE))
        sink.note("crossing entities dropped", len(record.entities) - len(entities))
        marks: dict[int, str] = defaultdict(str)
        for entity in entities:
            label = sink.plain_label(entity.label, rf"[{_NOT_IN_LABEL}]|^\s|\s$")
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

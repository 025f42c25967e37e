"""The result, line by line: the user's own rows, and then those that we filled in."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby, zip_longest
from pathlib import Path
from typing import NamedTuple, TypeVar

from ...core.errors import warn
from ...core.messages import Message
from ...documents import describe_place
from ..mentions import Mention
from ..rows.filled import FilledRows, Gap, Row
from ..rows.pairing_documents import RowFinder
from ..rows.scoring import plain
from ..rows.user_table import UserRow, UserTable
from ..sheets.earlier_sums import STATED_EARLIER, EarlierSums
from ..sheets.entries import Entry
from ..sheets.spool import Spool
from ..sheets.words import in_words
from .column_formats import ColumnFormat, Shown
from .header import NOTE_HEADING

AS_TEXT, _ESTIMATE = "left as text", "estimate"
_CONTEXT = 40
T = TypeVar("T")


class Quote(NamedTuple):
    """A mention as its column would show it, where it stands, and the words around it."""

    text: str
    place: str
    heading: str
    words: tuple[str, str, str]


class ResultCell(NamedTuple):
    """With `reasons` it is amber. An empty one may have reasons and rivals too."""

    shown: Shown
    quote: Quote | None = None
    reasons: str = ""
    rivals: tuple[Quote, ...] = ()


class Line(NamedTuple):
    document: str
    cells: Mapping[str, ResultCell]
    note: str = ""
    is_own: bool = False


def digest_of(text: str) -> str:
    """By which a document is known again, under whatever name."""
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]


@dataclass
class Result:
    """`columns` gives the table's name for each of those that the pipeline fills in.

    Where nobody has said that the table's rows are for this input, they are kept only for the
    documents whose digests are in `taught`. Another folder may have the same names.
    """

    table: UserTable
    columns: Mapping[str, str]
    language: str
    #: The table's file, which is no document, though it may stand among them.
    file: Path | None = None
    taught: frozenset[str] | None = None
    #: To be told if a document was taught, and its rows cannot be had.
    missing: Message | None = None
    #: The way from the result to the document of this name.
    link_to: Callable[[str], Path | None] = lambda _: None
    counts: Counter[str] = field(default_factory=Counter)

    def headings(self) -> list[str]:
        names = [one.name for one in self.table.columns]
        document = self.table.document_column or Message("sheet:file").words(self.language)
        return self.arranged(names, document, NOTE_HEADING.words(self.language))

    def arranged(self, cells: Sequence[T], document: T, note: T) -> list[T]:
        at = self.table.document_position
        return [*cells[:at], document, *cells[at:], note]

    def summary(self) -> Message:
        own, filled, amber, empty = (
            self.counts[one] for one in ("own", "filled", "amber", "empty")
        )
        return Message("sheet:summary", own=own, filled=filled, amber=amber, empty=empty)

    @contextmanager
    def lines(self, entries: Iterable[Entry]) -> Iterator[Iterable[Line]]:
        """They wait on disk, since any document may turn out to be one that a row names."""
        maker, finder, is_taught = _LineMaker(self), RowFinder(self.table), False
        with ExitStack() as stack:
            ours = Spool(stack)
            for entry in entries:
                ours.extend(maker.of_document(entry))
                if self.taught is None or digest_of(entry.record.text) in self.taught:
                    finder.may_be_named(entry.name)
                    is_taught = True
            named = [(row, finder.document_of(row)) for row in self.table.rows]
            kept = [(row, name) for row, name in named if name or self.taught is None]
            if self.taught is None and (unknown := finder.unknown()):
                warn(unknown)
            elif is_taught and self.missing:
                warn(self.missing)
            elif kept and len(kept) < len(named):
                warn("sheet:rows_not_kept", count=len(named) - len(kept))
            lines = doubting_earlier_lines(self._merged(kept, ours, maker), self)
            yield Spool(stack, map(self._counted, lines))

    def _merged(
        self, kept: Sequence[tuple[UserRow, str | None]], ours: Iterable[Line], maker: "_LineMaker"
    ) -> Iterator[Line]:
        """A row that has only columns which we leave empty, such as 备注, is one to fill in."""
        filled = {*self.columns.values()}
        owned = {
            name
            for row, name in kept
            if not (name and filled.isdisjoint(row.typed) and row.answers)
        }
        listed: dict[str | None, list[Line]] = defaultdict(list)
        for row, name in kept:
            if name in owned:
                yield maker.of_own(row)
            else:
                listed[name].append(maker.of_own(row))
        for name, lines in groupby(ours, lambda line: line.document):
            if name not in owned:
                for line, own in zip_longest(lines, listed.pop(name, ())):
                    if line and own:
                        line = line._replace(cells={**own.cells, **line.cells})
                    yield line or own

    def _counted(self, line: Line) -> Line:
        self.counts["own"] += line.is_own
        self.counts["filled"] += any(one.quote for one in line.cells.values())
        is_bare = not any(one.quote or one.reasons for one in line.cells.values())
        self.counts["empty"] += is_bare and not line.is_own
        self.counts["amber"] += sum(bool(one.reasons) for one in line.cells.values())
        return line


def doubting_earlier_lines(lines: Iterable[Line], result: Result) -> Iterator[Line]:
    """A line's figures are in doubt if an earlier line of another document has them all."""
    earlier, reason = EarlierSums(), in_words(result.language, STATED_EARLIER)
    for line in lines:
        cells = {name: line.cells[name] for name in result.columns.values() if name in line.cells}
        stored = {name: one.shown.stored for name, one in cells.items()}
        figures = {name: one for name, one in stored.items() if isinstance(one, Decimal)}
        names = [plain(cells[name].shown.text) for name, one in stored.items() if one is None]
        kind, subject = (*figures.items(),), (*(names or stored.values()),)
        doubted = {
            name: cells[name]._replace(reasons=reason)
            for name, size in figures.items()
            if earlier.has(line.document, kind, size, subject) and not line.is_own
        }
        note = "\n".join(filter(None, (line.note, *doubts_of(doubted, result.language))))
        doubted = {name: one for name, one in doubted.items() if not cells[name].reasons}
        yield line._replace(cells={**line.cells, **doubted}, note=note)


class _LineMaker:
    def __init__(self, result: Result) -> None:
        self._columns, self._lang, rows = result.columns, result.language, result.table.rows
        self._formats = {
            one.name: ColumnFormat(
                one, (row.typed[one.name] for row in rows if one.name in row.typed)
            )
            for one in result.table.columns
        }

    def of_own(self, row: UserRow) -> Line:
        shown = {name: self._formats[name].of_typed(text) for name, text in row.typed.items()}
        cells = {name: ResultCell(one) for name, one in shown.items()}
        return Line(row.document, cells, row.note, is_own=True)

    def of_document(self, entry: Entry) -> Iterator[Line]:
        text = entry.record.text
        rows, gaps = FilledRows.from_json(entry.record.extra, text)
        lines = [
            self._cells(row, [one for one in gaps if one.row == number], text)
            for number, row in enumerate(rows)
        ]
        left_out: dict[str, Gap] = {}
        for gap in (one for one in gaps if one.row is None):
            earlier = left_out[gap.column].rivals if gap.column in left_out else ()
            left_out[gap.column] = gap._replace(rivals=earlier + gap.rivals)
        lines += [self._cells({}, [*left_out.values()], text)] if left_out else []
        notes = [*entry.unread]
        if text and not rows:
            notes.insert(0, Message("sheet:nothing_found").words(self._lang))
        for cells in lines if rows else [{}, *lines]:
            notes += doubts_of(cells, self._lang)
            yield Line(entry.name, cells, "\n".join(notes))
            notes = []

    def _cells(self, row: Row, gaps: Sequence[Gap], text: str) -> dict[str, ResultCell]:
        cells = {}
        for label, (mention, rivals) in row.items():
            shown = self._shown(mention)
            checks = mention.checks + format_checks(mention, shown)
            others = tuple(self._quote(one, text) for one in rivals) if checks else ()
            reasons = in_words(self._lang, *checks)
            cells[self._columns[label]] = ResultCell(
                shown, self._quote(mention, text), reasons, others
            )
        for _, label, check, rivals in gaps:
            others = tuple(self._quote(one, text) for one in rivals)
            cells[self._columns[label]] = ResultCell(
                Shown(""), None, in_words(self._lang, check), others
            )
        return {name: cells[name] for name in self._formats if name in cells}

    def _shown(self, mention: Mention) -> Shown:
        return self._formats[self._columns[mention.entity.label]].of_mention(mention)

    def _quote(self, mention: Mention, text: str) -> Quote:
        return quote_of(mention, self._shown(mention), text, self._lang)


def format_checks(mention: Mention, shown: Shown) -> tuple[str, ...]:
    """The reasons to check that come of putting it in its column."""
    if mention.is_amount and shown.stored is None:
        return (AS_TEXT,)
    return (_ESTIMATE,) if mention.is_vague else ()


def quote_of(mention: Mention, shown: Shown, text: str, lang: str) -> Quote:
    start, end = mention.entity[:2]
    parts = text[max(start - _CONTEXT, 0) : start], text[start:end], text[end : end + _CONTEXT]
    before, own, after = (" ".join(one.replace("\t", " | ").split()) for one in parts)
    headings = dict.fromkeys(filter(None, (mention.heading, mention.unit_from)))
    place = describe_place(mention.place, lang)
    return Quote(shown.text, place, "; ".join(headings), (before, own, after))


def doubts_of(cells: Mapping[str, ResultCell], lang: str) -> Iterator[str]:
    """Each with its likeliest rival. The cell's comment has the others."""
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for column, cell in cells.items():
        if cell.reasons:
            alike[cell.reasons, cell.rivals[0].text if cell.rivals else ""].append(column)
    for (reasons, rival), columns in alike.items():
        doubt = Message("sheet:doubt", columns=columns, reasons=reasons)
        whole = Message("sheet:or_else", doubt=doubt, rival=rival) if rival else doubt
        yield whole.words(lang)

"""A token a row, with its tag: BIO and its kin, Weibo, Universal NER and CoNLL-2003."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from ....core.entities import Record
from ....core.messages import Message
from ....core.overlaps import resolve_overlaps
from ...sink import Sink
from ...source import MAX_TEXT_LENGTH, FileSource, RecordError
from .column_roles import DOCUMENT_MARK, ColumnRoles, filled_rows, find_column_roles, split_cells
from .tags import TagReader, prefixed
from .tokens import CJK

#: How many marks show a labelled layout to a command that wants only texts.
ENOUGH_MARKS = 5
_WITH_POSITION = re.compile(r"(.\D*)[0-9]+")
_SENTENCE_TEXT = re.compile(r"#\s*text\s*= ?(.*)")
_LONGEST_USUAL_WORD = 3


def detect(head: Sequence[str], *, surely: bool) -> str | None:
    """Prose holds words like O, S-400 and B-cell, so the tags must behave as tags do."""
    if (roles := find_column_roles(head)) is None:
        return None
    rows = [*filter(None, map(roles.split, head))]
    _refuse_whole_sentences(rows)
    words = [row[roles.word] for row in rows]
    tags = [prefixed(row[column]) for column in roles.tags for row in rows]
    has_labels = any(tag[2:3].isalpha() for tag in tags)
    is_table = roles.word > 0 or roles.tags[-1] == roles.width - 1
    behave = (
        any(
            a[0] in "BIM" and b[0] in "IMEL" and a[2:] == b[2:] and a != b
            for a, b in pairwise(tags)
        )
        or (is_table and "O" in tags and has_labels)
        or (is_table and all(len(word) == 1 for word in words))
    )
    if surely:
        enough = max(ENOUGH_MARKS, 0.75 * len(filled_rows(head, roles.delimiter)))
        fits = behave and len(rows) >= enough
    else:
        fits = behave or (is_table and len(rows) > 1 and (has_labels or "O" in tags))
    # Weibo follows each character with its position in its word.
    numbered = [*filter(_WITH_POSITION.fullmatch, words)]
    is_weibo = len(numbered) > 0.8 * len(words) and numbered[0].endswith("0")
    return ("weibo" if is_weibo else "columns") if fits else None


def read(source: FileSource, *, positions: bool = False) -> Iterator[Record]:
    roles = find_column_roles(source.head) or ColumnRoles()
    first_rows = [*filter(None, map(roles.split, source.head))]
    _refuse_whole_sentences(first_rows)
    reader = TagReader(source, (row[column] for row in first_rows for column in roles.tags))
    for rows, places, text in _sentences(source, roles, has_begun=not first_rows):
        words = [row[roles.word] for row in rows]
        words = [*map(_without_position, words)] if positions else words
        yield reader.read(words, ([row[c] for row in rows] for c in roles.tags), places, text)


def _sentences(
    source: FileSource, roles: ColumnRoles, *, has_begun: bool
) -> Iterator[tuple[list[list[str]], list[Message | str], str | None]]:
    """Each sentence's rows, their lines, and its text if a comment gives that."""
    rows: list[list[str]] = []
    places: list[Message | str] = []
    text = None
    for line in chain(source.lines(), [""]):
        # Joining files with `cat` leaves their byte-order marks before tokens.
        line = line if rows else re.sub(r"^\ufeff(?=\S)", "", line)
        place, is_blank = source.place, not "".join(split_cells(line, roles.delimiter)).strip()
        row = None if is_blank or line.startswith(DOCUMENT_MARK) else roles.split(line)
        if line.startswith("#") and not rows and (row is None or roles.word):
            text = match[1] if (match := _SENTENCE_TEXT.fullmatch(line)) else text
            source.note("formats:comments_skipped", not roles.word)
            continue
        if row is None and not (is_blank or line.startswith(DOCUMENT_MARK)):
            row = _misfit(line, roles, source, has_begun=has_begun)
        if rows and (row is None or _opens_sentence(row, rows, roles)):
            yield rows, places, text
            rows, places, text, source.place = [], [], None, place
        if row is not None:
            rows.append(row)
            places.append(place)
            has_begun = True
        if len(rows) > MAX_TEXT_LENGTH:
            raise RecordError("formats:sentence_too_long", limit=MAX_TEXT_LENGTH)


def _misfit(
    line: str, roles: ColumnRoles, source: FileSource, *, has_begun: bool
) -> list[str] | None:
    """None for a header or a title. Any other line has a bad tag, but still gives its token."""
    row = [*roles.readings(line), split_cells(line, roles.delimiter) + [" "] * roles.width][0]
    if not has_begun and roles.is_header(line):
        return None
    if not has_begun and len(row[roles.word].strip()) != 1:
        source.note("formats:rows_above_skipped")
        return None
    source.bad_span("formats:bad_columns", width=roles.width, column=roles.tags[0] + 1, line=line)
    return row


def _opens_sentence(row: list[str], rows: list[list[str]], roles: ColumnRoles) -> bool:
    counts = ((rows[-1][column], row[column]) for column in roles.counters)
    return any(row[column] not in (" ", rows[0][column]) for column in roles.sentences) or any(
        (above + own).isdecimal() and own.zfill(20) <= above.zfill(20) for above, own in counts
    )


def _refuse_whole_sentences(rows: Sequence[Sequence[str]]) -> None:
    lengths = [len(row[0]) for row in rows if row[1:3] == ["-X-", "_"] and CJK.search(row[0])]
    if sum(lengths) > _LONGEST_USUAL_WORD * len(lengths):
        raise RecordError("formats:label_studio_conll")


def _without_position(token: str) -> str:
    if token == " ":
        return token
    if not (match := _WITH_POSITION.fullmatch(token)):
        raise RecordError("formats:no_position", token=token)
    return match[1]


def write(records: Iterable[Record], sink: Sink) -> Iterator[str]:
    """BIO, a character a line."""
    for record in records:
        text = sink.on_one_line(record, also="\t")
        if not text:
            sink.note("formats:empty_texts_dropped")
            continue
        sink.note_only_spans_kept(record)
        # With no scores to choose by, an outer entity beats those inside it.
        ranked = [one._replace(score=one.score or one.end - one.start) for one in record.entities]
        flat = resolve_overlaps(ranked, ())
        sink.note("formats:overlapping_dropped", len(ranked) - len(flat))
        tags = ["O"] * len(text)
        for start, end, label, _ in flat:
            label = sink.plain_label(label, r"\s")
            tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
        yield "".join(f"{token}\t{tag}\n" for token, tag in zip(text, tags, strict=True)) + "\n"

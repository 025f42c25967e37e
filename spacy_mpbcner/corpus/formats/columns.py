"""A token a line, with its tag: BIO and its kin, Weibo, Universal NER and CoNLL-2003."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...core.entities import Record
from ...core.overlaps import resolve_overlaps
from ..sink import Sink
from ..source import MAX_TEXT_LENGTH, FileSource, RecordError
from .tags import TAG, closes_entities, decode_tags
from .tokens import join_tokens

_CELL = re.compile(r"[^ \t]+")
_WITH_POSITION = re.compile(r"(.\D*)[0-9]+")
_SENTENCE_TEXT = re.compile(r"#\s*text\s*= ?(.*)")
_CHUNKS = ("NP", "VP", "PP")
_DOCUMENT_MARK = "-DOCSTART-"


class Layout(NamedTuple):
    width: int
    word: int
    tags: list[int]


def find_layout(head: Sequence[str]) -> Layout | None:
    """The columns that most of the first lines agree on."""
    rows = [_CELL.findall(line) for line in head if not line.startswith(("#", _DOCUMENT_MARK))]
    rows = rows or [_CELL.findall(line) for line in head]
    if not rows:
        return None
    # A space as a token leaves only the tag.
    rows = [[" ", *row] if len(row) == 1 and TAG.fullmatch(row[0]) else row for row in rows]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    full = [row for row in rows if len(row) == width]
    tags = [
        column
        for column in range(1, width)
        if 2 * sum(bool(TAG.fullmatch(row[column])) for row in full) > len(rows)
    ]
    if not tags:
        return None
    word = int(width > 2 and tags[0] > 1 and all(row[0].isdigit() for row in full))
    if word and width == 5 and 4 not in tags:
        tags = tags[:1]  # Universal NER's fourth column holds another corpus's tags.
    elif tags == [2, 3] and any(row[2][2:] in _CHUNKS for row in full):
        tags = [3]  # CoNLL-2003's third column holds phrase chunks.
    return Layout(width, word, tags)


def matches(head: Sequence[str]) -> bool:
    """Prose can hold a word like S-400, so a tag must be a plain O or name a label in letters."""
    if (layout := find_layout(head)) is None:
        return False
    rows = filter(None, (_split(line, layout) for line in head))
    tags = {row[column] for row in rows for column in layout.tags}
    return any(tag == "O" or tag[2].isalpha() for tag in tags)


def has_positions(head: Sequence[str]) -> bool:
    """Whether this is Weibo, which follows each character with its position in its word."""
    rows = [_CELL.findall(line) for line in head]
    numbered = [row for row in rows if len(row) > 1 and _WITH_POSITION.fullmatch(row[0])]
    return len(numbered) > 0.8 * len(rows) and numbered[0][0].endswith("0")


def read(source: FileSource, *, positions: bool = False) -> Iterator[Record]:
    layout = find_layout(source.head) or Layout(2, 0, [1])
    last_cells = (cell for line in source.head for cell in _CELL.findall(line)[1:])
    closed = any(TAG.fullmatch(cell) and closes_entities(cell) for cell in last_cells)
    for lines in sentences(source):
        rows: list[list[str]] = []
        text = None
        for line in lines:
            if line.startswith(_DOCUMENT_MARK):
                continue
            row = _split(line, layout)
            if line.startswith("#") and not rows and (row is None or layout.word):
                match = _SENTENCE_TEXT.fullmatch(line)
                text = match[1] if match else text
                source.note("comment lines skipped", not layout.word)
            elif row is None:
                raise RecordError(
                    f"expected {layout.width} columns, with a tag such as O or B-LOC in column "
                    f"{layout.tags[0] + 1}, but got {line!r:.80}. Correct the line."
                )
            else:
                rows.append(row)
                if positions:
                    row[layout.word] = _without_position(row[layout.word])
        if rows:
            layers = ([row[column] for row in rows] for column in layout.tags)
            spans = [span for tags in layers for span in decode_tags(tags, source, closed=closed)]
            yield join_tokens([row[layout.word] for row in rows], spans, text=text)


def read_weibo(source: FileSource) -> Iterator[Record]:
    return read(source, positions=True)


def sentences(source: FileSource) -> Iterator[Iterator[str]]:
    """Each run of lines that are not blank. `source.place` follows the line being read."""
    lines = source.lines()

    def run(first: str) -> Iterator[str]:
        start = source.place
        yield first
        for count, line in enumerate(lines):
            if not line.strip():
                break
            if count > MAX_TEXT_LENGTH:
                raise RecordError(
                    f"the sentence is over {MAX_TEXT_LENGTH:,} lines. End each with a blank line."
                )
            yield line
        source.place = start

    # Joining files with `cat` leaves their byte-order marks before tokens.
    return (run(re.sub(r"^\ufeff(?=\S)", "", line)) for line in lines if line.strip())


def _split(line: str, layout: Layout) -> list[str] | None:
    cells = _CELL.findall(line)
    by_tabs = [cell.strip(" ") or " " for cell in line.split("\t")]
    readings = [cells, by_tabs, *([[" ", *cells]] if layout.word == 0 else [])]
    for row in readings:
        if len(row) == layout.width and all(TAG.fullmatch(row[column]) for column in layout.tags):
            # With nothing before it, a lone tag may as well be a token that lost its own.
            return row if row is not readings[-1] or layout.word or line[0] in " \t" else None
    return None


def _without_position(token: str) -> str:
    if token == " ":
        return token
    if not (match := _WITH_POSITION.fullmatch(token)):
        raise RecordError(f"{token!r:.40} lacks its position in its word. Try --format columns.")
    return match[1]


def write(records: Iterable[Record], sink: Sink) -> Iterator[str]:
    """BIO, a character a line."""
    for record in records:
        text = sink.on_one_line(record, also="\t")
        if not text:
            sink.note("empty texts dropped")
            continue
        sink.note_only_spans_kept(record)
        # With no scores to choose by, an outer entity beats those inside it.
        ranked = [one._replace(score=one.score or one.end - one.start) for one in record.entities]
        flat = resolve_overlaps(ranked, ())
        sink.note("nested or overlapping entities dropped", len(ranked) - len(flat))
        tags = ["O"] * len(text)
        for start, end, label, _ in flat:
            label = sink.plain_label(label, r"\s")
            tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
        yield "".join(f"{token}\t{tag}\n" for token, tag in zip(text, tags, strict=True)) + "\n"

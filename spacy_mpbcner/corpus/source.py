"""An input being read: its lines, the place reached, and the notes taken on the way."""

import csv
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from ..core.entities import DEFAULT_SPANS_KEY
from ..core.errors import MpbcnerError, Problem
from ..core.messages import Message, as_message
from ..documents.encodings import SAMPLE_BYTES, detect_encoding
from .notes import Notes

STANDARD_STREAM = "-"
MAX_TEXT_LENGTH = 1_000_000  # spaCy's own max_length.
MAX_LINE_LENGTH = 50_000_000
MAX_MARKED_LINE_LENGTH = 5_000_000  # A text with its brackets or tags.
MAX_WHOLE_FILE_LENGTH = 500_000_000
_HEAD_LINES = 200
_HEAD_LENGTH = 1_000_000


class RecordError(Problem):
    """What is wrong with the record being read. `read_corpus` adds the file and the line."""


@dataclass(frozen=True)
class ReadOptions:
    """`labelled` is false for text to predict on, and `texts_only` takes a labelled file's texts.

    `spans_key` is where a Doc has its entities. With `skip_bad`, a document that cannot be read
    gives a record with no text, which says why. With no `encoding`, each file's own is detected.
    """

    format: str | None = None
    encoding: str | None = None
    column: str | None = None
    doccano_offsets: str | None = None
    labelled: bool = True
    texts_only: bool = False
    spans_key: str = DEFAULT_SPANS_KEY
    skip_bad: bool = False
    #: Given the name of a folder's file, whether to read it.
    is_wanted: Callable[[str], bool] | None = None

    @property
    def uses_spans(self) -> bool:
        """If not, no span is checked, and texts that nobody accepted or annotated are kept."""
        return self.labelled and not self.texts_only


class Source:
    """Where records come from. `place` is what an error or a note points to."""

    def __init__(self, name: Message | str, options: ReadOptions) -> None:
        self.name = name
        self.options = options
        self.place: Message | str = Message("corpus:the_start")
        self.notes = Notes(name)
        self.is_archive = False
        #: Whether the texts are as the file has them, with no format to take marks out.
        self.is_plain = False

    def note(self, what: Message | str, count: int = 1, /, **parameters: object) -> None:
        self.notes.add(as_message(what, **parameters), self.place, count)

    def note_spans(self, what: Message | str, count: int = 1, /, **parameters: object) -> None:
        self.note(what, count * self.options.uses_spans, **parameters)

    def bad_span(self, cause: Message | str, /, **parameters: object) -> None:
        """Stop, unless only the texts are wanted."""
        if self.options.uses_spans:
            raise RecordError(cause, **parameters)

    def error(self, cause: object) -> MpbcnerError:
        place = Message("core:within", outer=self.name, inner=self.place)
        return MpbcnerError("core:at", place=place, cause=cause)


class FileSource(Source):
    """A file or a pipe. It is read once, so detection looks only at its `head`."""

    def __init__(
        self,
        path: Path,
        name: Message | str,
        stream: "io.BufferedReader[Any]",
        options: ReadOptions,
    ):
        super().__init__(name, options)
        self.path = path
        self.stream = stream
        #: Its name, if it is a workbook's sheet.
        self.sheet: str | None = None

    def starts_with(self, *starts: bytes) -> bool:
        return self.stream.peek(max(map(len, starts))).startswith(starts)

    def inner(self, name: Message | str, content: bytes, encoding: str | None) -> "FileSource":
        """A file that this one holds."""
        stream: io.BufferedReader = io.BufferedReader(io.BytesIO(content), SAMPLE_BYTES + 1)
        options = replace(self.options, encoding=encoding)
        whole_name = Message("core:within", outer=self.name, inner=name)
        return FileSource(Path(name if isinstance(name, str) else ""), whole_name, stream, options)

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, without their line ends. A huge one is cut short."""
        return [line[:_HEAD_LENGTH].rstrip("\r\n") for line in self._head if not line.isspace()]

    def raw_lines(self, limit: int = MAX_LINE_LENGTH) -> Iterator[str]:
        """Each line, with its line end."""
        for number, line in enumerate(chain(self._head, self._lines), 1):
            self.place = Message("core:line", number=number)
            if len(line) > limit:
                raise RecordError("corpus:line_too_long", limit=limit)
            yield line

    def lines(self) -> Iterator[str]:
        return (line.rstrip("\r\n") for line in self.raw_lines(MAX_MARKED_LINE_LENGTH))

    def filled_lines(self) -> Iterator[str]:
        return (line for line in self.lines() if line.strip())

    def whole(self, limit: int = MAX_WHOLE_FILE_LENGTH) -> str:
        parts, length = [], 0
        for part in chain(self._head, self._lines):
            parts.append(part)
            length += len(part)
            if length > limit:
                raise RecordError("corpus:file_too_long", limit=limit)
        return "".join(parts)

    @cached_property
    def _head(self) -> list[str]:
        lines, filled, length = [], 0, 0
        for line in self._lines:
            lines.append(line)
            filled += not line.isspace()
            length += len(line)
            if filled >= _HEAD_LINES or length >= _HEAD_LENGTH:
                break
        return lines

    @cached_property
    def _lines(self) -> Iterator[str]:
        return self._decode()

    def _decode(self) -> Iterator[str]:
        encoding = self.options.encoding or detect_encoding(self.stream.peek())
        self._text = io.TextIOWrapper(self.stream, encoding, newline="")
        number = 1
        try:
            while line := self._text.readline(MAX_LINE_LENGTH + 1):
                yield line.removeprefix("\ufeff") if number == 1 else line
                number += 1
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):  # It met the fault while reading ahead.
                number += error.object.count(b"\n", 0, error.start)
            self.place = Message("core:line", number=number)
            raise RecordError("corpus:bad_encoding", encoding=encoding) from None


@contextmanager
def open_source(path: Path, options: ReadOptions) -> Iterator[FileSource]:
    """Open a file, or standard input for "-". A `RecordError` inside gets its file and line."""
    # The module's own limit on a cell is below our limit on a text.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH + 1))
    is_pipe = str(path) == STANDARD_STREAM
    try:
        file = io.FileIO(sys.stdin.fileno() if is_pipe else path, closefd=not is_pipe)
        # The buffer is the encoding's sample. One byte more tells chardet that the file goes on.
        with io.BufferedReader(file, SAMPLE_BYTES + 1) as stream:
            name = Message("corpus:standard_input") if is_pipe else str(path)
            source = FileSource(path, name, stream, options)
            try:
                yield source
            except RecordError as cause:
                raise source.error(cause) from None
    except OSError as error:
        raise MpbcnerError("core:cannot_read", path=error.filename or path, error=error) from None

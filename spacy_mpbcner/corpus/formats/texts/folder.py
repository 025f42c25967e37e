"""Whole files as documents, with their brat or YEDDA annotations where they have some."""

import os
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from ....core.entities import Record
from ....core.errors import MpbcnerError, warn
from ....core.long_paths import unlimited
from ....core.messages import Message
from ....core.project_folder import is_project
from ....documents import is_document, is_lock_file
from ....documents.archives import Unpacker
from ....documents.file_names import is_archive, is_delimited, is_page_folder
from ....documents.own_outputs import is_own_output
from ...notes import Notes
from ...source import MAX_TEXT_LENGTH, ReadOptions, open_source
from ...unread_labels import noting_unread_labels
from ...validation import validated
from ..tools import brat, yedda
from . import office_files, plain

FORMATS = ("brat", "documents")
_WINDOWS_OWN = ("Thumbs.db", "desktop.ini")


def takes(path: Path, options: ReadOptions) -> bool:
    if os.path.isdir(path) or options.format in FORMATS:
        return True
    if is_archive(path) and options.format in (None, "text"):
        return os.path.isfile(path) and not _holds_only_records(path)
    if options.format is not None:
        return False
    if path.suffix.lower() == ".ann":
        return os.path.isfile(path.with_suffix(".txt"))
    return path.suffix.lower() == ".txt" and options.labelled and _has_spans(path)


def read(path: Path, options: ReadOptions, *, as_document: bool = False) -> Iterator[Record]:
    """Take a folder, with its subfolders, or an archive, or one file."""
    as_document |= is_delimited(path) and os.path.isfile(path)
    reading = _Reading(path, options, as_document)
    if os.path.isdir(path):
        yield from reading.folder(_Folder(unlimited(path)))
    elif is_archive(path):
        yield from reading.archive(path, _Folder(path.parent))
    elif as_document or is_document(path):
        yield from reading.files(set(), {path}, _Folder(path.parent))
    else:
        yield from reading.files({_text_file(path)}, set(), _Folder(path.parent))
    reading.notes.report()
    if skipped := reading.skipped:
        warn("files:skipped", path=path, count=len(skipped), files=skipped)


@dataclass
class _Folder:
    """One of the user's, or the scratch folder of an archive that stands `depth` deep."""

    path: Path
    prefix: str = ""
    depth: int = 0
    unpacker: Unpacker = field(default_factory=Unpacker)

    def name_of(self, file: Path) -> str:
        """The way to it from the folder that was given."""
        own = self.unpacker.names.get(file) or file.relative_to(self.path).as_posix()
        return self.prefix + own


class _Reading:
    def __init__(self, path: Path, options: ReadOptions, as_document: bool) -> None:
        self.notes = Notes(str(path))
        self.skipped: list[Message] = []
        self._path, self._options, self._as_document = path, options, as_document
        self._has_many = os.path.isdir(path) or is_archive(path)
        self._home = path if os.path.isdir(path) else path.parent
        self._is_annotated: bool | None = None

    def folder(self, folder: _Folder) -> Iterator[Record]:
        return self.files(*_list_files(folder, self.notes), folder)

    def archive(self, file: Path, holder: _Folder) -> Iterator[Record]:
        name, depth = holder.name_of(file), holder.depth + 1
        unpacker = holder.unpacker if holder.depth else Unpacker()
        with TemporaryDirectory(dir=unlimited(Path(gettempdir()))) as scratch:
            try:
                unpacker.unpack(file, Path(scratch), depth)
            except MpbcnerError as error:
                yield self._refused(name, error.message)
            else:
                yield from self.folder(_Folder(Path(scratch), f"{name}/", depth, unpacker))

    def files(self, texts: set[Path], others: set[Path], folder: _Folder) -> Iterator[Record]:
        options, is_first = self._options, self._is_annotated is None
        if is_first:
            has_spans = options.format is None and any(map(_is_annotated, texts))
            self._is_annotated = options.uses_spans and (options.format == "brat" or has_spans)
        only_texts = self._has_many and (self._is_annotated or options.format in ("brat", "text"))
        readable = {
            one
            for one in others
            if not only_texts
            and (self._as_document or is_document(one) or is_delimited(one) or is_archive(one))
        }
        if is_first and not (texts or readable):
            code = "files:no_texts" if only_texts else "files:no_documents"
            raise MpbcnerError("core:at", place=self._path, cause=Message(code))
        # Other kinds come last, so that a run can be resumed with --skip-bad.
        for file in [*sorted(texts | readable), *sorted(others - readable)]:
            name = folder.name_of(file)
            if options.is_wanted and not (is_archive(file) or options.is_wanted(name)):
                continue
            if file not in texts and file not in readable:
                if options.skip_bad and not only_texts:
                    yield self._refused(name, Message("files:other_kind"))
                else:
                    self.notes.add("files:other_kinds_skipped", name)
            elif failure := folder.unpacker.failures.get(file):
                yield self._refused(name, failure)
            elif is_archive(file):
                yield from self.archive(file, folder)
            else:
                yield from self._file(file, name, is_text=file in texts)

    def _file(self, file: Path, name: str, *, is_text: bool) -> list[Record]:
        try:
            if is_text:
                return _read_text(file, name, bool(self._is_annotated), self._options, self.notes)
            return office_files.read(file, name, str(self._home / name))
        except MpbcnerError as error:
            cause = _without_file(error.message, {str(file), str(self._home / name)})
            return [self._refused(name, cause, error.__cause__)]

    def _refused(self, name: str, cause: Message, origin: BaseException | None = None) -> Record:
        if self._options.skip_bad:
            self.skipped.append(Message("files:skipped_file", name=name, cause=cause))
            return office_files.unread(name, cause)
        refusal = Message("core:at", place=self._home / name, cause=cause)
        if self._has_many:
            refusal = Message("files:or_skip", refusal=refusal)
        raise MpbcnerError(refusal) from origin


def _without_file(message: Message, names: set[str]) -> Message:
    """What is wrong, and on which line, for the caller to put the file's own name to."""
    match message.parameters:
        case {"place": str(name), "cause": Message() as cause} if name in names:
            return cause
        case {"place": Message(parameters={"outer": str(name), "inner": line}), "cause": cause}:
            return Message("core:at", place=line, cause=cause) if name in names else message
    return message


def _holds_only_records(path: Path) -> bool:
    """As a labelling tool's export does."""
    # If it is damaged, unpacking it says so.
    with suppress(Exception), zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        has_records = any(name.lower().endswith((".json", ".jsonl")) for name in names)
        return has_records and not any(map(is_document, names))
    return False


def _read_text(
    file: Path, name: str, annotated: bool, options: ReadOptions, notes: Notes
) -> list[Record]:
    if annotated and not _is_annotated(file):
        notes.add("files:unannotated_skipped", name)
        return []
    with open_source(file, options) as source:
        own: Iterator[Record]
        if _is_yedda(file):
            own = (replace(one, extra={"file": name}) for one in yedda.read(source))
        elif annotated:
            own = iter([Record(source.whole(MAX_TEXT_LENGTH), [], {"file": name})])
        else:
            own = plain.read_document(source, name)
        records = [validated(one, source) for one in noting_unread_labels(own, source)]
    if annotated and not _is_yedda(file):
        with open_source(file.with_suffix(".ann"), options) as source:
            records[0].entities = brat.read_entities(source, records[0].text)
            records = [validated(records[0], source)]
    notes.absorb(source.notes, name)
    return records


def _list_files(folder: _Folder, notes: Notes) -> tuple[set[Path], set[Path]]:
    """The plain texts, and the other files."""
    texts, others = set(), set()
    for file in _walk(folder.path, notes):
        if is_lock_file(file) or file.suffix == ".conf" or file.name in _WINDOWS_OWN:
            continue
        if file.suffix.lower() in (".txt", ".ann"):
            texts.add(file if _is_yedda(file) else _text_file(file))
        elif is_own_output(file):
            notes.add("files:own_outputs_skipped", folder.name_of(file))
        else:
            others.add(file)
    return texts - {file.with_suffix("") for file in texts if _is_yedda(file)}, others


def _walk(folder: Path, notes: Notes) -> Iterator[Path]:
    """The files that are not hidden or a project's. Links come last, and no folder comes twice."""
    seen, waiting = set(folder.resolve().parents), deque([folder])
    while waiting:
        current = waiting.popleft()
        if current.resolve() in seen:
            notes.add("files:links_skipped", str(current))
            continue
        seen.add(current.resolve())
        try:
            entries = sorted(one for one in current.iterdir() if not one.name.startswith("."))
        except OSError as error:
            raise MpbcnerError("core:cannot_read", path=current, error=error) from None
        for entry in entries:
            if not os.path.isdir(entry):
                yield entry
            elif is_project(entry) or is_page_folder(entry):
                continue
            elif entry.is_symlink():
                waiting.append(entry)
            else:
                waiting.appendleft(entry)


def _text_file(file: Path) -> Path:
    return file.with_suffix(".txt") if file.suffix.lower() == ".ann" else file


def _is_annotated(file: Path) -> bool:
    return _has_spans(file) or _is_yedda(file)


def _has_spans(file: Path) -> bool:
    return os.path.isfile(file.with_suffix(".ann"))


def _is_yedda(file: Path) -> bool:
    """YEDDA saves a.txt, with its marks, as a.txt.ann."""
    return file.name.lower().endswith(".txt.ann") and not os.path.isfile(_text_file(file))

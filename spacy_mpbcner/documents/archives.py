"""Unpack a .zip of documents into a scratch folder, whatever its members are called."""

import re
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from ..core.errors import MpbcnerError
from ..core.messages import Message
from . import limits
from .encodings import detect_encoding

_HAS_PASSWORD, _NAMED_IN_UTF8 = 0x1, 0x800
_UNSAFE = re.compile(r'[\0-\x1f<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)
_LONGEST_NAME = 240  # In bytes.
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)


class Unpacker:
    """For one archive and those within it, which share its limits."""

    def __init__(self) -> None:
        self._members = self._size = self._packed = 0
        #: For each file that was unpacked, its name in its archive.
        self.names: dict[Path, str] = {}
        #: Why some could not be. They are there as empty files.
        self.failures: dict[Path, Message] = {}

    def unpack(self, path: Path, folder: Path, depth: int) -> None:
        limits.refuse_past(limits.ARCHIVE_DEPTH, depth, "files:nested_archives", "files:unpack_it")
        try:
            with zipfile.ZipFile(path) as archive:
                members = _named(archive)
                self._count(path, [member for member, _ in members])
                places: dict[tuple[Path, str, bool], Path] = {}
                taken: set[str] = set()
                for member, name in members:
                    file = _place(folder, name, places, taken)
                    self.names[file] = name
                    self._write(archive, member, file)
        except (*_BROKEN, NotImplementedError) as error:
            if isinstance(error, MpbcnerError):
                raise
            raise MpbcnerError("files:not_unpacked", error=error) from error

    def _count(self, path: Path, members: list[zipfile.ZipInfo]) -> None:
        self._members += len(members)
        self._size += sum(member.file_size for member in members)
        self._packed = self._packed or path.stat().st_size
        ratio = self._size // self._packed * (self._size > limits.DENSE_BYTES)
        for limit, count, what in (
            (limits.MEMBERS, self._members, "files:members"),
            (limits.ARCHIVE_BYTES, self._size, "files:unpacked_bytes"),
            (limits.DENSITY, ratio, "files:density"),
        ):
            limits.refuse_past(limit, count, what, "files:unpack_it")

    def _write(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as copy:
            if member.flag_bits & _HAS_PASSWORD:
                self.failures[file] = Message("files:archive_password")
            # Only with these does zipfile stop at the size that the archive declares.
            elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                self.failures[file] = Message("files:unusual_compression")
            else:
                try:
                    with archive.open(member) as packed:
                        shutil.copyfileobj(packed, copy)
                except _BROKEN as error:
                    self.failures[file] = Message("files:not_unpacked", error=error)


def _named(archive: zipfile.ZipFile) -> list[tuple[zipfile.ZipInfo, str]]:
    """Its files. Windows writes their names in its own encoding, and does not say which."""
    raw = {
        one: one.orig_filename.encode("cp437")
        for one in archive.infolist()
        if not one.flag_bits & _NAMED_IN_UTF8
    }
    encoding = detect_encoding(b"\n".join(raw.values())) if raw else ""
    names = (
        (one, raw[one].decode(encoding, "replace") if one in raw else one.orig_filename)
        for one in archive.infolist()
    )
    return [(one, name.replace("\\", "/")) for one, name in names if name[-1:] not in "/\\"]


def _place(
    folder: Path, name: str, places: dict[tuple[Path, str, bool], Path], taken: set[str]
) -> Path:
    """Within `folder`. A part of the name that is unsafe, or taken, gives way to a number."""
    parts = PurePosixPath(name).parts or ("?",)
    limits.refuse_past(limits.FOLDER_DEPTH, len(parts), "files:nested_folders", "files:unpack_it")
    for index, part in enumerate(parts, 1):
        key = folder, part, index == len(parts)
        if key[2] or key not in places:
            place = folder / part
            is_unsafe = part[0] == "/" or _UNSAFE.search(part) or len(part.encode()) > _LONGEST_NAME
            suffix = re.sub(r"[^\w.]", "", PurePosixPath(part).suffix[:9])
            while is_unsafe or str(place).casefold() in taken:
                place, is_unsafe = folder / f"{len(taken)}{suffix}", False
                suffix = "-" + suffix
            taken.add(str(place).casefold())
            places[key] = place
        folder = places[key]
    return folder

"""A component's files, with a format version and checksums, in a folder or as bytes."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.numpy

from ..core.errors import MpbcnerError
from ..core.messages import Message

FORMAT_VERSION = 5
MANIFEST = "manifest.json"

Files = Mapping[str, bytes]


class Stored:
    """spaCy's four ways to save and load, for a component that says what its files are."""

    name: str

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return pack(self._to_files())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._from_files(unpack(bytes_data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_folder(self._to_files(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._from_files(read_folder(Path(path)))
        return self

    def _to_files(self) -> Files:
        raise NotImplementedError

    def _from_files(self, files: Files) -> object:
        raise NotImplementedError


def write_folder(files: Files, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in _with_manifest(files).items():
        (folder / name).write_bytes(content)


def read_folder(folder: Path) -> Files:
    def read(name: str) -> bytes | None:
        return (folder / name).read_bytes() if (folder / name).is_file() else None

    return _verified(read, folder)


def pack(files: Files) -> bytes:
    import srsly

    packed: bytes = srsly.msgpack_dumps(_with_manifest(files))
    return packed


def unpack(packed: bytes) -> Files:
    import srsly

    place = Message("pipeline:these_bytes")
    try:
        files = dict(srsly.msgpack_loads(packed))
    except (ValueError, TypeError):
        raise _damaged(place, Message("pipeline:cut_short")) from None
    return _verified(files.get, place)


def _with_manifest(files: Files) -> Files:
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    manifest = json.dumps({"format": FORMAT_VERSION, "sha256": checksums}, indent=2)
    return {**files, MANIFEST: manifest.encode()}


def _verified(read: Callable[[str], bytes | None], place: Path | Message) -> Files:
    try:
        manifest = json.loads(read(MANIFEST) or b"")
        version = int(manifest["format"])
        checksums = dict(manifest["sha256"]) if version <= FORMAT_VERSION else {}
    except (ValueError, KeyError, TypeError):
        raise _damaged(place, Message("pipeline:unreadable_file", name=MANIFEST)) from None
    if version > FORMAT_VERSION:
        raise MpbcnerError(
            "pipeline:newer_format", place=place, version=version, known=FORMAT_VERSION
        )
    files = {}
    for name, checksum in checksums.items():
        content = read(name) if Path(name).name == name else None
        if content is None:
            raise _damaged(place, Message("pipeline:missing_file", name=name))
        if hashlib.sha256(content).hexdigest() != checksum:
            raise _damaged(place, Message("pipeline:wrong_checksum", name=name))
        files[name] = content
    return _migrated(files, version)


def _migrated(files: dict[str, bytes], version: int) -> dict[str, bytes]:
    """Names stand as those versions had them. Whatever a version only added, older files lack."""
    if version < 2 and "weights.safetensors" in files:
        # The pointer did not yet read the character across a boundary.
        weights = safetensors.numpy.load(files["weights.safetensors"])
        weights["pointer.across.weight"] = np.zeros_like(weights["pointer.shared.weight"])
        files["weights.safetensors"] = safetensors.numpy.save(weights)
    if version < 4 and "component.json" in files:
        # The verifier listed its labels without words.
        learned = json.loads(files["component.json"])
        learned.setdefault("label_words", dict.fromkeys(learned.pop("labels", ()), ""))
        files["component.json"] = json.dumps(learned).encode()
    return files


def _damaged(place: Path | Message, cause: Message) -> MpbcnerError:
    return MpbcnerError("pipeline:damaged", place=place, cause=cause)

"""The originals, each pinned by its URL and its MD5."""

import csv
import hashlib
import urllib.request
from pathlib import Path
from typing import NamedTuple

from spacy_mpbcner.core.errors import MpbcnerError
from spacy_mpbcner.workflow.files.outputs import new_file

_TIMEOUT_SECONDS = 60


class Pin(NamedTuple):
    """A file with no `url` must be put in its place by hand."""

    source: str
    file: str
    md5: str
    url: str


def read_pins() -> list[Pin]:
    lines = Path(__file__).with_name("pins.tsv").read_text(encoding="utf-8").splitlines()
    return [Pin(**row) for row in csv.DictReader(lines, delimiter="\t")]


def fetch(pin: Pin, originals: Path) -> Path:
    path = originals / pin.source / pin.file
    if path.is_file():
        _check(path.read_bytes(), pin, f"{path}. Delete it to download it again")
        return path
    try:
        with urllib.request.urlopen(pin.url, timeout=_TIMEOUT_SECONDS) as response:
            content = response.read()
    except OSError as error:
        raise MpbcnerError(f"Cannot download {pin.url}: {error}. Put the file at {path}.") from None
    _check(content, pin, pin.url)
    with new_file(path, overwrite=False) as stream:
        stream.write(content)
    return path


def _check(content: bytes, pin: Pin, origin: str) -> None:
    found = hashlib.md5(content, usedforsecurity=False).hexdigest()
    if found != pin.md5:
        raise MpbcnerError(f"Expected the MD5 {pin.md5}, but found {found} in {origin}.")

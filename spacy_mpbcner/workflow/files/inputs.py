"""Refuse an output that is an input, under whatever name."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...core.errors import MpbcnerError
from ...corpus.source import STANDARD_STREAM
from ...documents.own_outputs import is_own_output

_BRAT_PARTNERS = {".txt": ".ann", ".ann": ".txt"}
# No folder is read for these, so a result that was saved among the documents can be made again.
_RESULTS = (".jsonl", ".ndjson", ".spacy", ".bio", ".svg")
_RULER_FILE = "patterns.jsonl"


def refuse_inputs(output: Path, inputs: Iterable[Path]) -> None:
    if (written := _identity(output, descriptor=1)) is None:
        return
    for given in inputs:
        for file in _files_of(given):
            folders = Path(os.path.realpath(file)).parents if os.path.isdir(output) else ()
            if (read := _identity(file)) and written in (read, *map(_identity, folders)):
                if file != given and written == read and is_own_output(file):
                    continue
                raise MpbcnerError("workflow:output_is_input", output=output, file=file)


def _files_of(path: Path) -> Iterator[Path]:
    yield path
    if partner := _BRAT_PARTNERS.get(path.suffix.lower()):
        yield path.with_suffix(partner)
    seen = set()
    for folder, subfolders, names in os.walk(path, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            subfolders.clear()
        seen.add(real)
        # A pipeline that stands among the documents is not one of them.
        subfolders[:] = [one for one in subfolders if not os.path.isfile(f"{real}/{one}/meta.json")]
        for name in names:
            if name == _RULER_FILE or not name.lower().endswith(_RESULTS):
                yield Path(folder, name)


def _identity(path: Path, descriptor: int = 0) -> tuple[int, int] | None:
    """The same through any link. "-" is the file that a shell has put on `descriptor`, if any."""
    try:
        found = os.stat(descriptor if str(path) == STANDARD_STREAM else path)
    except OSError:
        return None
    is_stored = stat.S_ISREG(found.st_mode) or stat.S_ISDIR(found.st_mode)
    return (found.st_dev, found.st_ino) if is_stored else None

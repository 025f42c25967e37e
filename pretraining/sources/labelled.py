"""The model-labelled passages: `labelled/` holds their offsets, and the originals their text."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy_mpbcner.core.entities import Entity, Record, in_reading_order

from . import cmrc, fewfc, tagged
from .fetching import Pin, fetch

NAME = "labelled"
FOLDER = Path(__file__).parent.with_name(NAME)


def _read_lines(files: Sequence[Path]) -> Iterator[Record]:
    for file in files:
        yield from map(Record, file.read_text(encoding="utf-8").split("\n"))


#: By its name in the pins, what reads a source's texts in the order that the labels count them.
READERS: dict[str, Callable[[Sequence[Path]], Iterable[Record]]] = {
    "cmrc2018": cmrc.read_paragraphs,
    "drcd": cmrc.read_simplified,
    "fewfc": fewfc.read_roles,
    "finre": _read_lines,
    "statutes": _read_lines,
    "multiconer2023": partial(tagged.read_columns, "multiconer2023"),
    "video_music_book": partial(tagged.read_columns, "video_music_book"),
}


def read_passages(originals: Path, pins: Sequence[Pin]) -> Iterator[Record]:
    """A record's `absent` names near misses: labels that nothing in it has."""
    for source, read in READERS.items():
        own = [pin for pin in pins if pin.source == source]
        if missing := [p for p in own if not (p.url or (originals / source / p.file).exists())]:
            print(f"Going on without {originals / source / missing[0].file}, which is not there.")
            continue
        rows = list(_read_rows(FOLDER / f"{source}.jsonl")) if own else []
        texts = [one.text for one in read([fetch(pin, originals) for pin in own if rows])]
        for row in rows:
            number, start, end = row["at"]
            yield _record(texts[number][start:end], row)


def read_written() -> list[Record]:
    """Those that a model wrote too, for kinds of document that no open source has."""
    files = sorted(FOLDER.glob("written/*.jsonl"))
    return [_record(row["text"], row) for file in files for row in _read_rows(file)]


def read_words() -> dict[str, list[str]]:
    """Each label's name, then another name, then a description."""
    files = sorted(FOLDER.rglob("*.tsv"))
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return {words[0]: words for line in lines for words in [line.split("\t")]}


def _read_rows(file: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, file.read_bytes().splitlines())


def _record(text: str, row: dict[str, Any]) -> Record:
    entities = [Entity(*mark[:2], label) for mark in row["marks"] for label in mark[2:]]
    return Record(text, in_reading_order(entities), {"absent": row["absent"]})

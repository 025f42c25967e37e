"""Convert the originals, and leave out the texts that overlap a benchmark."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from spacy_mpbcner.core.entities import Entity, Record, in_reading_order
from spacy_mpbcner.workflow.files.writers import save_records

from . import cmrc, dialogues, fewfc, labelled, tagged
from .cutting import cut
from .fetching import Pin, fetch, read_pins

DROPPED = Path(__file__).with_name("dropped.txt")
#: By the name of the record file: its source in the pins, and what reads that source's files.
_CONVERTERS: dict[str, tuple[str, Callable[[Sequence[Path]], Iterable[Record]]]] = {
    **{
        name: (name, partial(tagged.read_columns, name))
        for name in ("uner_gsdsimp", "multiconer2023", "video_music_book")
    },
    "massive_cn": ("massive_cn", tagged.read_massive),
    "crosswoz": ("crosswoz", dialogues.read_crosswoz),
    "kdconv": ("kdconv", dialogues.read_kdconv),
    "fewfc": ("fewfc", fewfc.read_kinds),
    "fewfc_roles": ("fewfc", fewfc.read_roles),
    "cmrc2018_qa": ("cmrc2018", cmrc.read_answers),
    "drcd_qa": ("drcd", cmrc.read_simplified_answers),
}


def build_records(originals: Path, records: Path, pins: Sequence[Pin] | None = None) -> None:
    """Write each record file that is not there yet, and download what it needs to `originals`."""
    pins = read_pins() if pins is None else pins
    dropped = set(DROPPED.read_text(encoding="utf-8").split())
    for name, (source, convert) in _CONVERTERS.items():
        path, own = records / f"{name}.jsonl", [pin for pin in pins if pin.source == source]
        if own and not path.exists():
            converted = convert([fetch(pin, originals) for pin in own])
            count = save_records(_tidied(converted, dropped), path)
            print(f"{path}: {count:,} texts", flush=True)
    if not (path := records / f"{labelled.NAME}.jsonl").exists():
        passages = labelled.read_passages(originals, pins)
        if kept := [one for one in passages if text_hash(one.text) not in dropped]:
            print(f"{path}: {save_records(kept, path):,} texts", flush=True)


def text_hash(text: str) -> str:
    """How dropped.txt names a text without quoting it."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _tidied(records: Iterable[Record], dropped: set[str]) -> Iterator[Record]:
    """A text that stands several times comes once, with the most spans that it had."""
    spans: dict[str, set[Entity]] = {}
    for record in records:
        for piece in cut(record):
            spans[piece.text] = max(spans.get(piece.text, set()), set(piece.entities), key=len)
    for text, entities in spans.items():
        if len(text) > 1 and text_hash(text) not in dropped:
            yield Record(text, in_reading_order(entities))

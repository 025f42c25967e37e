"""Blocks as plain JSON data, under a record's keys `places` and `blocks`.

`blocks` is a stored format, with these keys:
- `starts` and `ends`: each block's offsets.
- `traits`: what blocks share, such as a column's cells: `kind`, `table`, `column`, `row_span`,
  `column_span` and `meaning`. A value that is left out is 0, a span of 1, or a paragraph.
- `trait_indices`: each block's index in that list.
- `rows`: runs of blocks, as [how many, row, row's name]. Rows and columns count from 0.
- `stored`: [index, number] for each cell that shows fewer digits than Excel stores. The number is a
  string, on the scale that is shown.
- `checksum`: the CRC-32 of the text.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

from ..core.blocks import CELL, Block, Place
from ..core.entities import Record
from .inferring import infer_blocks, trimmed
from .places import are_places, list_places, pack_places, unpack_places, with_places

if TYPE_CHECKING:
    from pydantic import TypeAdapter

PLACES, BLOCKS = "places", "blocks"
_OWN = {"start": 0, "end": 0, "stored": ""}  # No two blocks share these.
_CELL_NAME = re.compile(r"[A-Z]{1,3}\d+")
_STORED = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def packed_keys(record: Record, *, with_blocks: bool = True) -> dict[str, Any]:
    """Its other keys, with its places and blocks unless it has its own use for those names."""
    file = {key: value for key, value in record.extra.items() if key == "file"}
    return file | pack(record.text, record.blocks, with_blocks=with_blocks) | record.extra


def unpacked(record: Record) -> Record:
    """The record with blocks in place of their keys."""
    ours = {key: record.extra[key] for key in (PLACES, BLOCKS) if is_ours(key, record.extra)}
    if not ours:
        return record
    extra = {key: value for key, value in record.extra.items() if key not in ours}
    return replace(record, extra=extra, blocks=unpack(record.text, ours))


def has_stale_blocks(record: Record) -> bool:
    """Whether the text was edited after its blocks were packed."""
    return is_ours(BLOCKS, record.extra) and not fits(record.text, record.extra)


def pack(text: str, blocks: Sequence[Block], *, with_blocks: bool = True) -> dict[str, Any]:
    """A column's cells differ only in their offsets and rows, so the rest is stored once."""
    keys: dict[str, Any] = {PLACES: runs} if (runs := pack_places(list_places(blocks))) else {}
    if not (blocks and with_blocks):
        return keys
    known: dict[object, int] = {}
    traits, indices = list[dict[str, Any]](), []
    for block in blocks:
        meaning = block.meaning._replace(row_name="") if block.meaning.row_name else block.meaning
        position = block.table, block.column, block.row_span, block.column_span, block.holder
        trait = block.kind, block.level, position, meaning
        if (index := known.setdefault(trait, len(known))) == len(traits):
            bare = block._replace(place={}, row=0, later_places=(), meaning=meaning)
            traits.append({k: v for k, v in _plain(bare).items() if k not in _OWN})
        indices.append(index)
    rows = groupby(blocks, lambda block: (block.row, block.meaning.row_name))
    keys[BLOCKS] = {
        "checksum": _checksum(text),
        "starts": [block.start for block in blocks],
        "ends": [block.end for block in blocks],
        "rows": [[len(list(own)), *row] for row, own in rows],
        "trait_indices": indices,
        "traits": traits,
    }
    if stored := [[at, block.stored] for at, block in enumerate(blocks) if block.stored]:
        keys[BLOCKS]["stored"] = stored
    return keys


def fits(text: str, keys: Mapping[str, Any]) -> bool:
    return is_ours(BLOCKS, keys) and keys[BLOCKS]["checksum"] == _checksum(text)


def unpack(text: str, keys: Mapping[str, Any]) -> list[Block]:
    """Without blocks that fit, as from version 0.1 or a labelling tool, they are found again."""
    places = unpack_places(keys.get(PLACES))
    if not fits(text, keys):
        cells = [] if BLOCKS in keys else _cells_at(text, places)
        return with_places(infer_blocks(text, cells), places)
    return with_places(_unpack_blocks(len(text), keys[BLOCKS]), places)


def _unpack_blocks(length: int, packed: Mapping[str, Any]) -> list[Block]:
    """Raises ValueError if they were damaged."""
    starts, ends, runs, indices, traits, stored = _checker().validate_python(
        [
            *(packed.get(key) for key in ("starts", "ends", "rows", "trait_indices")),
            [one | _OWN for one in packed["traits"] if isinstance(one, dict)],
            packed.get("stored", []),
        ]
    )
    offsets = [0, *(at for pair in zip(starts, ends, strict=True) for at in pair), length]
    if any(first > second for first, second in pairwise(offsets)):
        raise ValueError
    counts = [count for count, _, _ in runs]
    if sum(map(abs, counts)) != len(starts) or not set(indices) <= set(range(len(traits))):
        raise ValueError
    rows = (row for count, *row in runs for _ in range(count))
    blocks = []
    for start, end, (row, name), index in zip(starts, ends, rows, indices, strict=True):
        trait = traits[index]
        meaning = trait.meaning._replace(row_name=name) if name else trait.meaning
        blocks.append(trait._replace(start=start, end=end, row=row, meaning=meaning))
    for index, figure in stored:
        if not (0 <= index < len(blocks) and _STORED.fullmatch(figure)):
            raise ValueError
        blocks[index] = blocks[index]._replace(stored=figure)
    return blocks


@cache
def _checker() -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    numbers = list[int]
    rows = list[tuple[int, int, str]]
    stored = list[tuple[int, str]]
    return TypeAdapter(tuple[numbers, numbers, rows, numbers, list[Block], stored])


def _plain(value: Any) -> Any:
    """A named tuple becomes an object, without the fields that have their defaults."""
    if not isinstance(value, tuple):
        return value
    if (defaults := getattr(value, "_field_defaults", None)) is None:
        return [*map(_plain, value)]
    fields = value._asdict().items()  # type: ignore[attr-defined]
    return {key: _plain(one) for key, one in fields if key not in defaults or one != defaults[key]}


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


def is_ours(key: str, keys: Mapping[str, Any]) -> bool:
    if key == PLACES:
        return are_places(keys.get(PLACES))
    match keys.get(BLOCKS) if key == BLOCKS else None:
        case {"checksum": int(), "traits": [*_]}:
            return True
    return False


def _cells_at(text: str, places: Sequence[tuple[int, Place]]) -> list[Block]:
    """The cells that the places name. A text that is all one cell is no table."""
    found = [
        (*address, span)
        for (start, place), (end, _) in pairwise([*places, (len(text), {})])
        if len(places) > 1 and (address := _address(place)) and (span := trimmed(text, start, end))
    ]
    blocks: list[Block] = []
    numbers: dict[object, int] = {}
    for (table, row), own in groupby(found, lambda cell: cell[:2]):
        cells = list(own)
        # Word's places count a merged cell as one, so only rows of one length line up.
        shape = table if isinstance(table, str) else (table, cells[-1][2])
        number = numbers.setdefault(shape, len(numbers) + 1)
        blocks += [Block(*at, CELL, table=number, row=row, column=n) for _, _, n, at in cells]
    return blocks


def _address(place: Place) -> tuple[str | int, int, int] | None:
    from xlsxwriter.utility import xl_cell_to_rowcol

    match place:
        case {"table": int(table), "row": int(row), "column": int(column)}:
            return table, row - 1, column - 1
        case {"sheet": str(sheet), "cell": str(cell)} if _CELL_NAME.fullmatch(cell):
            row, column = xl_cell_to_rowcol(cell)
            return sheet, row, column
    return None

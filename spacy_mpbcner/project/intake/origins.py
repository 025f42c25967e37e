"""Tell which documents a newly read folder replaces: its own, also from before it moved."""

import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ...core.errors import warn
from ..store.documents import Filed
from ..store.sources import ADDED


@dataclass
class Succession:
    leaving: set[int] = field(default_factory=set)
    #: The origins that it was moved or copied from.
    earlier: set[str] = field(default_factory=set)
    #: The documents of a folder that it is a copy of, which it does not have as they are.
    uncopied: list[Filed] = field(default_factory=list)


def origin_of(path: Path) -> str:
    return ascii(str(path.resolve()))


def path_of(origin: str) -> Path:
    return Path(origin[1:-1].encode().decode("unicode_escape"))


def find_succession(
    before: list[Filed], read: Collection[Filed], origin: str, *, is_new: bool
) -> Succession:
    """`before` holds the project's documents as they were until `origin` gave those of `read`."""
    present, names = {one.id for one in read}, {one.file_name for one in read}
    checksums, found = {one.checksum for one in read}, Succession()
    by_origin = defaultdict(list)
    for one in before:
        by_origin[one.origin].append(one)
    found.leaving = {one.id for one in by_origin.pop(origin, [])} - present
    by_origin.pop(ADDED, None)
    for earlier, own in by_origin.items() if read and origin != ADDED else ():
        path, left = path_of(earlier), [one for one in own if one.id not in present]
        inside = {one.id for one in left if (path / one.name).is_relative_to(path_of(origin))}
        known = sum(one.file_name in names or one.checksum in checksums for one in own)
        if inside or not is_new:
            found.leaving |= inside
        elif 2 * known >= len(own) and not os.path.exists(path):
            found.earlier.add(earlier)
            found.leaving |= {one.id for one in left}
            if left:
                warn("project:folder_moved", earlier=path, count=len(left))
        # Next year's files may have the same names, but not the same text.
        elif 2 * sum(one.checksum in checksums for one in own) >= len(own):
            found.earlier.add(earlier)
            found.uncopied += left
    return found

"""Tell which documents a newly read folder replaces: its own, also from before it moved."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from ...core.errors import warn
from ..store.documents import Filed


def origin_of(path: Path) -> str:
    return ascii(str(path.resolve()))


def replaced(before: list[Filed], read: Collection[Filed], origin: str) -> Iterator[int]:
    """`before` holds the project's documents as they were until `origin` gave those of `read`."""
    present, names = {one.id for one in read}, {one.file_name for one in read}
    checksums, folder = {one.checksum for one in read}, _path_of(origin)
    by_origin = defaultdict(list)
    for one in before:
        by_origin[one.origin].append(one)
    for earlier, own in by_origin.items():
        path, left = _path_of(earlier), [one for one in own if one.id not in present]
        inside = [one.id for one in left if (path / one.name).is_relative_to(folder)]
        known = sum(one.file_name in names or one.checksum in checksums for one in own)
        if earlier == origin:
            yield from (one.id for one in left)
        elif inside:
            yield from inside
        elif left and 2 * known >= len(own):
            if os.path.exists(path):
                # It may be a copy, or next year's files under the same names.
                warn("project:folder_alike", earlier=path, count=len(left))
            else:
                warn("project:folder_moved", earlier=path, count=len(left))
                yield from (one.id for one in left)


def _path_of(origin: str) -> Path:
    return Path(origin.strip("'\"").encode().decode("unicode_escape"))

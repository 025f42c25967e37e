"""Find the documents that may be other versions of earlier ones, and take the user's answer."""

from collections.abc import Collection, Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import PurePosixPath
from typing import Literal

from ...documents.file_names import has_document_suffix
from ..rows.spreadsheet import place_waiting_rows
from ..store import documents, sources, versions
from ..store.database import Database, transaction
from ..store.documents import Filed
from ..store.versions import Pair
from .carrying import are_alike, carry_work

_MOST_COMPARED = 10


def pair_up(earlier: Collection[Filed], later: Collection[Filed]) -> list[tuple[Filed, Filed]]:
    """Each later file with an earlier one of its text, or else of its name and nearest path."""
    known = {key: one for one in earlier for key in _keys(one)}
    pairs = {}
    for new in later:
        if old := next((known[key] for key in _keys(new) if key in known), None):
            pairs[new.origin, new.name] = old, new
    return [*pairs.values()]


def pair_renamed(
    db: Database, uncopied: Collection[Filed], later: Collection[Filed]
) -> Iterator[tuple[Filed, Filed]]:
    """In a copy of a folder, a file may have been both edited and renamed."""
    by_id = {one.id: one for one in later}
    for old in uncopied if later else ():
        sharing = [by_id[n] for n in documents.sharing_passages(db, old.id) if n in by_id]
        candidates = [*dict.fromkeys([*sharing, *later])][:_MOST_COMPARED]
        if new := next((one for one in candidates if are_alike(db, old, one)), None):
            yield old, new


def pair_across_origins(db: Database) -> None:
    """An earlier release left both versions of a file that was edited in a copied folder."""
    if versions.were_sought(db):
        return
    earlier, pairs = list[Filed](), list[Pair]()
    by_origin = attrgetter("origin")
    groups = groupby(sorted(documents.present_documents(db), key=by_origin), by_origin)
    for own in sorted([*group] for _, group in groups):
        pairs += [(old.id, new.id) for old, new in pair_up(earlier, own)]
        earlier += own
    versions.write_pairs(db, pairs)


def settle(
    db: Database, pairs: Collection[Pair], keep: Literal["earlier", "later", "both"]
) -> None:
    """The one that stays gets the work that was done on the other."""
    filed = {one.id: one for one in documents.present_documents(db)}
    for pair in pairs:
        with transaction(db):
            if pair not in (waiting := versions.open_pairs(db)):
                continue
            versions.write_pairs(db, {*waiting} - {pair})
            gone, kept = (filed[one] for one in (pair if keep == "later" else pair[::-1]))
            if keep != "both":
                carry_work(db, [gone], [kept])
            sources.remove_files(db, [] if keep == "both" else [(gone.origin, gone.name)])
    place_waiting_rows(db)


def _keys(document: Filed) -> Iterator[object]:
    """The best first. A record's number or id is no file's name, and an empty text is nobody's."""
    if document.checksum:
        yield document.checksum
        parts = PurePosixPath(document.name).parts if has_document_suffix(document.name) else ()
        yield from (parts[at:] for at in range(len(parts)))

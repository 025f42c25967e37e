"""After a reading, let what it brought take the place of earlier versions."""

from ...core.errors import warn
from ..store import documents, sources, versions
from ..store.database import Database, transaction
from ..store.documents import Filed
from .carrying import are_alike, carry_work
from .origins import find_succession
from .pairing import pair_renamed, pair_up


def replace_earlier(
    db: Database, before: list[Filed], read: list[Filed], origin: str, last_known: int
) -> None:
    """Their work goes to what took their place, and confirmed passages that find none stay.

    Where a new document only may be another's version, both stay and the user is asked.
    """
    known = [one for one in before if one.id <= last_known]
    arrived = [one for one in read if one.id > last_known]
    is_new = all(one.origin != origin for one in known)
    succession = find_succession(before, read, origin, is_new=is_new)
    copied = {
        old.id
        for old, new in pair_up(succession.uncopied, arrived)
        if new.name == old.name and are_alike(db, old, new)
    }
    if copied:
        warn("project:folder_copied", count=len(copied))
    leaving = succession.leaving | copied
    gone = [one for one in before if one.id in leaving]
    heirs = {old.id: new.id for old, new in pair_up(gone, arrived)}
    successors = {*heirs.values()}
    fresh = [one for one in arrived if one.id not in successors]
    doubtful = pair_up([one for one in known if one.id not in leaving], fresh)
    paired = leaving | {one.id for pair in doubtful for one in pair}
    doubtful += pair_renamed(
        db, *([one for one in own if one.id not in paired] for own in (succession.uncopied, fresh))
    )
    # The later version of another folder's file may have stood beside it for a while.
    moved = {one.file_name for one in gone if one.origin != origin}
    later = [one for one in read if one.id > last_known or one.file_name in moved]
    carry_work(db, gone + documents.retired_with_work(db), later)
    with transaction(db):
        pairs = [(heirs.get(old, old), heirs.get(new, new)) for old, new in versions.open_pairs(db)]
        versions.write_pairs(db, pairs + [(old.id, new.id) for old, new in doubtful])
        sources.move_removals(db, succession.earlier, origin)
        for number in leaving:
            documents.retire_document(db, number)

"""Run the final model over the documents. A stopped run goes on from the last whole one."""

from collections.abc import Callable

from ..intake.cutting import Excerpt, cut
from ..store.database import Database, transaction
from ..store.documents import count_characters, whole_documents
from ..store.guesses import Guess, write_final_guesses

MODEL = "model"
# In characters. Progress is told after about this many.
_BATCH = 2000


def read_all(
    db: Database, guess: Callable[[list[str]], list[list[Guess]]], attend: Callable[[float], None]
) -> None:
    total, left = count_characters(db), count_characters(db, unread=True)
    found: dict[int, list[Guess]] = {}
    batch: list[tuple[int, Excerpt]] = []

    def flush(unfinished: int | None) -> None:
        nonlocal left
        texts = [part.text for _, part in batch]
        for (number, part), spans in zip(batch, guess(texts), strict=True):
            found[number] += [(s + part.start, e + part.start, n, p) for s, e, n, p in spans]
        with transaction(db):
            for number in found.keys() - {unfinished}:
                write_final_guesses(db, number, found.pop(number))
        left -= sum(map(len, texts))
        batch.clear()
        attend(1 - left / (total or 1))

    for number, record in whole_documents(db, unread=True):
        found[number] = []
        for part in cut(record, _BATCH):
            if sum(len(one.text) for _, one in batch) + len(part.text) > _BATCH:
                flush(number)
            batch.append((number, part))
    flush(None)

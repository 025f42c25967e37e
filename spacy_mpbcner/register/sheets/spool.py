"""Rows that wait on disk, so that memory does not grow with the number of documents."""

import heapq
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any

_SORTED_AT_ONCE = 20_000


class Spool:
    """Written first, and then read. The file has no name, so only our own rows are unpickled."""

    def __init__(self, stack: ExitStack, rows: Iterable[Any] = ()) -> None:
        self._file, self._count = stack.enter_context(tempfile.TemporaryFile()), 0  # noqa: SIM115
        self.extend(rows)

    def extend(self, rows: Iterable[Any]) -> None:
        for row in rows:
            pickle.dump(row, self._file)
            self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))


def sorted_on_disk(rows: Iterable[Any]) -> Iterator[Any]:
    with ExitStack() as stack:
        rest, runs = iter(rows), []
        while run := sorted(islice(rest, _SORTED_AT_ONCE)):
            runs.append(Spool(stack, run))
        yield from heapq.merge(*runs)

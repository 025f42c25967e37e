"""Counts of what reading or writing had to drop, repair or doubt."""

from collections import Counter

from ..core.errors import warn


class Notes:
    def __init__(self, name: str) -> None:
        self._name = name
        self._counts: Counter[str] = Counter()
        self._first_places: dict[str, str] = {}

    def add(self, what: str, place: str, count: int = 1) -> None:
        """`what` is a plural phrase, such as "empty spans dropped"."""
        if count:
            self._counts[what] += count
            self._first_places.setdefault(what, place)

    def absorb(self, other: "Notes", place: str) -> None:
        for what, count in other._counts.items():
            self.add(what, place, count)

    def report(self) -> None:
        for what, count in self._counts.items():
            warn(f"{self._name}: {what}: {count:,} (first at {self._first_places[what]})")

"""Counts of what reading or writing had to drop, repair or doubt."""

from collections import Counter

from ..core.errors import warn
from ..core.messages import Message, as_message

_MOST_LISTED = 50


class Notes:
    def __init__(self, name: Message | str) -> None:
        self._name = name
        self._counts: Counter[Message] = Counter()
        self._places: dict[Message, list[Message | str]] = {}

    def add(
        self, what: Message | str, place: Message | str, count: int = 1, *, listed: bool = False
    ) -> None:
        """`what` words a plural, such as "empty spans dropped". `listed` names each place."""
        if count:
            what = as_message(what)
            self._counts[what] += count
            places = self._places.setdefault(what, [])
            if len(places) < (_MOST_LISTED if listed else 1):
                places.append(place)

    def absorb(self, other: "Notes", place: str) -> None:
        for what, count in other._counts.items():
            self.add(what, place, count)

    def report(self) -> None:
        for what, count in self._counts.items():
            warn("corpus:note", name=self._name, what=what, count=count, places=self._places[what])

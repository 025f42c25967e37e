"""Count a file's paragraphs and tables, and the places where its text is left out."""

from collections import Counter

from ...core.blocks import Place
from ...core.messages import Message
from ..places import place_message


class Places(Counter[str]):
    """How many of each kind have been passed."""

    def peek(self, kind: str) -> Place:
        return {kind: self[kind] + 1}

    def take(self, kind: str) -> Place:
        self[kind] += 1
        return {kind: self[kind]}


class LeftOut:
    """Counts the places that hold text which the page does not show."""

    def __init__(self) -> None:
        self._count = 0
        self._first: Place = {}

    def add(self, place: Place) -> None:
        self._count += 1
        self._first = self._first or place

    def notes(self, remedy: Message) -> list[Message]:
        if not self._count:
            return []
        first = place_message(self._first)
        return [Message("office:left_out", count=self._count, first=first, remedy=remedy)]

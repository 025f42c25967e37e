"""What was left out of a file, and on which pages."""

from collections import defaultdict
from itertools import groupby

from ....core.messages import Message


class Troubles:
    def __init__(self) -> None:
        self._pages: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, code: str, number: int) -> None:
        """`code` is that of a message with no parameters."""
        self._pages[code].add(number)

    def notes(self) -> list[Message]:
        return [
            Message("pages:on", pages=_named(numbers), what=Message(code))
            for code, numbers in self._pages.items()
        ]


def _named(numbers: set[int]) -> Message:
    """As in "pages 1-3, 7"."""
    ordered = enumerate(sorted(numbers))
    runs = [[n for _, n in run] for _, run in groupby(ordered, lambda pair: pair[1] - pair[0])]
    named = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    if len(numbers) == 1:
        return Message("pages:one_page", number=named[0])
    return Message("pages:several_pages", numbers=named)

"""BIO, IOB1, BIOES, BMES and BILOU tags, as `B-PER` or `PER-B`. One reading serves them all."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ....core.entities import Record
from ....core.messages import Message
from ....core.partial import PARTIAL
from ...source import Source
from .tokens import TokenSpan, join_tokens

TAG = re.compile(r"O|[BIMESLU][-_].+|[^\W\d][\w.-]*[-_][BIMESLU]")
_OPENS, _CLOSES = "BSU", "ELSU"
_BROKEN = Message("formats:broken_tags")
_UNOPENED = Message("formats:opens_inside")
_UNCLOSED = Message("formats:no_closing_tag")


def prefixed(tag: str) -> str:
    return (
        tag if tag == "O" or (tag[0] in "BIMESLU" and tag[1] in "-_") else f"{tag[-1]}-{tag[:-2]}"
    )


class TagReader:
    """Learns as it reads whether the file closes its entities. If so, a slip is no entity."""

    def __init__(self, source: Source, first_tags: Iterable[str]) -> None:
        self._source = source
        self._letters = Counter(prefixed(tag)[0] for tag in first_tags)

    def read(
        self,
        tokens: Sequence[str],
        layers: Iterable[Sequence[str]],
        places: Sequence[Message | str],
        text: str | None = None,
    ) -> Record:
        """`places` has each token's line. A sentence with a slip is only partly labelled."""
        wanted = layers if self._source.options.uses_spans else ()
        spans = [span for tags in wanted for span in self._decode([*map(prefixed, tags)], places)]
        extra = {PARTIAL: True} if None in spans else {}
        self._source.place = places[0]
        return join_tokens(tokens, filter(None, spans), extra, text=text)

    def _decode(
        self, tags: list[str], places: Sequence[Message | str]
    ) -> Iterator[TokenSpan | None]:
        self._letters.update(tag[0] for tag in tags)
        closed = 2 * (self._letters["E"] + self._letters["L"]) > self._letters["B"] > 0
        note, start = self._source.notes.add, 0
        for end, (last, following) in enumerate(zip(tags, [*tags[1:], "O"], strict=True), 1):
            goes_on = following[0] not in _OPENS + "O" and (closed or following[2:] == last[2:])
            if goes_on and last[0] not in _CLOSES + "O":
                continue
            opens, labels = tags[start][0] in _OPENS, {tag[2:] for tag in tags[start:end]}
            is_whole = opens and last[0] in _CLOSES and len(labels) == 1
            if last != "O" and closed and not is_whole:
                note(_BROKEN, places[start], listed=True)
                yield None
            elif last != "O":
                note(_UNOPENED, places[start], not opens)
                note(_UNCLOSED, places[start], last[0] == "M")
                yield start, end, last[2:]
            start = end

"""Make a text from a corpus's tokens."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ....core.entities import Entity, Record
from ...source import RecordError

_WORD = re.compile(r"\w.")
CJK = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef\U00020000-\U0003ffff]")
#: Token indices, with the end exclusive, and the label.
TokenSpan = tuple[int, int, str]


def join_tokens(
    tokens: Sequence[str],
    spans: Iterable[TokenSpan],
    extra: dict[str, Any] | None = None,
    *,
    text: str | None = None,
) -> Record:
    """`text` is the sentence as it was written, if the corpus has it and the tokens fit it."""
    starts = _find_starts(tokens, text) if text is not None else None
    if text is None or starts is None:
        text, starts = _join(tokens)
    entities = []
    for start, end, label in spans:
        if not 0 <= start <= end <= len(tokens):
            raise RecordError(
                "formats:outside_tokens", start=start, end=end, label=label, count=len(tokens)
            )
        offsets = (starts[start], starts[end - 1] + len(tokens[end - 1])) if end > start else (0, 0)
        entities.append(Entity(*offsets, label))
    return Record(text, entities, extra or {})


def _join(tokens: Sequence[str]) -> tuple[str, list[int]]:
    """English words get spaces between them. Chinese gets one only between two Latin words."""
    unspaced = not any(map(_WORD.search, tokens)) or any(map(CJK.search, tokens))
    parts, starts, length, previous = [], [], 0, ""
    for token in tokens:
        meeting = previous[-1:] + token[:1]
        latin = meeting.isascii() and meeting.isalnum() and not meeting.isdigit()
        spaced = (latin and len(previous + token) > 2) if unspaced else True
        gap = " " if previous and spaced else ""
        parts.append(gap + token)
        starts.append(length + len(gap))
        length += len(parts[-1])
        previous = token
    return "".join(parts), starts


def _find_starts(tokens: Sequence[str], text: str) -> list[int] | None:
    starts, at = [], 0
    for token in tokens:
        start = text.find(token, at)
        if start < 0 or text[at:start].strip():
            return None
        starts.append(start)
        at = start + len(token)
    return None if text[at:].strip() else starts

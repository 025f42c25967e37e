"""Find the user's answers in their documents, by text or by value."""

from collections.abc import Sequence
from decimal import Decimal
from difflib import SequenceMatcher

from .candidates import FIGURE, TEXT, Candidate
from .scoring import plain, same_value
from .user_table import Answer

_LEAST_LIKENESS = 0.5


def stands_as(answer: Answer, text: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates that give this answer, and their repeats."""
    words = plain(answer.text)

    def gives(one: Candidate) -> bool:
        if one.value and answer.value:
            return same_value(one.value, answer.value)
        return words in (plain(one.name), plain(text[one.start : one.end]))

    identities = {one.identity for one in candidates if gives(one)}
    return [one for one in candidates if one.identity in identities]


def nearest_text(answer: Answer, candidates: Sequence[Candidate]) -> str:
    """What the user may have meant by an answer that is not there, or ""."""
    words, wanted = plain(answer.text), answer.value and answer.value.value

    def likeness(one: Candidate) -> float:
        spellings = [(words, plain(one.name))]
        if one.value and wanted is not None:
            spellings.append((_digits(wanted), _digits(one.value.value)))
        return max(SequenceMatcher(None, *pair).ratio() for pair in spellings)

    kind = FIGURE if isinstance(wanted, Decimal) else TEXT
    own = (one for one in candidates if kind in one.kinds or (one.value and wanted is not None))
    best = max(own, key=likeness, default=None)
    return best.name if best and likeness(best) >= _LEAST_LIKENESS else ""


def _digits(value: Decimal | str) -> str:
    return value if isinstance(value, str) else f"{value.normalize():f}"

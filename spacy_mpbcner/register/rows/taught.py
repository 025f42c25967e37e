"""The user's documents, with the places of their answers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...core.entities import Entity, Record
from ...core.matching import Matcher
from ...core.spelling import fold, narrow
from ..values.figures import Figures
from .candidates import NAME_LABELS, Candidate, Edges
from .features import Evidence
from .lessons import NotFound
from .locating import nearest_text, stands_as
from .scoring import plain
from .user_table import Answer, Answers

#: A column is learned if at least this share of its answers stand in their documents.
_LEAST_FOUND = 1 / 3


class Taught(NamedTuple):
    """A document, the model's spans in it, and the user's rows for it."""

    record: Record
    entities: Sequence[Entity]
    rows: Sequence[Answers]


class Located(NamedTuple):
    evidence: Evidence
    answers: Sequence[Answers]
    #: For each row and filled column, the candidates that give the answer. There may be none.
    rows: Sequence[Mapping[str, frozenset[Candidate]]]

    def of(self, column: str) -> list[frozenset[Candidate]]:
        return [row[column] for row in self.rows if column in row]


def learn_edges(taught: Sequence[Taught]) -> Edges:
    """A column has long names unless its answers are figures, codes, organisations or people."""
    typed, long = Counter[str](), Counter[str]()
    before, endings, after = Counter[str](), Counter[str](), Counter[str]()
    for record, entities, rows in taught:
        text = narrow(record.text)
        known = {fold(text[one.start : one.end]) for one in entities if one.label in NAME_LABELS}
        answers = {(name, fold(one.text), one.value) for row in rows for name, one in row.items()}
        own = {
            (name, words)
            for name, words, value in answers
            if not (value or words in known or words.isascii())
        }
        typed.update(name for name, _, _ in answers)
        long.update(name for name, _ in own)
        spans = [one[:2] for one in Matcher(words for _, words in own).find(text)]
        before.update({text[max(start - 2, 0) : start] for start, _ in spans})
        endings.update({text[max(end - 2, 0) : end] for _, end in spans})
        after.update({text[end : end + 2] for _, end in spans})
    shared = (
        sorted(words for words, count in own.items() if count > 1 and words.isalpha())
        for own in (before, endings, after)
    )
    columns = (name for name in sorted(long) if long[name] * 3 >= typed[name])
    return Edges(tuple(columns), *map(tuple, shared))


def locate(taught: Taught, edges: Edges) -> Located:
    record = taught.record
    evidence = Evidence(Figures(record.text, record.blocks), taught.entities, edges)
    places = {
        own: frozenset(stands_as(Answer(*own), record.text, evidence.candidates))
        for own in {one[:2] for row in taught.rows for one in row.values()}
    }
    rows = [{name: places[one[:2]] for name, one in row.items()} for row in taught.rows]
    return Located(evidence, taught.rows, rows)


def is_in_the_text(column: str, documents: Sequence[Located]) -> bool:
    """A serial number stands somewhere in most documents, by chance."""
    typed = [row[column].text for one in documents for row in one.answers if column in row]
    numbers = [int(one) for one in typed if one.isdecimal() and len(one) < 6]
    is_serial = len(numbers) == len(typed) > 2 and (
        max(numbers) - min(numbers) < len({*numbers}) and len({*numbers}) * 2 > len(numbers)
    )
    found = sum(bool(own) for one in documents for own in one.of(column))
    return found >= max(_LEAST_FOUND * len(typed), 1) and not is_serial


def not_found(
    taught: Sequence[Taught], documents: Sequence[Located], absent: Sequence[str]
) -> Iterator[NotFound]:
    for number, (own, (evidence, answers, rows)) in enumerate(zip(taught, documents, strict=True)):
        text, missed = plain(evidence.text), dict[tuple[str, str], Answer]()
        for given, row in zip(answers, rows, strict=True):
            for name, answer in given.items():
                is_there = row[name] or (not answer.value and plain(answer.text) in text)
                if not is_there and name not in absent:
                    missed.setdefault((name, answer.text), answer)
        for (name, _), answer in missed.items():
            nearest = nearest_text(answer, evidence.candidates)
            yield NotFound(own.record.name(number + 1), name, answer, nearest)

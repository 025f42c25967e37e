"""What the user is told when their table has been learned."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.messages import Message
from .scoring import RowScores
from .user_table import Answer

_MOST_LISTED = 20


class NotFound(NamedTuple):
    document: str
    column: str
    answer: Answer
    #: The likest text in the document, if any is like it.
    nearest: str


class Lessons(NamedTuple):
    not_found: Sequence[NotFound] = ()
    #: The columns that are hardly ever in the text. They are left empty.
    absent_columns: Sequence[str] = ()
    #: On each of the user's documents, by what the others taught. None with under three.
    expected: RowScores | None = None
    documents: int = 0

    def messages(self) -> list[Message]:
        return [*self.troubles(), *self.expectations()]

    def troubles(self) -> Iterator[Message]:
        for document, column, answer, nearest in self.not_found[:_MOST_LISTED]:
            cell = f"{column} {answer.address}".strip()
            missing = Message("rows:not_found", document=document, cell=cell, answer=answer.text)
            yield Message("rows:nearest", missing=missing, nearest=nearest) if nearest else missing
        if more := len(self.not_found[_MOST_LISTED:]):
            yield Message("rows:more_not_found", count=more)
        if self.absent_columns:
            yield Message("rows:absent_columns", columns=[*self.absent_columns])

    def expectations(self) -> Iterator[Message]:
        if (scores := self.expected) is None:
            yield Message("rows:too_few_to_judge" if self.documents else "rows:names_alone")
            return
        yield Message("rows:expected", documents=self.documents)
        for column in scores.wanted:
            yield Message(
                "rows:expected_of_column",
                column=column,
                wanted=scores.wanted[column],
                found=scores.found[column],
                right=scores.right[column],
                flagged=scores.found[column] - scores.unflagged[column],
                missed=scores.unflagged[column] - scores.unflagged_right[column],
            )

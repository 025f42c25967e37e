"""The rows that were found in one document, and their JSON."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from ...core.entities import Entity
from ..mentions import Mention

#: A record's keys.
ROWS, GAPS = "rows", "row_gaps"
# Reasons to check a filled cell, beside those that any mention may have.
CLOSE_RIVAL, TWO_STATEMENTS, DOUBTFUL_ROW = "close rival", "two statements", "doubtful row"
# Reasons to check what was left empty.
USUALLY_FILLED, ROW_LEFT_OUT = "usually filled", "row left out"


class Choice(NamedTuple):
    """A filled cell. The mention's label is the column, and its `checks` make the cell amber."""

    mention: Mention
    #: What else it might be, likeliest first.
    rivals: tuple[Mention, ...] = ()


#: By column, in the user's order. An empty cell has no key.
Row = Mapping[str, Choice]


class Gap(NamedTuple):
    """An empty cell that may be wrong. With no `row`, which counts from 0, a row was left out."""

    row: int | None
    column: str
    check: str
    rivals: tuple[Mention, ...] = ()


class FilledRows(NamedTuple):
    rows: Sequence[Row] = ()
    gaps: Sequence[Gap] = ()

    def to_json(self, text: str) -> dict[str, Any]:
        """The keys that its record gains. `text` is the document's."""
        rows = [
            {
                column: _mention_json(mention, text) | _rivals_json(rivals, text)
                for column, (mention, rivals) in row.items()
            }
            for row in self.rows
        ]
        gaps = [
            {"row": row, "column": column, "check": [check]} | _rivals_json(rivals, text)
            for row, column, check, rivals in self.gaps
        ]
        return {ROWS: rows, GAPS: gaps}

    @classmethod
    def from_json(cls, keys: Mapping[str, Any], text: str) -> Self:
        def mention(own: dict[str, Any], column: str) -> Mention:
            entity = Entity(own["start"], own["end"], column, own["score"])
            return Mention.from_json(entity, own, text)

        def rivals(own: dict[str, Any], column: str) -> tuple[Mention, ...]:
            return tuple(mention(one, column) for one in own.get("rivals", ()))

        rows = [
            {name: Choice(mention(own, name), rivals(own, name)) for name, own in row.items()}
            for row in keys[ROWS]
        ]
        gaps = [
            Gap(own["row"], own["column"], own["check"][0], rivals(own, own["column"]))
            for own in keys.get(GAPS, ())
        ]
        return cls(rows, gaps)


def _mention_json(mention: Mention, text: str) -> dict[str, Any]:
    start, end, _, score = mention.entity
    keys = {"text": text[start:end], "name": mention.name, "start": start, "end": end}
    return keys | {"score": score} | mention.to_json(text)


def _rivals_json(rivals: Sequence[Mention], text: str) -> dict[str, Any]:
    return {"rivals": [_mention_json(one, text) for one in rivals]} if rivals else {}

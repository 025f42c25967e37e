"""A cell of the table: what fills it, how it is shown, and what it teaches."""

from dataclasses import replace
from typing import Any, NamedTuple, Self
from unicodedata import normalize

from ...core.entities import Entity, Record
from ...core.matching import Matcher
from ...core.messages import Message
from ...core.spelling import fold, tidy
from ...documents.tables.heading_words import NOTHING, plain
from ...register.describing import describe
from ...register.mentions import BY_OCR, NO_UNIT, Mention
from ...register.own_table.column_formats import ColumnFormat, Shown
from ...register.own_table.result import AS_TEXT, format_checks
from ...register.own_table.typed_figures import split_figure
from ...register.rows.candidates import Edges, find_candidates
from ...register.rows.locating import stands_as
from ...register.rows.user_table import BARE_FIGURE, Answer, UserColumn, answer_of
from ...register.sheets.words import in_words
from ...register.values.figures import Figures
from .columns import Column

# The page's own reasons to check a cell.
CHANGED, COPIED, NEW_COLUMN, TO_FILL = "changed", "copied", "new column", "to fill"
_REASONS = {
    CHANGED: Message("project:cell_changed"),
    COPIED: Message("project:cell_copied"),
    NEW_COLUMN: Message("project:cell_of_new_column"),
    TO_FILL: Message("project:cell_to_fill"),
}


class RowCell(NamedTuple):
    """It holds a mention, or what the user typed, or nothing. With `doubts` it is amber."""

    mention: Mention | None = None
    doubts: tuple[str, ...] = ()
    rivals: tuple[Mention, ...] = ()
    typed: str = ""
    #: What typing teaches: nothing for 无, and its figure for the lower part of a merged cell.
    meant: str = ""
    #: The column's unit when it was typed.
    unit: str = ""

    @property
    def is_filled(self) -> bool:
        return bool(self.mention or self.typed or self.meant)

    @property
    def source(self) -> Mention | None:
        """Its mention, unless the document no longer has those words."""
        return self.mention if self.mention and self.mention.entity.end else None

    def answer(self) -> Answer | None:
        if self.mention:
            return Answer(self.mention.name, self.mention.value)
        return answer_of(self.meant, UserColumn("", self.unit)) if self.meant else None

    def shown(self, column: Column, like: ColumnFormat) -> Shown:
        if self.mention:
            return like.of_mention(self.mention)
        if self.unit not in ("", column.unit) and BARE_FIGURE.fullmatch(self.typed):
            # The column has another unit now, and the figure must keep its size.
            words, value = (
                self.typed + self.unit,
                answer_of(self.typed, UserColumn("", self.unit))[1],
            )
            return like.of_mention(Mention(Entity(0, 0, ""), "", words, value=value))
        return like.of_typed(self.typed)

    def is_left_out(self, column: Column, shown: Shown) -> bool:
        """Of its column's sum, since it is stored as text."""
        is_sum = (
            self.mention.is_amount or column.unit if self.mention else column.unit and self.meant
        )
        return bool(is_sum and shown.text) and shown.stored is None

    def to_json(self) -> dict[str, Any]:
        keys = self._asdict() | {
            "mention": self.mention and _mention_json(self.mention),
            "rivals": [*map(_mention_json, self.rivals)],
        }
        return {key: value for key, value in keys.items() if value}

    @classmethod
    def from_json(cls, keys: dict[str, Any]) -> Self:
        own: dict[str, Any] = {
            "mention": _mention_from(keys["mention"]) if "mention" in keys else None,
            "doubts": tuple(keys.get("doubts", ())),
            "rivals": tuple(map(_mention_from, keys.get("rivals", ()))),
        }
        return cls(**keys | own)


def _mention_json(mention: Mention) -> dict[str, Any]:
    """With its name, so that a table is drawn without its documents' texts."""
    return {"span": [*mention.entity[:2]], "name": mention.name} | mention.to_json("")


def _mention_from(keys: dict[str, Any]) -> Mention:
    return Mention.from_json(Entity(keys["span"][0], keys["span"][1], ""), keys, "")


def doubting(cell: RowCell, column: Column, like: ColumnFormat) -> RowCell:
    """With the reasons to check what it holds."""
    mention, shown = cell.mention, cell.shown(column, like)
    doubts = (*mention.checks, *format_checks(mention, shown)) if mention else ()
    return cell._replace(doubts=doubts + (AS_TEXT,) * cell.is_left_out(column, shown))


def typed_cell(text: str, column: Column) -> RowCell:
    """An input method may give a figure in full width."""
    text = usual if split_figure(usual := normalize("NFKC", text).strip()) else text.strip()
    return RowCell(
        typed=text, meant="" if NOTHING.fullmatch(plain(text)) else text, unit=column.unit
    )


def mention_at(figures: Figures, start: int, end: int, column: Column) -> Mention:
    """A stretch that the user selected. A figure gets the unit that its document gives it."""
    [mention] = describe(Record(figures.text, [Entity(start, end, "")]), figures)
    words, value, holds = tidy(figures.text[start:end]), mention.value, column.asked.holds
    is_code = words.isdecimal() and words != "0" and words.startswith("0")
    if holds == "label" or is_code or not (holds or (mention.written and words in mention.written)):
        checks = tuple(one for one in mention.checks if one == BY_OCR)
        return replace(mention, name=words, written="", value=None, checks=checks)
    if value and mention.is_amount and not value.unit and (column.unit or holds == "money"):
        return replace(mention, checks=tuple(dict.fromkeys((*mention.checks, NO_UNIT))))
    return mention


def places_of(answer: Answer, figures: Figures) -> list[tuple[int, int]]:
    """Where a typed answer stands in its document, by its value or its text."""
    if answer.value:
        found = stands_as(answer, figures.text, find_candidates(figures, (), Edges()))
        if found or answer.value.unit:
            return [(one.start, one.end) for one in found]
    return [(start, end) for start, end, _ in Matcher([fold(answer.text)]).find(figures.text)]


def reasons_in(lang: str, doubts: tuple[str, ...]) -> str:
    return in_words(
        lang, *(_REASONS[one].words(lang) if one in _REASONS else one for one in doubts)
    )

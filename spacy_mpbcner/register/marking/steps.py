"""All that is done to one document's entities, in the order that it needs."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import accumulate

from ...core.entities import Entity
from ..mentions import Mention
from ..values.figures import Figures
from .column_figures import mark_columns
from .repeats import add_repeats
from .rule_set import RuleSet
from .short_names import tie_short_names


class _WordEdges:
    """By jieba's dictionary alone. Its guesses at new words, as 由甲, cut names."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _edges(self) -> set[int]:
        import rjieba

        return {0, *accumulate(map(len, rjieba.cut(self._text, hmm=False)))}

    def __contains__(self, offset: object) -> bool:
        return offset in self._edges


def find_mentions(
    figures: Figures,
    entities: Iterable[Entity],
    *,
    rules: RuleSet | None = None,
    confidence: float | None = None,
    nested: bool = True,
    cell_labels: Collection[str] = (),
) -> list[Mention]:
    """Apply the rules, find repeats if there is a `confidence`, and tie short names.

    Columns of amounts and dates are marked with those of `cell_labels` that fit them.
    A sum or a date keeps one mention of each label. Without `nested`, no repeat or short name is
    marked inside or around another mention.
    """
    text = figures.text
    rules, word_edges = rules or RuleSet(), _WordEdges(text)
    mentions = rules.apply(text, entities)
    if confidence is not None:
        mentions = add_repeats(text, mentions, word_edges, confidence=confidence, nested=nested)
    mentions = tie_short_names(text, mentions, word_edges, nested=nested)
    mentions = mark_columns(figures, mentions, cell_labels, nested=nested)
    mentions = [mention for mention in mentions if not rules.forbids(text, mention.entity)]
    again = figures.second_readings([mention.entity for mention in mentions])
    return [mention for mention in mentions if mention.entity not in again]

"""Mark each figure under a heading or a key of amounts or dates, whatever the model scored."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from ...core.entities import Entity, contains
from ...core.meaning import Holds, Meaning
from ...core.spelling import tidy
from ...core.unit_words import CURRENCY
from ...documents.tables.heading_words import find_holds, plain, without_brackets
from ..mentions import RULE, TABLE, Mention
from ..values.figures import Figures, NamedFigure
from .index import MentionIndex

# Words that say the kind and no more. The rest of a label or a heading says whose, or which.
_KIND_WORDS: dict[Holds, re.Pattern[str]] = {
    "money": re.compile(
        r"(?:[金数]?(?<![名份])额|款项|价[格款钱]|(?<!评)价|(?<!条)款|费用?|金?钱|货币"
        r"|(?<![a-z])(?:amount|amt|money|price|sum)s?)$"
    ),
    "date": re.compile(r"(?:日期|时间|(?<![a-z])(?:date|time|datetime)s?)$"),
}
_UNIT = re.compile(rf"(?:人民币)?[千万亿]?(?:元|{CURRENCY})")
# One figure among a label's spans may be the model's slip.
_FEWEST_FIGURES = 2


def mark_columns(
    figures: Figures, mentions: list[Mention], labels: Collection[str], *, nested: bool = True
) -> list[Mention]:
    """Of `labels`, each column gets the one that fits it, if any. A rule's span stays."""
    columns: dict[object, list[NamedFigure]] = defaultdict(list)
    for figure in figures.named() if labels else ():
        columns[figure.column, figure.meaning.holds, _titles(figure.meaning)].append(figure)
    if not columns:
        return mentions
    found, kinds = MentionIndex(mentions), _kinds_of(labels, figures, mentions)
    for one in mentions:  # A model takes the 万元 of 单位：万元 for an amount.
        if one.source != RULE and one.entity.label in kinds and _UNIT.fullmatch(one.name):
            found.remove(one)
    for cells in columns.values():
        meaning = cells[0].meaning
        fitting = [label for label, kind in kinds.items() if kind == meaning.holds]
        marked = Counter(
            label
            for cell in cells
            for label in sorted({one.entity.label for one in found.overlapping(*cell[:2])})
            if label in fitting
        )
        usual = [label for label, count in marked.most_common() if 2 * count >= len(cells)]
        if label := _choose_label(fitting, _titles(meaning), usual):
            for start, end, _, _ in cells:
                cell = Mention(Entity(start, end, label), TABLE, tidy(figures.text[start:end]))
                _put(found, cell, kinds, nested)
    return found.in_reading_order()


def _titles(meaning: Meaning) -> tuple[str, ...]:
    """The nearest first. Under a heading such as 2023年, it is the row that says what they are."""
    titles = (meaning.key, *meaning.headings[::-1])
    is_said = any(find_holds(one) == meaning.holds for one in titles)
    return tuple(filter(None, titles if is_said else (meaning.row_name, *titles)))


def _kinds_of(
    labels: Iterable[str], figures: Figures, mentions: Sequence[Mention]
) -> dict[str, Holds]:
    """The labels of amounts and of dates, the commonest first: by name, or by what they mark."""
    readings = figures.read([one.entity for one in mentions])
    counts = Counter(one.entity.label for one in mentions)
    marks = Counter((entity.label, one.holds) for entity, one in readings.items())
    kinds: dict[str, Holds] = {}
    for label in sorted(labels, key=lambda one: (-counts[one], one)):
        named = _kind_by_name(label)
        for kind in _KIND_WORDS:
            is_shown = (
                marks[label, kind] >= _FEWEST_FIGURES and 2 * marks[label, kind] > counts[label]
            )
            if named == kind or (named is None and is_shown):
                kinds[label] = kind
    return kinds


def _choose_label(labels: Sequence[str], titles: Sequence[str], usual: Sequence[str]) -> str | None:
    """A label such as 中标金额 is never given to a column of 预算金额 for want of a better."""
    stems = {label: _stem(label) for label in labels}
    words = [_words(title) for title in titles]
    named = [
        label for label in labels if stems[label] and any(stems[label] in one for one in words)
    ]
    general = [label for label in labels if not stems[label]]
    is_only_one = len(labels) == 1 and not any(map(_stem, titles[:1]))
    named.sort(key=lambda label: -len(stems[label]))
    return next(iter([*named, *usual, *general, *(labels if is_only_one else ())]), None)


def _words(title: str) -> str:
    return without_brackets(plain(title)).lower()


def _kind_by_name(label: str) -> Holds | None:
    kinds = (kind for kind, words in _KIND_WORDS.items() if words.search(_words(label)))
    return next(kinds, None)


def _stem(title: str) -> str:
    """中标 of 中标金额, and nothing of 金额. One character alone would fit too much."""
    stem = words = _words(title)
    for kind_words in _KIND_WORDS.values():
        stem = kind_words.sub("", stem).rstrip("_-")
    return words if len(stem) == 1 else stem


def _put(found: MentionIndex, cell: Mention, kinds: Collection[str], nested: bool) -> None:
    rivals = found.overlapping(*cell.entity[:2])
    if any(one.source == RULE for one in rivals):
        return
    for rival in rivals:
        # A name around the figure may stay, and so may a word inside it, such as its currency.
        is_word = contains(cell.entity, rival.entity) and not re.search(r"\d", rival.name)
        is_other = is_word or contains(rival.entity, cell.entity)
        if not (nested and is_other) or rival.entity.label in kinds:
            found.remove(rival)
    found.add(cell)

"""The page that `evaluate --html` writes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...core.entities import Entity, Record
from ...core.intervals import intervals
from ...core.messages import Message, say
from ...core.outcomes import Outcome, describe_unjudged, score_outcomes
from ...core.passages import PASSAGE_LENGTH, split_passages
from ...core.scoring import Scores, Tally
from ..pages import render
from .mistakes import KINDS, Mistake, find_mistakes

_THRESHOLDS = [step / 20 for step in range(1, 20)]


class Case(NamedTuple):
    """A passage, with both sides' entities."""

    name: str
    text: str
    gold: list[Entity]
    predicted: list[Entity]
    errors: list[Mistake]

    @property
    def faults(self) -> dict[tuple[int, int, str], str]:
        return {entity.key: str(one.kind) for one in self.errors for entity in one.entities}

    @property
    def tags(self) -> list[tuple[str, str]]:
        """What the page filters on."""
        faults = self.faults
        return sorted({(one.label, faults.get(one.key, "")) for one in self.gold + self.predicted})


class Row(NamedTuple):
    name: str
    scores: dict[str, float]
    intervals: dict[str, list[float]]
    errors: Counter[Message] | None
    is_label: bool = False


def render_report(
    outcomes: Sequence[Outcome], threshold: float, *, title: str, lang: str
) -> Iterator[str]:
    cases = [
        case
        for number, outcome in enumerate(outcomes, 1)
        for case in _cases(outcome.gold, outcome.predicted(threshold), number)
    ]
    rows = _rows(cases)
    curve = [(one, score_outcomes(outcomes, one).overall.to_dict()) for one in _THRESHOLDS]
    report = {"rows": rows, "cases": cases, "threshold": threshold, "curve": curve}
    report["unjudged"] = describe_unjudged(outcomes, threshold)
    labels = [row.name for row in rows if row.is_label]
    return render("report.html", labels, report=report, kinds=KINDS, title=title, lang=lang)


def _cases(record: Record, predicted: list[Entity], number: int) -> Iterator[Case]:
    # Both sides are cut together, and told apart by their scores.
    both = [Entity(*one.key) for one in record.entities]
    both += [one._replace(score=1.0 if one.score is None else one.score) for one in predicted]
    for passage in split_passages(Record(record.text, both), PASSAGE_LENGTH):
        gold = [one for one in passage.entities if one.score is None]
        found = [one for one in passage.entities if one.score is not None]
        if passage.entities or passage.text.strip():
            yield Case(record.name(number), passage.text, gold, found, find_mistakes(gold, found))


def _rows(cases: Sequence[Case]) -> list[Row]:
    total, each = Scores(), [Scores() for _ in cases]
    for case, own in zip(cases, each, strict=True):
        for scores in (total, own):
            scores.add(case.gold, case.predicted)
    mistakes = [mistake for case in cases for mistake in case.errors]

    def row(name: str, pick: Callable[..., Tally], errors: list[Mistake] | None) -> Row:
        kinds = None if errors is None else Counter(mistake.kind for mistake in errors)
        return Row(name, pick(total).to_dict(), intervals([*map(pick, each)]), kinds)

    rows = []
    for label in sorted(total.by_label):
        errors = [mistake for mistake in mistakes if mistake.entities[0].label == label]
        own_row = row(label, lambda scores, label=label: scores.by_label[label], errors)
        rows.append(own_row._replace(is_label=True))
    if total.nested != Tally():
        rows.append(row(say("workflow:nested_row"), lambda scores: scores.nested, None))
    return [*rows, row(say("workflow:total_row"), lambda scores: scores.overall, mistakes)]

"""Turn a document's drafts into rows, with the reasons to check each cell and each gap."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log

from ...core.entities import Entity, Record
from ..describing import describe
from ..mentions import BY_OCR, LOW_SCORE, MAY_COUNT_TWICE, MODEL, NO_UNIT, RULE, SHORT_NAME, Mention
from ..values.value import UNCLEAR_UNIT
from .candidates import DATE, FIGURE, Candidate
from .choosing import Offer
from .contests import Features, score
from .filled import (
    CLOSE_RIVAL,
    DOUBTFUL_ROW,
    ROW_LEFT_OUT,
    TWO_STATEMENTS,
    USUALLY_FILLED,
    Choice,
    FilledRows,
    Gap,
    Row,
)
from .filler import Draft, Ranked, RowFiller
from .grouping import OWN, Offers, chance
from .user_table import UserColumn

CALIBRATION_PRIOR = {"chance": 0.4, "score": 0.2, "lead": 1.0, "row": 2.5}
#: A cell that scores less is flagged.
SURE = 0.85
_MOST_RIVALS, _FAINTEST_RIVAL, _CLOSE, _LIKELY_ROW, _USUALLY = 3, 0.03, 0.25, 0.25, 0.8


def doubt_features(offers: Offers, drafts: Sequence[Draft], draft: Draft, column: str) -> Features:
    offer, own = draft.cells[column][0]
    own = min(max(own, 0.01), 0.995)
    rival = next((one.score for one in offers.of[column] if one is not offer), -9)
    return {
        "bias": 1,
        f"{column}{OWN}bias": 1,
        "chance": log(own / (1 - own)),
        "score": min(max(offer.score, -4), 6) / 2,
        "lead": min(offer.score - rival, 6) / 3 * (len(drafts) == 1),
        "row": 0 if column == draft.anchor else log(draft.chance),
    }


def judge(filler: RowFiller, offers: Offers) -> FilledRows:
    drafts, rows, gaps = filler.drafts(offers), list[Row](), []
    for number, draft in enumerate(drafts):
        rows.append(
            {
                name: _choice(filler, offers, drafts, draft, name)
                for name in offers.of
                if name in draft.taken
            }
        )
        for name, own in draft.cells.items():
            if name not in draft.taken and filler.columns[name].filled >= _USUALLY:
                gaps.append(Gap(number, name, USUALLY_FILLED, _rivals(filler, offers, name, own)))
    rows = rows if filler.has_alike_rows else _doubting_alike(rows)
    return FilledRows(rows, [*gaps, *_left_out(filler, offers, drafts)])


def _doubting_alike(rows: Sequence[Row]) -> list[Row]:
    """Rows that only their figures tell apart may be one sum that was amended."""

    def rest(row: Row) -> tuple[tuple[str, str], ...]:
        return tuple((name, one.name) for name, (one, _) in row.items() if not one.is_amount)

    def doubted(choice: Choice) -> Choice:
        checks = dict.fromkeys((*choice.mention.checks, TWO_STATEMENTS))
        return choice._replace(mention=replace(choice.mention, checks=(*checks,)))

    counts = Counter(map(rest, rows))
    return [
        {
            name: doubted(one) if counts[rest(row)] > 1 and one.mention.is_amount else one
            for name, one in row.items()
        }
        for row in rows
    ]


def _choice(
    filler: RowFiller, offers: Offers, drafts: Sequence[Draft], draft: Draft, column: str
) -> Choice:
    (offer, own), *others = draft.cells[column]
    features = doubt_features(offers, drafts, draft, column)
    sureness = chance(score(filler.calibration or CALIBRATION_PRIOR, features))
    shown = offer
    if len(drafts) > 1 and not filler.columns[column].is_shared:
        shown = offers.beside(offer, draft.cells[draft.anchor][0][0])
    mention, checks = _mention(filler, offers, column, shown, sureness), []
    if others and others[0][1] >= _CLOSE * own:
        checks.append(CLOSE_RIVAL)
    if len(drafts) == 1 and others and _is_said_too(offer, others[0][0]):
        checks = [TWO_STATEMENTS]
    if not (checks or (filler.calibration and sureness >= SURE)):
        checks.append(DOUBTFUL_ROW if draft.chance < min(own, SURE) else LOW_SCORE)
    if _is_added_up(filler, mention) and _is_shared(drafts, offer, column):
        checks.append(MAY_COUNT_TWICE)
    rivals = _rivals(filler, offers, column, others, shows_first=TWO_STATEMENTS in checks)
    return Choice(replace(mention, checks=(*dict.fromkeys((*mention.checks, *checks)),)), rivals)


def _is_added_up(filler: RowFiller, mention: Mention) -> bool:
    """The figure that opens the rows is, and any money that the user's own rows do not repeat."""
    column = mention.entity.label
    if mention.value and mention.value.is_money:
        return not filler.columns[column].is_shared
    return mention.is_amount and column in filler.anchors[:1]


def _is_shared(drafts: Sequence[Draft], offer: Offer, column: str) -> bool:
    """Whether it fills more rows than it has places, as a sum that two names owe may."""
    rows = sum(column in one.taken and one.cells[column][0][0] is offer for one in drafts)
    return rows > len(offer.candidates)


def _is_said_too(offer: Offer, rival: Offer) -> bool:
    """Whether the rival is an answer in its own right, and no other cut of the same words."""
    return rival.score > 1 and not any(
        one.start < other.end and other.start < one.end
        for one in offer.candidates[:10]
        for other in rival.candidates[:10]
    )


def _left_out(filler: RowFiller, offers: Offers, drafts: Sequence[Draft]) -> Iterator[Gap]:
    for column in filler.anchors:
        used = {one.cells[column][0][0].candidates[0] for one in drafts if column in one.taken}
        for offer, own in filler.openings(offers, column):
            if own >= _LIKELY_ROW and offer.candidates[0] not in used:
                mention = _mention(filler, offers, column, offer, own)
                yield Gap(None, column, ROW_LEFT_OUT, (mention,))


def _rivals(
    filler: RowFiller,
    offers: Offers,
    column: str,
    ranked: Ranked,
    *,
    shows_first: bool = False,
) -> tuple[Mention, ...]:
    return tuple(
        _mention(filler, offers, column, offer, own)
        for rank, (offer, own) in enumerate(ranked[:_MOST_RIVALS])
        if own >= _FAINTEST_RIVAL or (shows_first and not rank)
    )


def _mention(filler: RowFiller, offers: Offers, column: str, offer: Offer, own: float) -> Mention:
    figures, model = offers.evidence.figures, filler.columns[column]
    one = min(offer.candidates, key=lambda one: SHORT_NAME in one.sources)
    entity = Entity(one.start, one.end, column, round(own, 6))
    details = {entity.key: {"source": RULE if RULE in one.sources else MODEL, "name": one.name}}
    [mention] = describe(Record(figures.text, [entity], details=details), figures)
    checks = [check for check in mention.checks if check != LOW_SCORE]
    if DATE in one.kinds and one.value:
        # One end of a range is read as that date alone.
        return replace(
            mention, name=one.name, written=one.name, value=one.value, checks=tuple(checks)
        )
    if FIGURE not in one.kinds or FIGURE not in model.kinds:
        checks = [check for check in checks if check == BY_OCR]
        return replace(mention, name=one.name, written="", value=None, checks=tuple(checks))
    if check := _unit_check(one, column, model.units):
        checks.append(check)
    written = mention.written or one.name
    return replace(mention, written=written, value=one.value, checks=tuple(dict.fromkeys(checks)))


def _unit_check(one: Candidate, column: str, units: Sequence[str]) -> str | None:
    """`units` are those that the column's answers had in their documents."""
    if one.value is None:
        return None
    if not one.value.unit:
        return NO_UNIT if any(units) or UserColumn(column).holds == "money" else None
    return UNCLEAR_UNIT if any(units) and one.value.unit not in units else None

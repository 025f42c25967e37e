"""Join a line's runs as a person reads them. What is struck, hidden or raised joins no figure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from ...core.meaning import Caveat
from ..text import CELL_BREAK


class Look(Enum):
    PLAIN = auto()
    RAISED = auto()
    LOWERED = auto()
    LIFTED = auto()  # Raised at full size, which may only be how a figure was aligned.
    STRUCK = auto()
    HIDDEN = auto()  # It takes no room, so its neighbours stand side by side.
    BLANK = auto()  # It takes room and shows no text, as white text or a picture does.


class Run(NamedTuple):
    text: str
    look: Look = Look.PLAIN
    is_red: bool = False


GAP = Run("", Look.BLANK)
UNSEEN = (Look.STRUCK, Look.HIDDEN, Look.BLANK)
#: By the `vertAlign` of Word and Excel.
SCRIPTS = {"superscript": Look.RAISED, "subscript": Look.LOWERED}
_SCRIPTED = "0123456789０１２３４５６７８９+-−–()n"
SUPERSCRIPTS = str.maketrans(_SCRIPTED, "⁰¹²³⁴⁵⁶⁷⁸⁹" * 2 + "⁺⁻⁻⁻⁽⁾ⁿ")
SUBSCRIPTS = str.maketrans(_SCRIPTED, "₀₁₂₃₄₅₆₇₈₉" * 2 + "₊₋₋₋₍₎ₙ")
_LEVEL = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_TYPED_HIGH = re.compile("((?<![⁰¹²³⁴-⁹⁻⁺⁽])[⁰¹²³⁴-⁹]+)")
_NOTE_MARK = re.compile(
    r"(?:[\[(（［【〔]?(?:附?[注註]释?\s?[\d一二三四五六七八九十]{0,2}|\d{1,2}(?!\d)|[①-⒇*†‡])"
    r"[\])）］】〕]?[-–,，、 ]?){1,6}|[\[［]\d{3}[\]］]"
)
_DIGIT = re.compile(r"[\d壹贰叁肆伍陆柒捌玖拾]")
_POWER = re.compile(r"[-−–+]?\d{1,2}|n")
_BASE = re.compile(r"[\dA-Za-z米)]$")
_TEN = re.compile(r"(?<![\d.,])10$")
_UNIT = re.compile(r"\s?[十百千万萬亿億元年月日%％]")
_WHOLE_YUAN = re.compile(r"(?<!\.)(?<!\.\d)\d\0\s?[元圆]")
_FIGURE = re.compile(r"[\d.,]+")
_TOUCHING_FIGURES = re.compile(r"\d[.,]?\0[.,]?\d")
#: In points. Smaller print is a speck beside ordinary text.
SMALLEST_PRINT = 2
_CONTEXT = 4  # Characters on either side that the rules look at.


def look_at_height(rise: float, size: float, usual_size: float) -> Look:
    """For text that is moved off the baseline by hand. `rise` is in the sizes' unit."""
    is_small = size <= 0.85 * usual_size
    if rise > 0.18 * usual_size:
        return Look.RAISED if is_small else Look.LIFTED
    return Look.LOWERED if is_small and rise < -0.07 * usual_size else Look.PLAIN


def has_unseen(runs: Iterable[Run]) -> bool:
    return any(run.look in UNSEEN and run.text.strip() for run in runs)


def caveat_of(runs: Iterable[Run]) -> Caveat | None:
    red = (run.text for run in runs if run.is_red and run.look is Look.PLAIN)
    return "red" if any(map(_DIGIT.search, red)) else None


def join_runs(runs: Sequence[Run]) -> str:
    text = "".join([run.text for run in runs])
    if all(run.look is Look.PLAIN for run in runs) and not _TYPED_HIGH.search(text):
        return text
    merged = [
        Run("".join(run.text for run in group), look)
        for look, group in groupby(_shown(runs), lambda run: run.look)
    ]
    if len(merged) == 1 and merged[0].look not in UNSEEN:
        return merged[0].text  # With nothing beside it, it is not raised above anything.
    afters = [""]
    for text, look, _ in reversed(merged[1:]):
        afters.append((text * (look in (Look.PLAIN, Look.LIFTED)) + afters[-1])[:_CONTEXT])
    texts, before = [], ""
    for run, after in zip(merged, reversed(afters), strict=False):
        texts.append(_read_as(run, before, after))
        before = (before + texts[-1])[-_CONTEXT:]
    return "".join(texts)


def _shown(runs: Iterable[Run]) -> Iterator[Run]:
    """A mark may also be typed with the characters for raised digits."""
    for run in runs:
        if run.look is Look.PLAIN:
            for index, text in enumerate(_TYPED_HIGH.split(run.text)):
                yield from [Run(text, Look.RAISED if index % 2 else Look.PLAIN)] if text else []
        elif run.look is not Look.HIDDEN and (run.text or run == GAP):
            yield run


def _read_as(run: Run, before: str, after: str) -> str:
    text, look, _ = run
    if look is Look.LIFTED:
        is_joined = _TOUCHING_FIGURES.search(f"{before}\0{text}\0{after}")
        look = Look.RAISED if is_joined else Look.PLAIN
    if look is Look.PLAIN or text.isspace():
        return text
    if look is Look.STRUCK and _FIGURE.fullmatch(text):
        return ""  # Digits within a number were corrected.
    gap = CELL_BREAK if _TOUCHING_FIGURES.search(f"{before}\0{after}") else ""
    if look in UNSEEN:
        return gap
    if look is Look.RAISED and _is_note_mark(text.strip().translate(_LEVEL), before, after):
        return gap or " " * (text != text.strip())
    scripted = text.translate(SUPERSCRIPTS if look is Look.RAISED else SUBSCRIPTS)
    if re.search("[\u3400-\u9fff]", text):
        return f"{CELL_BREAK}{text}{CELL_BREAK}"
    return scripted if re.search(r"\d|^n$", text) else text


def _is_note_mark(text: str, before: str, after: str) -> bool:
    """Not the power of 10⁴ or m², and not the only figure that a unit has."""
    if not _POWER.fullmatch(text):
        return _NOTE_MARK.fullmatch(text) is not None
    if _WHOLE_YUAN.search(f"{before}\0{after}"):
        return False  # It may be the 角分 of 99⁵⁰元.
    if _UNIT.match(after):
        return text.isdigit() and before[-1:].isdigit() and not _TEN.search(before)
    return text.isdigit() and not _BASE.search(before)

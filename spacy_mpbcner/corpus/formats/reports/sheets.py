"""What the register's sheets hold."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

from ....core.entities import Record
from ....core.languages import CHINESE
from ....documents import PLACES, describe_place, places_of
from ....register.sentences import group_by_sentence
from ....register.spelling import fold, tidy
from ....register.value import (
    CAPITALS_DIFFER,
    COUNTED_ELSEWHERE,
    UNCLEAR_DATE,
    UNCLEAR_FIGURE,
    UNCLEAR_SIGN,
    UNIT_ELSEWHERE,
)
from ..texts.documents import UNREAD, reasons_of
from .findings import BY_OCR, LOW_SCORE, Finding, findings_of


class IsoDate(str):
    """A year, a month or a day."""


Cell = str | int | float | Decimal | None
Row = list[Cell]

CHECK = "check"
MENTION_COLUMNS = (
    *("document", "label", "text", "score", "start", "end", "context", "place", "name"),
    *("yuan", "amount", "amount to", "unit", "date", "date to", "vague", "source", CHECK),
)
# Each column's Chinese title, and its width.
_COLUMNS = {
    "document": ("文件", 24),
    "label": ("类别", 11),
    "text": ("原文", 30),
    "score": ("得分", 9),
    "start": ("起点", 8),
    "end": ("终点", 8),
    "context": ("上下文", 90),
    "place": ("位置", 24),
    "name": ("名称", 34),
    "yuan": ("金额（元）", 18),
    "amount": ("数额", 18),
    "amount to": ("数额上限", 14),
    "unit": ("计量单位", 11),
    "date": ("日期", 12),
    "date to": ("截止日期", 12),
    "vague": ("约数", 9),
    "source": ("来源", 11),
    CHECK: ("待核", 26),
    "other spellings": ("其他写法", 34),
    "count": ("次数", 9),
    "file count": ("文件数", 12),
    "files": ("所在文件", 48),
    "first document": ("首见文件", 24),
    "first place": ("首见位置", 24),
    "amounts": ("数额原文", 26),
    "sentence": ("句子", 90),
    "state": ("状态", 14),
    "reason": ("原因", 110),
}
_WORDS = {
    "mentions": "明细",
    "entities": "实体汇总",
    "co-occurrence": "金额共现",
    "skipped": "未读取",
    "read in part": "部分读取",
    "model": "模型",
    "rule": "规则",
    "confirmed": "已确认",
    "repeat": "重现",
    "short_name": "简称",
    LOW_SCORE: "得分低",
    BY_OCR: "OCR识别",
    UNCLEAR_FIGURE: "数额不明",
    UNCLEAR_SIGN: "正负不明",
    UNCLEAR_DATE: "日期不明",
    UNIT_ELSEWHERE: "单位在表头",
    CAPITALS_DIFFER: "大小写不符",
    COUNTED_ELSEWHERE: "与另一行为同一笔",
    "value": "数值",
    "yes": "是",
    "input": "输入",
}
_USERS_WIDTH = 30
_CONTEXT = 20
_MOST_FILES = 100
_JOINT = "; "


class Sheet(NamedTuple):
    """`columns` holds titles and widths. A row that has a cell under `check` stands out."""

    name: str
    columns: list[tuple[str, int]]
    rows: Iterable[Row]
    check: int | None = None


def say(lang: str, *words: str) -> str:
    """Titles, sources or doubts, in one cell."""
    if lang == CHINESE:
        words = tuple(
            _COLUMNS[one][0] if one in _COLUMNS else _WORDS.get(one, one) for one in words
        )
    return _JOINT.join(dict.fromkeys(words))


def mention_cells(record: Record, one: Finding, number: int, lang: str) -> Row:
    """Under MENTION_COLUMNS."""
    text, (start, end, label, score) = record.text, one.entity
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    context = " ".join(f"{before}【{one.text}】{after}".split())
    value: Row = [None] * 6
    if one.value and one.is_amount:
        value[:3] = one.value[:3]
    elif one.value:
        value[3:5] = (IsoDate(end) if end else None for end in one.value[:2])
    value[5] = say(lang, "yes") if one.is_vague else None
    return [
        *(record.name(number), label, one.text, score, start, end, context),
        *(describe_place(one.place, lang), one.name, one.yuan, *value),
        *(say(lang, one.source), say(lang, *one.doubts)),
    ]


class Register:
    """Goes through `records()` once for each sheet, and so holds one record at a time."""

    def __init__(self, records: Callable[[], Iterable[Record]], lang: str) -> None:
        self._records, self._lang = records, lang

    def sheets(self) -> Iterator[Sheet]:
        keys: dict[str, None] = {}
        labels: set[str] = set()
        has_unread = False
        for _, record, mentions in self._read():
            keys |= dict.fromkeys(_own_keys(record))
            labels |= {one.entity.label for one in mentions if not one.is_amount}
            has_unread |= bool(reasons_of(record))
        yield self._sheet("mentions", self._mentions([*keys]), [*MENTION_COLUMNS], keys)
        columns = ["name", "label", "other spellings", "count", "file count", "files"]
        columns += ["first document", "first place", CHECK]
        yield self._sheet("entities", self._entities(), columns)
        columns, others = (
            ["document", "place", "amounts", "yuan", "amount", "unit", "vague"],
            sorted(labels),
        )
        rows = self._sentences(others)
        yield self._sheet("co-occurrence", rows, columns, others, after=[CHECK, "sentence"])
        if has_unread:
            yield self._sheet("skipped", self._unread(), ["document", "state", "reason"])

    def _sheet(
        self,
        name: str,
        rows: Iterable[Row],
        before: list[str],
        users: Iterable[str] = (),
        after: Iterable[str] = (),
    ) -> Sheet:
        """`users` are the titles that come from the input. None may pass for one of ours."""
        ours = [(self._say(one), _COLUMNS[one][1]) for one in (*before, *after)]
        taken = {title for title, _ in ours}
        own = [
            (f"{one} ({self._say('input')})" if one in taken else one, _USERS_WIDTH)
            for one in users
        ]
        columns = [*ours[: len(before)], *own, *ours[len(before) :]]
        check = (n for n, (title, _) in enumerate(columns) if title == self._say(CHECK))
        return Sheet(self._say(name), columns, rows, next(check, None))

    def _say(self, *words: str) -> str:
        return say(self._lang, *words)

    def _read(self) -> Iterator[tuple[int, Record, list[Finding]]]:
        for number, record in enumerate(self._records(), 1):
            yield number, record, findings_of(record)

    def _mentions(self, keys: list[str]) -> Iterator[Row]:
        for number, record, mentions in self._read():
            own = _own_keys(record)
            cells = [_as_cell(own.get(key)) for key in keys]
            for one in mentions:
                yield [*mention_cells(record, one, number, self._lang), *cells]

    def _entities(self) -> Iterator[Row]:
        """By label, the commonest first. SQLite sorts on disk, however many there are."""

        def listed() -> Iterator[tuple[str, str, str]]:
            for number, record, mentions in self._read():
                for one in mentions:
                    label, text = one.entity.label, one.reading.written or tidy(one.text)
                    is_unnamed = one.name == one.reading.written
                    same = one.value.to_json() if one.value and is_unnamed else fold(one.name)
                    place = describe_place(one.place, self._lang)
                    facts = [one.name, text, record.name(number), place, one.doubts]
                    yield label, json.dumps(same), json.dumps(facts)

        try:
            with closing(sqlite3.connect("")) as store:
                store.execute("CREATE TABLE mentions (label, same, facts)")
                store.executemany("INSERT INTO mentions VALUES (?, ?, ?)", listed())
                rows = store.execute(
                    "SELECT * FROM mentions WINDOW entity AS (PARTITION BY label, same) "
                    "ORDER BY label, count(*) OVER entity DESC, min(rowid) OVER entity, rowid"
                )
                for (label, _), group in groupby(rows, key=lambda row: row[:2]):
                    yield self._entity(label, (json.loads(row[2]) for row in group))
        except sqlite3.OperationalError as error:
            raise OSError(f"in the temporary folder, {error}") from None

    def _entity(self, label: str, mentions: Iterator[list[Any]]) -> Row:
        name, text, document, place, doubts = next(mentions)
        spellings, files, count = {text: None}, {document: None}, 1
        for _, text, file, _, own in mentions:
            spellings[text] = files[file] = None
            doubts, count = doubts and own and [*{*doubts, *own}], count + 1
        others = _JOINT.join(one for one in spellings if one != name)
        listed = _JOINT.join([*files][:_MOST_FILES] + ["…"] * (len(files) > _MOST_FILES))
        check = self._say(*sorted(doubts))
        return [name, label, others, count, len(files), listed, document, place, check]

    def _sentences(self, labels: list[str]) -> Iterator[Row]:
        for number, record, mentions in self._read():
            if not any(one.is_amount for one in mentions):
                continue
            places, by_entity = places_of(record.extra), {one.entity: one for one in mentions}
            has_wraps = not places or places[0]["key"] == "line"
            for sentence, entities in group_by_sentence(record.text, record.entities, has_wraps):
                own = [by_entity[entity] for entity in entities]
                own = [one for one in own if COUNTED_ELSEWHERE not in one.doubts]
                if not (amounts := [one for one in own if one.is_amount]):
                    continue
                names: dict[str, dict[str, None]] = defaultdict(dict)
                for one in own:
                    if not one.is_amount:
                        names[one.entity.label][one.name] = None
                # Several amounts may be a total and its parts, so they are not added up.
                value, *others = (one.value for one in amounts)
                is_single = not others and value is not None and value.to is None
                yield [
                    record.name(number),
                    describe_place(amounts[0].place, self._lang),
                    _JOINT.join(one.reading.written or tidy(one.text) for one in amounts),
                    amounts[0].yuan if is_single else None,
                    *((value.value, value.unit) if value and is_single else (None, None)),
                    self._say(*("yes" for one in amounts if one.is_vague)),
                    *(_JOINT.join(names[label]) for label in labels),
                    self._say(*sorted(doubt for one in own for doubt in one.doubts)),
                    " | ".join(filter(None, map(tidy, sentence.split("\t")))),
                ]

    def _unread(self) -> Iterator[Row]:
        for number, record in enumerate(self._records(), 1):
            state = self._say("read in part" if record.text else "skipped")
            for reason in reasons_of(record):
                yield [record.name(number), state, reason]


def _own_keys(record: Record) -> dict[str, Any]:
    ours = {"file": True, PLACES: places_of(record.extra), UNREAD: reasons_of(record)}
    return {key: value for key, value in record.extra.items() if not ours.get(key)}


def _as_cell(value: Any) -> Cell:
    """A spreadsheet keeps 15 digits of a number."""
    if type(value) in (int, float) and abs(value) < 10**15:
        return value
    return value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)

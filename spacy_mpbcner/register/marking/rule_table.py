"""Read rules from the rows of a CSV file or a sheet."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ...core.errors import MpbcnerError, warn
from ...core.messages import Message
from ...core.spelling import fold
from .rule_set import ALWAYS, NEVER, PATTERN, Rule, RuleSet


def _meanings(spellings: dict[str, str]) -> dict[str, str]:
    return {word: one for one, words in spellings.items() for word in [one, *words.split()]}


_COLUMNS = _meanings(
    {
        "label": "标签 类别 类型 实体类型 实体类别",
        "text": "文本 文字 内容 原文 词语 实体",
        "rule": "规则 规则类型",
        "name": "名称 全称 标准名称 规范名称 登记名称",
    }
)
_KINDS = _meanings(
    {
        ALWAYS: "总是 始终 标注 标记 白名单",
        NEVER: "从不 永不 不标注 不标记 排除 黑名单",
        PATTERN: "regex 正则 正则表达式 模式",
    }
)
_LONGEST_TEXT = 1000
# Of an ID or an account number, a spreadsheet keeps 15 digits.
_ROUNDED = re.compile(r"\d{15}0{3,}|\d\.\d+E\+\d\d")

#: Where it stands, as in "row 3", and its cells.
RuleRow = tuple[Message, Sequence[str]]


def read_rules(rows: Iterable[RuleRow], file: str) -> RuleSet:
    """Rows above the header are passed over. Lists that were pasted together repeat it."""
    columns: dict[str, int] = {}
    rules, width = [], 0
    for row, cells in rows:
        place = Message("core:within", outer=file, inner=row)
        if is_header(cells):
            columns, width = _header(cells, place), len(cells)
            continue
        fields = {key: _cell(cells[at]) for key, at in columns.items() if at < len(cells)}
        if not any(fields.values()):
            continue
        if any(map(_cell, cells[width:])):
            raise MpbcnerError("register:more_cells_than_header", place=place)
        rules.append(_rule(fields, row, place))
    if not columns:
        raise MpbcnerError("register:no_header", file=file)
    if not rules:
        raise MpbcnerError("register:no_rules", file=file)
    return RuleSet(rules, file)


def is_header(cells: Sequence[str]) -> bool:
    return any(_meaning(cell) == "label" for cell in cells) and "text" in _keys(cells)


def _keys(cells: Sequence[str]) -> list[str]:
    keys = [*map(_meaning, cells)]
    if "text" not in keys and "name" in keys:  # A list of 名称 and 类别.
        keys[keys.index("name")] = "text"
    return keys


def _header(cells: Sequence[str], place: Message) -> dict[str, int]:
    """Each column's index."""
    keys = _keys(cells)
    for key in filter(None, keys):
        if keys.count(key) > 1:
            first, second, *_ = (c for c, one in zip(cells, keys, strict=True) if one == key)
            raise MpbcnerError(
                "register:twin_columns", place=place, first=first, second=second, key=key
            )
    return {key: at for at, key in enumerate(keys) if key}


@lru_cache(maxsize=1024)
def _meaning(cell: str) -> str:
    return _COLUMNS.get(_word(cell), "")


def _word(text: str) -> str:
    """Without its case, spaces, quotes, and a remark such as （可选）."""
    return re.sub(r'\(.{0,99}\)"?$|[\s*:"]', "", fold(text)).lower()


def _cell(cell: str) -> str:
    return cell.strip().strip("\0\ufeff\u200b").strip()


def _rule(fields: dict[str, str], row: Message, place: Message) -> Rule:
    label, text, word, name = (fields.get(key, "") for key in ("label", "text", "rule", "name"))
    kind = _KINDS.get(word or ALWAYS) or _KINDS.get(_word(word))
    if kind is None:
        fault = Message("register:unknown_rule", word=word)
    elif not text:
        fault = Message("register:empty_text")
    elif not (label or kind == NEVER):
        fault = Message("register:empty_label")
    elif len(text) > _LONGEST_TEXT:
        fault = Message("register:long_text", limit=_LONGEST_TEXT)
    elif re.search(r"[\t\r\n]", text):
        fault = Message("register:break_in_text")
    elif not word and re.search(r"\\|\.[*+]|\][*+{]", text):
        fault = Message("register:looks_like_pattern", text=text)
    else:
        if _ROUNDED.fullmatch(text):
            warn("register:rounded", place=place, text=text)
        return Rule(label, text, kind, name, row)
    raise MpbcnerError("core:at", place=place, cause=fault)

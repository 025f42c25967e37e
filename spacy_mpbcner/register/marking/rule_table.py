"""Read rules from the rows of a CSV file or a sheet."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ...core.errors import MpbcnerError, warn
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
RuleRow = tuple[str, Sequence[str]]


def read_rules(rows: Iterable[RuleRow], file: str) -> RuleSet:
    """Rows above the header are passed over. Lists that were pasted together repeat it."""
    columns: dict[str, int] = {}
    rules, width = [], 0
    for row, cells in rows:
        place = f"{file}, {row}"
        if is_header(cells):
            columns, width = _header(cells, place), len(cells)
            continue
        fields = {key: _cell(cells[at]) for key, at in columns.items() if at < len(cells)}
        if not any(fields.values()):
            continue
        if any(map(_cell, cells[width:])):
            raise MpbcnerError(
                f"{place} has more cells than the header. Put quotes around a text with a comma."
            )
        rules.append(_rule(fields, row, place))
    if not rules:
        raise MpbcnerError(
            f"{file} has no {'rules' if columns else 'header'}. It needs a row that reads "
            "label, text, rule (or 标签, 文本, 规则), and below that a row for each rule."
        )
    return RuleSet(rules, file)


def is_header(cells: Sequence[str]) -> bool:
    return any(_meaning(cell) == "label" for cell in cells) and "text" in _keys(cells)


def _keys(cells: Sequence[str]) -> list[str]:
    keys = [*map(_meaning, cells)]
    if "text" not in keys and "name" in keys:  # A list of 名称 and 类别.
        keys[keys.index("name")] = "text"
    return keys


def _header(cells: Sequence[str], place: str) -> dict[str, int]:
    """Each column's index."""
    keys = _keys(cells)
    for key in filter(None, keys):
        if keys.count(key) > 1:
            twins = " and ".join(c for c, one in zip(cells, keys, strict=True) if one == key)
            raise MpbcnerError(f"{place}: the columns {twins} both mean {key}. Rename one.")
    return {key: at for at, key in enumerate(keys) if key}


@lru_cache(maxsize=1024)
def _meaning(cell: str) -> str:
    return _COLUMNS.get(_word(cell), "")


def _word(text: str) -> str:
    """Without its case, spaces, quotes, and a remark such as （可选）."""
    return re.sub(r'\(.{0,99}\)"?$|[\s*:"]', "", fold(text)).lower()


def _cell(cell: str) -> str:
    return cell.strip().strip("\0\ufeff\u200b").strip()


def _rule(fields: dict[str, str], row: str, place: str) -> Rule:
    label, text, word, name = (fields.get(key, "") for key in ("label", "text", "rule", "name"))
    kind = _KINDS.get(word or ALWAYS) or _KINDS.get(_word(word))
    if kind is None:
        fault = (
            f"the rule {word} is unknown. Write always, never or pattern (总是, 从不 or 正则), "
            "and put quotes around a text with a comma"
        )
    elif not text or not (label or kind == NEVER):
        fault = f"the {'label' if text else 'text'} is empty. Fill it in, or delete the row"
    elif len(text) > _LONGEST_TEXT:
        fault = f"the text has over {_LONGEST_TEXT:,} characters. Give each name its own row"
    elif re.search(r"[\t\r\n]", text):
        fault = "the text has a line break or a tab. Remove it, or give each name its own row"
    elif not word and re.search(r"\\|\.[*+]|\][*+{]", text):
        fault = f"{text} looks like a pattern, but has no rule. Write pattern or always"
    else:
        if _ROUNDED.fullmatch(text):
            warn(f"{place}: a spreadsheet may have rounded {text}. If so, format it as text.")
        return Rule(label, text, kind, name, row)
    raise MpbcnerError(f"{place}: {fault}.")

"""The keys and values in a line such as 供应商名称：…地址：…, even with nothing between them."""

import re
from collections.abc import Iterator

from ...core.meaning import Field
from .sections import NUMBERING
from .surroundings import InForce
from .units import Labels, choose_unit, read_labels

_LONGEST_KEY, _LONGEST_SURE_KEY, _REACH, _MOST_WORDS = 24, 14, 60, 4
# Not that of a time, a ratio, an address on the web, or the unit in 金额（单位：万元）：.
_COLON = re.compile(r"(?:：|:(?!//))(?!(?<=\d.)\d|[^（(:：\n]{1,10}[)）]\s?[:：])")
_BRACKETED = re.compile(r"[（(][^（()）]*[)）]")
_PARTING = re.compile(r"[\s，,。；;！？|（(]")
# A key is padded to fill its column, as in 名　称.
_PADDED = re.compile(r"(?<!\S)(?:[^\W\d][ \u3000\xa0]{1,8}){1,5}[^\W\d]\Z")
_NOT_A_KEY = re.compile(
    r"^[\W\d]*$|[了的是为说称道]$(?<![名简全职]称)(?<!标的)|如下|以下|下列|[“”\"]"
)
_ENDS_VALUE = re.compile(
    r"[^\u3400-\u9fff（(\0]$|(?:公司|集团|大学|[中小]学|中心|银行|大厦|[局厅院队校室楼层路街县镇村厂店元整])$"
    r"|^[号区市省所日月年天无]$"
)
_NAMES = ("nr", "nrfg", "nrt", "ns", "nt")
_VALUE_END = re.compile(
    r"[\n\t。]|[；;](?=\s|$)|[一二三四五六七八九十]、|(?<=[\d元)）])[，；](?!\d)|\s\d\d?[.．、](?!\d)"
)
_UNIT_LEFT_OVER = re.compile(r"(?:\d|(?<=\d)\s)[万亿]?[美港欧日]?元整?(?=..)|\s、")
_UNOPENED = re.compile(r"[^（()）]*(?=[)）])")


def read_fields(line: str, labels: Labels, outer: InForce | None) -> tuple[Field, ...]:
    """`labels` are those of the cell that the line stands in."""
    keys, fields = [*_find_keys(line)], []
    limits = [start for _, start, _ in keys[1:]] + [len(line)]
    above: Labels = ()
    for (key, _, after), limit in zip(keys, limits, strict=False):
        own: Labels = (("key", key),)
        start, end = _value_within(line, after, limit)
        if start == end:  # 金额（万元）：小写：86
            above = own
            continue
        said = read_labels((*own, *above, *labels))
        fields.append(Field(start, end, key, *choose_unit(said, outer=outer)))
        above = above if key in ("大写", "小写") else ()
    return tuple(fields)


def find_last_key(line: str) -> str:
    """That of a line that ends in its colon."""
    tail = line[-2 * _REACH :]
    keys = _find_keys(tail) if tail.endswith((":", "：")) else ()
    return next((key for key, _, after in keys if after == len(tail)), "")


def _find_keys(line: str) -> Iterator[tuple[str, int, int]]:
    """Each with where it starts, its numbering included, and where its colon ends."""
    previous, after = "", 0
    for colon in _COLON.finditer(line):
        reach = max(after, colon.start() - _REACH)
        before = line[reach : colon.start()].rstrip()
        masked = _BRACKETED.sub(lambda found: "\0" * len(found[0]), before)
        start = max((found.end() for found in _PARTING.finditer(masked)), default=0)
        between = line[after : reach + start] if reach == after else "…"
        opens_value = len(between) < 2 and not between.strip()
        if padded := _PADDED.search(masked):
            start = padded.start()
        elif previous and (opens_value or not _is_sure_key(before[start:], masked[start:])):
            start += _cut_off_key(before[start:], masked[start:], previous)
        if start and (unit := _UNIT_LEFT_OVER.match(before, start - 1)):
            start = unit.end()
        number = NUMBERING.match(before, start)
        key = "".join(before[number.end() if number else start :].split())
        if len(key) <= _LONGEST_KEY and not _NOT_A_KEY.search(key):
            previous, after = key, colon.end()
            yield key, reach + start, after


def _is_sure_key(words: str, masked: str) -> bool:
    number = NUMBERING.match(words)
    rest = masked[number.end() if number else 0 :].replace("\0", "")
    return len(rest) <= _LONGEST_SURE_KEY and not re.search(r"\d\d|^\d|...公司..", rest)


def _cut_off_key(words: str, masked: str, previous: str) -> int:
    """Where the key starts in a value that runs straight on into it."""
    import rjieba  # It loads a dictionary, which most documents do without.

    if numbered := re.search(r"[一二三四五六七八九十]、[^、]{2,20}$", masked):
        return numbered.start()
    # Neighbouring keys often begin alike: 供应商名称, 供应商地址.
    if 0 <= (alike := masked.rfind(previous[:2])) >= len(masked.rstrip("\0")) - len(previous) - 2:
        return alike
    start, taken = len(masked), list[str]()
    pieces = re.split("(?<=项目|工程)", masked)
    for word, word_class in reversed([one for piece in pieces for one in rjieba.tag(piece)]):
        if word.strip("\0"):
            has_head = len("".join(taken)) > 1
            is_value = _ENDS_VALUE.search(word) or word_class in _NAMES or word in taken
            # 项目编号 is a key, but in 改造项目建设单位 the 项目 ends a name.
            ends_name = word.endswith(("项目", "工程")) and len("".join(taken)) > 3
            if has_head and (is_value or ends_name or len(taken) == _MOST_WORDS):
                break
            taken.append(word)
        start -= len(word)
    return start + len(masked[start:]) - len(masked[start:].lstrip("\0"))


def _value_within(line: str, start: int, end: int) -> tuple[int, int]:
    value = line[start:end].lstrip()
    start = end - len(value)
    if found := _VALUE_END.search(value):
        value = value[: found.start()]
    if found := _UNOPENED.match(value):
        value = found[0]
    value = value.rstrip().rstrip("，,；;（( \u3000\xa0")
    return start, start + len(value)

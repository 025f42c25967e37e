"""The section titles that are open at each point of a document."""

import re
from typing import NamedTuple

from .heading_words import LONGEST_LABEL

_NUMBER = "[一二三四五六七八九十百零〇]{1,4}"
#: From the outermost, in the order that official papers keep.
_NUMBERINGS = (
    rf"第(?:{_NUMBER}|\d{{1,3}})(?:部分|[编編篇])",
    rf"第(?:{_NUMBER}|\d{{1,3}})章",
    rf"第(?:{_NUMBER}|\d{{1,3}})[节節]",
    rf"第(?:{_NUMBER}|\d{{1,3}})[条條]",
    rf"{_NUMBER}\s?[、.．]",
    rf"[(（]{_NUMBER}[)）]",
    r"\d{1,2}\s?[、.．](?!\d)",
    r"\d{1,2}\.\d{1,2}(?=\s|[^\W\d万亿元年月个倍]{2})",
    r"\d{1,2}(?:\.\d{1,2}){2,4}(?![\d.])",
    r"[(（]\d{1,2}[)）]|\d{1,2}[)）]",
    "[①-⑳]",
)
NUMBERING = re.compile("|".join(f"({one})" for one in _NUMBERINGS))
_FIRST_IN_DIGITS = 7
_LONGEST_TITLE = LONGEST_LABEL // 2
_NOT_IN_TITLE = re.compile(r"[，；。;！？]|[:：]\s*\S")


class _Title(NamedTuple):
    words: str
    level: int  # As the file's styles have it, or 0.
    rank: int


def rank_of(line: str) -> int:
    """How deep its numbering is, from 1. It is 0 where there is none."""
    return (found.lastindex or 0) if (found := NUMBERING.match(line)) else 0


class Sections:
    def __init__(self) -> None:
        self._open: list[_Title] = []
        self.titles: tuple[str, ...] = ()

    def read(self, line: str, level: int) -> tuple[str, ...]:
        """Take in the next paragraph, and give the titles above it."""
        rank = rank_of(line)
        if not (rank or level):
            return self.titles
        for depth, title in enumerate(self._open):
            if _closes(level, rank, title):
                del self._open[depth:]
                break
        above = tuple(one.words for one in self._open)
        words = line.partition("\n")[0].strip()
        if not level and rank < _FIRST_IN_DIGITS:  # It may run on: （一）违规收费。2021年…
            words = words.partition("。")[0]
        if level or (len(words) <= _LONGEST_TITLE and not _NOT_IN_TITLE.search(words)):
            self._open.append(_Title(words[:LONGEST_LABEL].rstrip(":："), level, rank))
        self.titles = tuple(one.words for one in self._open)
        return above


def _closes(level: int, rank: int, title: _Title) -> bool:
    if level and title.level:
        return level <= title.level
    if rank and title.rank:
        return rank <= title.rank
    return bool(level)

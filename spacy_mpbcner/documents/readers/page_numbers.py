"""A line that only numbers its page."""

import re

_DASH = "[-–—－一·~]*"
_PAGE_NUMBER = re.compile(
    rf"{_DASH}(?:\d{{1,3}}(?:/\d+)?|[ivxⅠ-ⅻ]{{1,4}}|page\d+(?:of\d+)?"
    rf"|(?:共\d+页[,，/]?)?第[\d一二三四五六七八九十]*页(?:[,，/（(]?共\d+页[）)]?)?){_DASH}"
)


def is_page_number(text: str) -> bool:
    return _PAGE_NUMBER.fullmatch("".join(text.split()).lower()) is not None

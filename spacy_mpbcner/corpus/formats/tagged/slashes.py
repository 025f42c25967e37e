"""A sentence a line, as `word/tag`: MSRA, and the People's Daily with its parts of speech."""

import re
from collections.abc import Iterator, Sequence

from ....core.entities import Entity, Record
from ...source import FileSource

_LABELS = {"nr": "PER", "ns": "LOC", "nt": "ORG"}
_MSRA_TAGS = (*_LABELS, "o")
_TOKEN = re.compile(r"[^ \t]+")
# The People's Daily brackets a name of several words: [青岚县/ns 水利局/n]nt.
_TAGGED = re.compile(r"(\[{0,9})(.+?|)/([A-Za-z][a-z]{0,3}[0-9]?)((?:\]/?[a-z]+)*)")
_PARAGRAPH_ID = re.compile(r"\s*([0-9]{8}(?:-[0-9]+){3})/m")
_LONG_SURNAME = re.compile(
    "欧阳|司马|司徒|诸葛|上官|皇甫|东方|夏侯|尉迟|公孙|慕容|令狐|端木|长孙|宇文|南宫|申屠|淳于"
)


def count_marks(line: str) -> int:
    """Prose has a word like w/o or km/h, so most of the line's words must have a tag."""
    tokens = _TOKEN.findall(line)
    count = sum(bool(_TAGGED.fullmatch(token)) for token in tokens if "/" in token)
    known = re.search(r"/(n[rst]?|[ovw])(\s|\]|$)", line)
    return count if known and 2 * count > len(tokens) else 0


def has_parts_of_speech(head: Sequence[str]) -> bool:
    tags = [token.rpartition("/")[2] for line in head for token in _TOKEN.findall(line)]
    return sum(tag not in _MSRA_TAGS for tag in tags) > tags.count("o")


def read_msra(source: FileSource) -> Iterator[Record]:
    """Each tagged word is a whole entity."""
    for line in source.filled_lines():
        text, entities = "", []
        for token in _TOKEN.findall(line):
            word, slash, tag = token.rpartition("/")
            if not slash or tag not in _MSRA_TAGS:
                source.bad_span("formats:no_msra_tag", token=token)
            if tag in _LABELS:
                entities.append(Entity(len(text), len(text) + len(word), _LABELS[tag]))
            text += word if slash else token
        yield Record(text, entities)


def read_peoples_daily(source: FileSource) -> Iterator[Record]:
    for line in source.filled_lines():
        number = _PARAGRAPH_ID.match(line)
        text, surname, opened = "", False, []
        tagged: list[tuple[int, int, str]] = []
        for token in _TOKEN.findall(line, number.end() if number else 0):
            if not (match := _TAGGED.fullmatch(token)):
                source.bad_span("formats:no_slash_tag", token=token)
            openings, word, tag, closings = match.groups() if match else ("", token, "", "")
            if not word:  # The bracket itself is the word.
                openings, word = openings[1:], openings[:1]
            opened += [len(text)] * len(openings)
            start = len(text)
            text += word
            # A surname and a given name are two words, and one entity.
            if surname and tag.startswith("nr"):
                start, surname = tagged.pop()[0], False
            else:
                is_short = len(word) == 1 or bool(_LONG_SURNAME.fullmatch(word))
                surname = tag.startswith("nr") and is_short and not closings
            tagged.append((start, len(text), tag))
            for outer in re.findall("[a-z]+", closings):
                if opened:
                    tagged.append((opened.pop(), len(text), outer))
                else:
                    source.bad_span("formats:unopened_group", token=token)
        if opened:
            source.bad_span("formats:unclosed_group")
        entities = [Entity(a, b, _LABELS[tag[:2]]) for a, b, tag in tagged if tag[:2] in _LABELS]
        yield Record(text, entities, {"id": number[1]} if number else {})

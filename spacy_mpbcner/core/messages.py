"""What the package tells users, as a code and its parameters until it is shown.

The code `corpus:no_text` stands in `catalogue/corpus.po`, a gettext file, as a `msgctxt` with its
English `msgid` and its Chinese `msgstr`. Both are formats for `str.format`. An entry whose
`msgctxt` ends in `@page` is the wording for the labelling page, which has no flags to give.
"""

import errno
import numbers
from collections.abc import Callable
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from .user_language import user_language

CATALOGUE = Path(__file__).with_name("catalogue")
FOR_PAGE = "@page"
# What joins a list's items, by the format that its parameter has, as in {notes:lines}.
_SEPARATORS = {
    "": {"en": ", ", "zh": "、"},
    "and": {"en": " and ", "zh": " 和 "},
    "or": {"en": " or ", "zh": " 或 "},
    "clauses": {"en": "; ", "zh": "；"},
    "sentences": {"en": " ", "zh": ""},
    "lines": {"en": "\n", "zh": "\n"},
}
# The system words these in English, whatever its own language.
_SYSTEM_ERRORS = {
    errno.EACCES: "core:permission_denied",
    errno.EBUSY: "core:file_in_use",
    errno.EDQUOT: "core:over_quota",
    errno.EEXIST: "core:file_exists",
    errno.EFBIG: "core:file_too_large",
    errno.EIO: "core:disk_error",
    errno.EISDIR: "core:is_a_directory",
    errno.ENAMETOOLONG: "core:name_too_long",
    errno.ENOENT: "core:no_such_file",
    errno.ENOSPC: "core:no_space",
    errno.ENOTDIR: "core:not_a_directory",
    errno.EPERM: "core:not_permitted",
    errno.EROFS: "core:read_only",
}


class Message:
    """A parameter is a number, a text, a message, an error or a list of these.

    Anything else, such as a path, is taken as its text. `str` gives the user's language.
    """

    __slots__ = ("code", "parameters")

    def __init__(self, code: str, /, **parameters: object) -> None:
        self.code = code
        self.parameters = {name: _storable(value) for name, value in parameters.items()}

    def words(self, language: str, *, on_page: bool = False) -> str:
        entries = _entries(self.code.partition(":")[0])
        entry = (on_page and entries.get(self.code + FOR_PAGE)) or entries.get(self.code)
        wording = _Wording(language, on_page)
        try:
            return wording.format((entry or {})[language], **self.parameters)
        except (KeyError, ValueError):  # Another version stored it, perhaps as a bare sentence.
            return " ".join([self.code, *map(wording.format_field, self.parameters.values())])

    def with_texts(self, change: Callable[[str], str]) -> "Message":
        """The same message, with every text among its parameters changed, at any depth."""

        def changed(value: object) -> object:
            if isinstance(value, list):
                return [*map(changed, value)]
            if isinstance(value, Message):
                return value.with_texts(change)
            return change(value) if isinstance(value, str) else value

        return Message(self.code, **{name: changed(one) for name, one in self.parameters.items()})

    def to_json(self) -> dict[str, Any]:
        parameters = {name: _to_json(value) for name, value in self.parameters.items()}
        return {"code": self.code, "parameters": parameters}

    @classmethod
    def from_json(cls, stored: object) -> "Message":
        """Also takes the bare sentences that earlier versions stored."""
        match stored:
            case {"code": str(code), "parameters": dict(parameters)}:
                return cls(code, **{name: _from_json(one) for name, one in parameters.items()})
        return cls(str(stored))

    def __str__(self) -> str:
        return self.words(user_language())

    def __repr__(self) -> str:
        return f"Message.from_json({self.to_json()})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Message):
            return NotImplemented
        return (self.code, self.parameters) == (other.code, other.parameters)

    def __hash__(self) -> int:
        return hash(self.code)


def as_message(given: Message | str, /, **parameters: object) -> Message:
    """For functions that take either a message, or a code and its parameters."""
    return given if isinstance(given, Message) else Message(given, **parameters)


def say(code: str, /, **parameters: object) -> str:
    """The words in the user's language, for what is shown at once."""
    return str(Message(code, **parameters))


class _Wording(Formatter):
    def __init__(self, language: str, on_page: bool) -> None:
        self._language, self._on_page = language, on_page

    def format_field(self, value: Any, format_spec: str = "") -> str:
        if isinstance(value, Message):
            return value.words(self._language, on_page=self._on_page)
        if isinstance(value, list):
            return _SEPARATORS[format_spec][self._language].join(map(self.format_field, value))
        return format(value, format_spec)


@cache
def _entries(name: str) -> dict[str, dict[str, str]]:
    import polib

    files = (file for file in CATALOGUE.glob("*.po") if file.stem == name)
    entries = (entry for file in files for entry in polib.pofile(str(file), encoding="utf-8"))
    return {entry.msgctxt: {"en": entry.msgid, "zh": entry.msgstr} for entry in entries}


def _storable(value: object) -> Any:
    if type(value) in (str, int):  # Most are, and a place is made for each line of a corpus.
        return value
    if isinstance(value, Exception) and value.args and isinstance(value.args[0], Message):
        return value.args[0]
    if isinstance(value, OSError) and value.strerror:
        code = _SYSTEM_ERRORS.get(value.errno or 0)
        return Message(code) if code else value.strerror
    if isinstance(value, list | tuple):
        return [*map(_storable, value)]
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return value if isinstance(value, Message) else str(value)


def _to_json(value: object) -> object:
    if isinstance(value, list):
        return [*map(_to_json, value)]
    return value.to_json() if isinstance(value, Message) else value


def _from_json(value: object) -> object:
    if isinstance(value, list):
        return [*map(_from_json, value)]
    return Message.from_json(value) if isinstance(value, dict) else value

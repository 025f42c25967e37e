"""Cut RTF into its braces, control words and text."""

import re
from collections.abc import Iterator

from ....core.messages import Message

OPEN, CLOSE, BYTES, UNICODE = "{", "}", "'", "u"
_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}]+)", re.DOTALL
)

#: A brace, a control word with its number if it has one, or bytes of text.
Token = tuple[str, int | None, bytes]


def tokens_of(content: bytes) -> Iterator[Token]:
    """Without binary data, and without what stands in for a character for old readers."""
    at, stand_ins, lengths = 0, 0, [1]
    while match := _TOKEN.match(content, at):
        word, digits, code, sign, brace, text = match.groups()
        at, number = match.end(), int(digits) if digits else None
        if code or text or sign in (b"\\", b"{", b"}"):
            text = bytes([int(code, 16)]) if code else sign or text.translate(None, b"\r\n\0")
            if text[stand_ins:]:
                yield BYTES, None, text[stand_ins:]
            stand_ins = max(stand_ins - len(text), 0)
            continue
        name = (word or sign or brace).decode("latin-1")
        if name == OPEN:
            lengths.append(lengths[-1])
        elif name == CLOSE:
            lengths.pop()
        elif name == "uc":
            lengths[-1] = max(number or 0, 0)
        elif name == "bin":
            at += max(number or 0, 0)
        stand_ins = lengths[-1] if name == UNICODE else 0
        yield name, number, b""
        if len(lengths) == 1:
            return
    raise ValueError(Message("files:ends_too_soon"))

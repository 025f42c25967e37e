"""Tell the encoding of bytes that hold text."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, getincrementaldecoder

SAMPLE_BYTES = 200_000
# None with one byte to a character: those fit any bytes, so a damaged file would read as nonsense.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")
# In bytes. On under eight characters, as in a file of labels, chardet may take GBK for Big5.
_ENOUGH_FOR_BIG5 = 16
_DECLARED = re.compile(rb"""(?:charset\s*=|<\?xml[^>]{0,40}encoding=)\s*["']?([\w-]+)""", re.I)
_WORDS = re.compile(rb"[\x80-\xff][^<>\n]*")


def detect_encoding(start: bytes) -> str:
    if _is_clearly_utf8(start[:SAMPLE_BYTES]):
        return "utf-8"  # chardet would first load its models of languages, for a tenth of a second.
    import chardet

    has_enough = sum(byte > 0x7F for byte in start[:10_000]) >= _ENOUGH_FOR_BIG5
    found = chardet.detect(
        start,
        max_bytes=SAMPLE_BYTES,
        include_encodings=_ENCODINGS + ("big5",) * has_enough,
        no_match_encoding=None,
        compat_names=False,
    )
    # The caller takes off the byte-order mark, and a second one is text.
    return (found["encoding"] or "utf-8").removesuffix("-sig")


def _is_clearly_utf8(start: bytes) -> bool:
    """A few characters of GBK may also be valid UTF-8, but hardly as Chinese."""
    try:
        text = getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return False
    return b"\0" not in start and (start.isascii() or max(text, default="") >= "\u3000")


def decode_markup(content: bytes, label: str = "") -> str:
    """The `label` that came with it, or that it has, stays when it is saved in another encoding.

    So the encoding with the fewest faults is taken. A fault reads as U+FFFD.
    """
    import webencodings

    if content.startswith((BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE)) or b"\0" in content[:2]:
        return content.decode(detect_encoding(content[:SAMPLE_BYTES]), "replace").lstrip("\ufeff")
    if "\ufffd" not in (text := content.decode("utf-8", "replace")):
        return text
    own = _DECLARED.search(content, 0, SAMPLE_BYTES)
    known = webencodings.lookup(label or (own[1].decode() if own else ""))
    declared = known.codec_info.name if known and known.name[:3] not in ("utf", "rep") else "utf-8"
    detected = detect_encoding(b" ".join(_WORDS.findall(content))[:SAMPLE_BYTES])
    # Western is what servers say when nobody told them, and it fits any bytes.
    order = ["utf-8", *[declared] * (declared != "cp1252"), detected, "gb18030", declared]
    texts = (content.decode(one, "replace") for one in dict.fromkeys(order))
    return min(texts, key=lambda text: text.count("\ufffd"))

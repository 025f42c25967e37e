"""What the codes of a symbol font stand for."""

_BULLET = "•"
_PRIVATE = 0xF000  # Windows files a symbol font's codes from here.
# Adobe's Symbol encoding. The minus and the tilde are those that Chinese text uses.
_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()*+,−./0123456789:;<=>?", 0x20)),
    **dict(enumerate("≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x40)),
    **dict(enumerate("‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}～", 0x60)),
    **dict(enumerate("€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵", 0xA0)),
    **dict(enumerate("ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓", 0xC0)),
    **dict(enumerate("◊〈®©™∑", 0xE0)),
    0xF1: "〉",
    0xF2: "∫",
}
# Of the fonts of pictures, only the boxes and ticks of forms mean something.
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": {0x20: " ", 0x6F: "☐", 0xA8: "☐", 0xFB: "×", 0xFC: "√", 0xFD: "☒", 0xFE: "☑"},
    "wingdings 2": {0x20: " ", 0x4F: "×", 0x50: "√", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"},
    "wingdings 3": {},
    "webdings": {},
}


def is_private(character: str) -> bool:
    return 0x20 <= ord(character) - _PRIVATE <= 0xFF


def in_font(text: str, font: str) -> str:
    """What the text shows in this font. That of an ordinary font is itself."""
    if (signs := _FONTS.get(font.lower())) is None:
        return text
    return "".join(
        signs.get(ord(one) & 0xFF, _BULLET) if is_private(one) or " " < one <= "\xff" else one
        for one in text
    )

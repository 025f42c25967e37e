"""Write a PDF that only our own reader will look at. Every character has the shape of an x."""

import zlib
from typing import IO, Any

from ..widths import ems

Matrix = tuple[float, ...]

_POINTS = 72 / 25.4  # To a millimetre.
_CODES = range(33, 256)


class Sketch:
    """One page, in millimetres from its top left corner."""

    def __init__(self, left: float, top: float, width: float, height: float) -> None:
        self.size = width * _POINTS, height * _POINTS
        self.characters: dict[str, int] = {}
        self.pictures: list[tuple[Matrix, Any]] = []
        self.origin = (_POINTS, 0, 0, -_POINTS, -left * _POINTS, (top + height) * _POINTS)
        self.operators: list[str] = []

    def add_character(self, character: str, matrix: Matrix) -> None:
        number = self.characters.setdefault(character, len(self.characters))
        font, code = divmod(number, len(_CODES))
        self.operators.append(f"BT /F{font} 1 Tf {spelt(*matrix)} Tm <{_CODES[code]:02x}> Tj ET")


class PdfWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._offsets, self._pages = file, [0], list[str]()
        file.write(b"%PDF-1.4\n")

    def add_page(self, sketch: Sketch) -> None:
        characters, size = list(sketch.characters), len(_CODES)
        fonts = [
            f"/F{start // size} {self._add_font(characters[start : start + size])}"
            for start in range(0, len(characters), size)
        ]
        pictures, operators = [], [f"{spelt(*sketch.origin)} cm"]
        for index, (matrix, grey) in enumerate(sketch.pictures):
            kind = f"/Subtype/Image/Width {grey.width}/Height {grey.height}"
            stream = self._add_stream(
                grey.tobytes(), f"{kind}/ColorSpace/DeviceGray/BitsPerComponent 8"
            )
            pictures.append(f"/P{index} {stream}")
            operators.append(f"q {spelt(*matrix)} cm 1 0 0 -1 0 1 cm /P{index} Do Q")
        content = self._add_stream("\n".join(operators + sketch.operators).encode())
        resources = f"/Font<<{''.join(fonts)}>>/XObject<<{''.join(pictures)}>>"
        self._pages.append(
            self._add(
                f"<</Type/Page/Parent 1 0 R/MediaBox[0 0 {spelt(*sketch.size)}]"
                f"/Resources<<{resources}>>/Contents {content}>>"
            )
        )

    def finish(self) -> None:
        self._offsets[0] = self._file.tell()
        kids = f"/Kids[{' '.join(self._pages)}]/Count {len(self._pages)}"
        self._file.write(f"1 0 obj\n<</Type/Pages{kids}>>\nendobj\n".encode())
        root, size = self._add("<</Type/Catalog/Pages 1 0 R>>"), len(self._offsets) + 1
        table = "".join(f"{offset:010} 00000 n \n" for offset in self._offsets)
        end = f"trailer\n<</Size {size}/Root {root}>>\nstartxref\n{self._file.tell()}\n%%EOF"
        self._file.write(f"xref\n0 {size}\n0000000000 65535 f \n{table}{end}".encode())

    def _add_font(self, characters: list[str]) -> str:
        pairs = " ".join(
            f"<{code:02x}> <{one.encode('utf-16-be').hex()}>"
            for code, one in zip(_CODES, characters, strict=False)
        )
        meanings = f"begincmap {len(characters)} beginbfchar {pairs} endbfchar endcmap"
        return self._add(
            f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/FontDescriptor<</Flags 32>>"
            f"/FirstChar {_CODES[0]}/LastChar {_CODES[len(characters) - 1]}"
            f"/Widths[{' '.join(str(round(1000 * ems(one))) for one in characters)}]"
            f"/Encoding<</Differences[{_CODES[0]}{'/x' * len(characters)}]>>"
            f"/ToUnicode {self._add_stream(meanings.encode())}>>"
        )

    def _add_stream(self, content: bytes, entries: str = "") -> str:
        packed = zlib.compress(content, 1)
        head = f"<<{entries}/Filter/FlateDecode/Length {len(packed)}>>"
        return self._add(head, b"\nstream\n" + packed + b"\nendstream")

    def _add(self, dictionary: str, stream: bytes = b"") -> str:
        self._offsets.append(self._file.tell())
        number = len(self._offsets)
        self._file.write(f"{number} 0 obj\n{dictionary}".encode() + stream + b"\nendobj\n")
        return f"{number} 0 R"


def spelt(*numbers: float) -> str:
    return " ".join(f"{number:.5f}" for number in numbers)

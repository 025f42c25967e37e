"""Small Word, Excel and PDF files, with the quirks of real ones."""

import zipfile
from pathlib import Path

import pytest

from spacy_mpbcner import MpbcnerWarning
from spacy_mpbcner.core.blocks import place_at
from spacy_mpbcner.documents import read_document

INPUTS = Path(__file__).with_name("inputs")
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def read(path):
    [document] = read_document(path)
    return document


def read_cut(path, said=""):
    """The text of a file that must warn of what it hides."""
    with pytest.warns(MpbcnerWarning, match=f"hidden or struck-out text was left out {said}"):
        return read(path).text


def blocks(path):
    return read(path).text.split("\n\n")


def where(document, phrase):
    return place_at(document.blocks, document.text.index(phrase))


def stand_in_for_ocr(monkeypatch, text="甲方"):
    """OCR takes seconds, so here it finds this text on any page."""
    from spacy_mpbcner.documents.readers.pages import ocr
    from spacy_mpbcner.documents.readers.pages.page import Page, Strokes, TextLine

    def read_page(picture, number, troubles):
        return Page(number, 595, 842, [TextLine(text, 100, 120, 400, 10)], Strokes([], 842), True)

    monkeypatch.setattr(ocr, "read_page", read_page)
    return text


def write_zip(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def links(**targets):
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{OFFICE}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f"<Relationships>{listed}</Relationships>"


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content):
    return f"<w:p>{content if content.startswith('<') else run(content)}</w:p>"


def write_docx(path, body, namespace=WORD, prolog="", **others):
    def part(root, content):
        return f'{prolog}<w:{root} xmlns:w="{namespace}" xmlns:x="urn:x">{content}</w:{root}>'

    parts = {
        "_rels/.rels": links(officeDocument="word/document.xml"),
        "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
        "word/_rels/document.xml.rels": links(**{kind: f"{kind}.xml" for kind in others}),
    }
    return write_zip(path, parts | {f"word/{k}.xml": part(k, v) for k, v in others.items()})


def write_sheet(path, rows, prolog="", settings=""):
    """A workbook with this XML for its rows, as a program other than Excel may write it."""
    sheets = f'<sheets><sheet name="表" xmlns:r="{OFFICE}" r:id="worksheet"/></sheets>'
    parts = {
        "_rels/.rels": links(officeDocument="xl/workbook.xml"),
        "xl/workbook.xml": f"<workbook>{sheets}{settings}</workbook>",
        "xl/_rels/workbook.xml.rels": links(worksheet="/xl/Sheet.xml"),
        "xl/sheet.xml": f'{prolog}<worksheet><dimension ref="A1"/><sheetData>{rows}</sheetData>'
        "</worksheet>",
    }
    return write_zip(path, parts)


class Pdf:
    """Draws on A4 pages, with y from the top. Every glyph is an x, so that no font is needed."""

    def __init__(self):
        self.pages, self.characters, self.annotations = [], [], ""
        self.page()

    def page(self, matrix="1 0 0 1 0 0"):
        self.pages.append([f"{matrix} cm"])
        return self

    def text(self, x, y, text, size=10, turn="1 0 0 1", mode=0):
        self.pages[-1].append(self.drawn(x, 842 - y, text, size, turn, mode))
        return self

    def drawn(self, x, y, text, size=10, turn="1 0 0 1", mode=0):
        self.characters += [one for one in dict.fromkeys(text) if one not in self.characters]
        codes = bytes(33 + self.characters.index(one) for one in text).hex()
        return f"BT /F {size} Tf {mode} Tr {turn} {x} {y} Tm <{codes}> Tj ET"

    def lines(self, y, *texts, x=100, size=10):
        """A leading > indents the line by two characters."""
        for index, text in enumerate(texts):
            indent = 2 * size * text.startswith(">")
            self.text(x + indent, y + 1.6 * size * index, text.lstrip(">"), size)
        return self

    def grid(self, xs, ys):
        path = [f"{x} {842 - ys[0]} m {x} {842 - ys[-1]} l" for x in xs]
        path += [f"{xs[0]} {842 - y} m {xs[-1]} {842 - y} l" for y in ys]
        self.pages[-1].append(" ".join([*path, "S"]))
        return self

    def picture(self, width=595, height=842, at="0 0", grey="ff"):
        image = f"BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID {grey}> EI"
        return self.raw(f"q {width} 0 0 {height} {at} cm {image} Q")

    def box(self, x, y, width, paint="0 g"):
        """Over so much of a line of text at `x` and `y`."""
        return self.raw(f"q {paint} {x} {842 - y - 3} {width} 13 re f Q")

    def raw(self, operators):
        self.pages[-1].append(operators)
        return self

    def write(self, path, trailer="", mapped=True, catalog="", resources="", more=()):
        """`more` objects are numbered on from the last page's, so from 7 after one page."""

        def stream(content):
            return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"

        pairs = " ".join(
            f"<{33 + index:02x}> <{one.encode('utf-16-be').hex()}>"
            for index, one in enumerate(self.characters)
        )
        widths = " ".join("500" if one.isascii() else "1000" for one in self.characters)
        kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(self.pages)))
        names = ("/x" if mapped else "/nameless") * len(self.characters)
        objects = [
            f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(self.pages)}>>",
            f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/FirstChar 33/Widths[{widths}]"
            f"/LastChar {32 + len(self.characters)}/Encoding<</Differences[33{names}]>>"
            f"/FontDescriptor<</Flags 32>>{'/ToUnicode 4 0 R' * mapped}>>",
            stream(f"begincmap {len(self.characters)} beginbfchar {pairs} endbfchar endcmap"),
        ]
        for page in self.pages:
            objects.append(
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]"
                f"/Resources<</Font<</F 3 0 R>>{resources}>>"
                f"/Contents {len(objects) + 2} 0 R{self.annotations}>>"
            )
            objects.append(stream("\n".join(page)))
        content, table = "%PDF-1.4\n", "0000000000 65535 f \n"
        for number, one in enumerate([*objects, *more], 1):
            table += f"{len(content):010} 00000 n \n"
            content += f"{number} 0 obj\n{one}\nendobj\n"
        size = len(objects) + len(more) + 1
        end = f"trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(content)}\n%%EOF"
        path.write_bytes(f"{content}xref\n0 {size}\n{table}{end}".encode())
        return path

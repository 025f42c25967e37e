"""Places, parts, and files that cannot be read."""

import random
import shutil
import subprocess
import sys
import warnings
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.core.blocks import place_at
from spacy_mpbcner.documents import (
    describe_place,
    is_document,
    is_lock_file,
    limits,
    read_document,
)
from spacy_mpbcner.documents.assembling import assemble
from spacy_mpbcner.documents.text import Cell, Paragraph, Table

from .document_files import INPUTS, Pdf, paragraph, read, write_docx, write_sheet, write_zip

COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
ROW = "<row><c><v>1</v></c><c><v>2</v></c></row>"


def refusal(path):
    with pytest.raises(MpbcnerError) as caught:
        read_document(path)
    assert str(caught.value).startswith(f"{path}: ")
    return str(caught.value).removeprefix(str(path))


@pytest.mark.parametrize(
    ("place", "english", "chinese"),
    [
        ({"ocr": True, "page": 3}, "page 3 (OCR)", "第3页（OCR识别）"),
        ({"paragraph": 12}, "paragraph 12", "第12段"),
        ({"column": 4, "row": 3, "table": 2}, "table 2, row 3, cell 4", "表2第3行第4格"),
        ({"sheet": "{明细}", "cell": "B7"}, "sheet {明细}, cell B7", "工作表“{明细}”单元格B7"),
    ],
)
def test_places_are_described(place, english, chinese):
    assert (describe_place(place), describe_place(place, "zh")) == (english, chinese)


@given(st.lists(st.lists(st.text("甲乙。 \n", max_size=30), max_size=4), max_size=8))
def test_parts_lose_nothing_and_every_character_keeps_its_place(rows):
    grid = [
        Cell([Paragraph(text, {"row": row, "column": column})], row, column)
        for row, cells in enumerate(rows)
        for column, text in enumerate(cells)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "PART_LENGTH", 20)
        parts = assemble([Table(grid)])
    assert all(0 < len(text) <= 20 for text, _ in parts)
    found = [(one, place_at(blocks, i)) for text, blocks in parts for i, one in enumerate(text)]
    given = [(one, piece.place) for [piece], *_ in grid for one in piece.text]
    assert [x for x in found if x[0].strip()] == [x for x in given if x[0].strip()]


def test_a_long_ledger_is_cut_between_rows(tmp_path):
    cell = f'<c t="str"><v>{"款" * 2000}</v></c>'
    parts = read_document(write_sheet(tmp_path / "a.xlsx", f"<row>{cell * 3}</row>" * 200))
    assert [part.text.count("款") for part in parts] == [166 * 6000, 34 * 6000]
    assert place_at(parts[1].blocks, 0) == {"sheet": "表", "cell": "A167"}


def test_names_of_documents():
    assert all(map(is_document, ["a.DOCX", "b/报告.pdf", "a.xls", "a.jpg", "a.doc", "a.wps"]))
    assert not any(map(is_document, ["a.txt", "a.csv", "b/~$报告.docx", "._a.pdf", "pdf"]))
    assert is_lock_file("b/~$a.xlsx")
    assert not is_lock_file("~$b/a.xlsx")


def test_importing_loads_no_library():
    heavy = "{'lxml', 'pypdfium2', 'xlrd', 'rapidocr', 'numpy', 'xlsxwriter', 'PIL'}"
    code = f"import sys, spacy_mpbcner.documents; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_readable_file_is_read_under_any_name(tmp_path):
    assert read(write_docx(tmp_path / "a.doc", paragraph("甲方"))).text == "甲方"
    assert read(Pdf().text(100, 300, "乙方").write(tmp_path / "a.docx")).text == "乙方"
    assert read(write_sheet(tmp_path / "a.xls", ROW)).text == "1\t2"


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.docx", b"", "empty"),
        ("~$a.docx", b"\x05admin", "accompanies"),
        ("a.doc", COMPOUND + "WordDocument".encode("utf-16-le"), "save it as .docx"),
        ("a.docx", COMPOUND + "WordDocumentWorkbook".encode("utf-16-le"), "save it as .docx"),
        ("a.wps", COMPOUND, "save it as .docx"),
        ("a.docx", COMPOUND + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.xlsx", COMPOUND + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.xls", COMPOUND, "damaged"),
        ("a.pdf", "甲方".encode(), "rename it to .txt"),
        ("a.pdf", b"%PDF-1.7\n1 0 obj", "damaged"),
        ("a.docx", b"PK\x03\x04", "damaged"),
    ],
)
def test_a_bad_file_is_named_with_its_remedy(tmp_path, name, content, said):
    (tmp_path / name).write_bytes(content)
    assert said in refusal(tmp_path / name)


def test_other_bad_files(tmp_path):
    assert "cannot be opened" in refusal(tmp_path / "missing.pdf")
    assert "rename it to .zip" in refusal(write_zip(tmp_path / "a.docx", {"a.txt": "甲"}))
    key = f"<{'ab' * 32}>"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>/ID[<00><00>]"
    assert "password" in refusal(Pdf().write(tmp_path / "a.pdf", trailer=lock))


def test_a_file_without_text_gives_a_warning_and_no_part(tmp_path):
    for path in Pdf().write(tmp_path / "a.pdf"), write_docx(tmp_path / "a.docx", "<w:p/>"):
        with pytest.warns(MpbcnerWarning, match=f"{path.name}: it has no text"):
            assert read_document(path) == []


def test_xml_entities_are_refused(tmp_path):
    (tmp_path / "own.txt").write_text("1")
    for entity in '"1"', f'SYSTEM "{(tmp_path / "own.txt").as_uri()}"':
        prolog = f"<!DOCTYPE a [<!ENTITY e {entity}>]>"
        word = write_docx(tmp_path / "a.docx", paragraph("&e;"), prolog=prolog)
        excel = write_sheet(tmp_path / "a.xlsx", "<row><c><v>&e;</v></c></row>", prolog)
        assert "entities" in refusal(word)
        assert "entities" in refusal(excel)


def test_a_zip_bomb_is_refused(tmp_path):
    path = write_sheet(tmp_path / "a.xlsx", f"<row>{'<c/>' * 13_000_000}</row>")
    assert "200 unpacked bytes for each packed one" in refusal(path)


@pytest.mark.parametrize(
    ("limit", "kind", "said"),
    [
        ("WORD_BYTES", "docx", "bytes of unpacked XML"),
        ("CHARACTERS", "docx", "characters"),
        ("EXCEL_BYTES", "xlsx", "bytes of unpacked XML"),
        ("CELLS", "xlsx", "filled cells"),
        ("PAGES", "pdf", "pages"),
        ("PAGE_CHARACTERS", "pdf", "characters on a page"),
    ],
)
def test_limits(tmp_path, monkeypatch, limit, kind, said):
    write_docx(tmp_path / "a.docx", paragraph("甲方"))
    write_sheet(tmp_path / "a.xlsx", ROW)
    Pdf().text(100, 300, "甲方").page().write(tmp_path / "a.pdf")
    monkeypatch.setattr(limits, limit, 1)
    assert f"over the limit of 1 {said}." in refusal(tmp_path / f"a.{kind}")


def test_a_cut_off_file_is_never_read_in_part(tmp_path):
    path = write_docx(tmp_path / "a.docx", paragraph("甲方") * 50)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["word/document.xml"] = parts["word/document.xml"][:-300]
    assert "damaged" in refusal(write_zip(path, parts))


def test_an_old_workbook_whose_sectors_run_in_a_circle_is_refused(tmp_path):
    content = bytearray((INPUTS / "draft.xls").read_bytes())
    table = 512 * (1 + int.from_bytes(content[60:64], "little"))  # That of the small sectors.
    content[table + 4 : table + 8] = bytes(4)
    (tmp_path / "a.xls").write_bytes(content)
    assert "damaged" in refusal(tmp_path / "a.xls")


def test_damage_raises_no_other_error(tmp_path):
    rng, refused = random.Random(0), 0
    paths = [
        write_docx(tmp_path / "a.docx", paragraph("甲方")),
        write_sheet(tmp_path / "a.xlsx", ROW),
        Pdf().text(100, 300, "甲方").write(tmp_path / "a.pdf"),
        Path(shutil.copy(INPUTS / "draft.xls", tmp_path)),
    ]
    for path in paths:
        whole = path.read_bytes()
        for _ in range(50):
            at = rng.randrange(len(whole))
            path.write_bytes(whole[:at] + rng.randbytes(4) + whole[at + 4 :])
            try:
                with warnings.catch_warnings(action="ignore"):
                    read_document(path)
            except MpbcnerError:
                refused += 1
    assert refused > 50

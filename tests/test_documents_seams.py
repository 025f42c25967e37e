"""Columns of a PDF's table that touch, or nearly."""

import pytest

from spacy_mpbcner.documents import read_document
from spacy_mpbcner.documents.readers.widths import ems

from .document_files import Pdf
from .test_register_adding import shown
from .test_register_tables import amounts_in

ROWS = [("卫生局", "12", "340万元"), ("教育局", "15", "120万元"), ("水利局", "18", "860万元")]


def rows_of(pdf, tmp_path):
    [document] = read_document(pdf.write(tmp_path / "a.pdf"))
    return [tuple(row.split("\t")) for row in document.text.split("\n\n")]


@pytest.mark.parametrize(
    ("gap", "has_header"), [(0, True), (0.5, True), (1, True), (1.5, True), (1, False)]
)
def test_a_gap_that_runs_down_the_rows_parts_their_figures(tmp_path, gap, has_header):
    pdf, rows = Pdf(), [("单位", "人数", "金额")] * has_header + ROWS
    for at, (name, count, amount) in enumerate(rows):
        y, left = 100 + 16 * at, 190 if count.isdigit() else 180
        pdf.text(100, y, name).text(left, y, count).text(200 + gap, y, amount)
    assert rows_of(pdf, tmp_path) == rows


@pytest.mark.parametrize("gaps", [(1, 1, 1, 1), (0, 0.5, 0, 0), (0, 1, 0, 1)])
def test_letter_spacing_and_rounding_part_no_figure(tmp_path, gaps):
    pdf, rows = Pdf(), [("卫生局", "12340"), ("教育局", "15120"), ("水利局", "18360")]
    for at, (name, amount) in enumerate(rows):
        pdf.text(100, 100 + 16 * at, name)
        for n, digit in enumerate(amount):
            pdf.text(190 + 5 * n + sum(gaps[:n]), 100 + 16 * at, digit)
    assert rows_of(pdf, tmp_path) == rows


def draw(rows, aligns, *, by_character=False):
    """Two columns of four ems, with no padding. A | is where a new text object begins."""
    pdf = Pdf()
    for at, (name, *figures) in enumerate(rows):
        pdf.text(100, y := 100 + 16 * at, name)
        for left, text, align in zip((160, 200), figures, aligns, strict=True):
            left += (40 - 10 * ems(text.replace("|", ""))) * "<^>".index(align) / 2
            for piece in text if by_character else text.split("|"):
                pdf.text(left, y, piece)
                left += 10 * ems(piece)
    return pdf


HEAD = ("单位", "人数", "金额")


@pytest.mark.parametrize("by_character", [False, True])
@pytest.mark.parametrize(
    ("aligns", "touching"),
    [
        (">>", ("12", "34000000")),
        (">>", ("12", "3,400.00")),
        (">>", ("12", "-3400000")),
        ("<<", ("12000000", "340")),
        ("^^", ("1,200.00", "3,400.00")),
    ],
)
def test_figures_that_touch_are_parted_by_their_columns(tmp_path, aligns, touching, by_character):
    rows = [HEAD, ("卫生局", *touching), ("教育局", "5", "120"), ("水利局", "180", "86")]
    assert rows_of(draw(rows, aligns, by_character=by_character), tmp_path) == rows


def test_figures_that_are_set_against_each_other(tmp_path):
    rows = [("卫生局", "12", "3400"), ("教育局", "5", "12"), ("水利局", "1800", "860")]
    assert rows_of(draw(rows, "><"), tmp_path) == rows
    [document] = read_document(draw(rows, "><", by_character=True).write(tmp_path / "a.pdf"))
    assert [one.meaning.caveat for one in document.blocks[1::2]] == ["run together"] * 3


@pytest.mark.parametrize("aligns", ["<<", "^^", ">>"])
def test_a_number_that_was_typed_in_two_goes_stays_whole(tmp_path, aligns):
    rows = [HEAD, ("卫生局", "1|2", "3|400"), ("教育局", "1|5", "1|200"), ("水利局", "8", "860")]
    whole = [tuple(text.replace("|", "") for text in row) for row in rows]
    assert rows_of(draw(rows, aligns), tmp_path) == whole


def test_a_figure_that_does_not_show_where_it_parts_has_no_value(tmp_path):
    rows = [
        HEAD,
        ("卫生局", "12345678", "3450万元"),
        ("教育局", "5", "12元"),
        ("水利局", "18", "86元"),
    ]
    path = draw(rows, "^^", by_character=True).write(tmp_path / "a.pdf")
    assert shown(amounts_in(path, "123456783450万元/AMOUNT")) == "? 12 86"


def test_a_border_parts_figures_that_touch_it(tmp_path):
    rows = [HEAD, ("卫生局", "12", "34000000"), ("教育局", "5", "120")]
    pdf = draw(rows, ">>", by_character=True).grid([98, 160, 200, 240], [88, 104, 120, 136])
    assert rows_of(pdf, tmp_path) == rows

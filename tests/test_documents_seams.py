"""Columns of a PDF's table that all but touch."""

import pytest

from spacy_mpbcner.documents import read_document

from .document_files import Pdf

ROWS = [("卫生局", "12", "340万元"), ("教育局", "15", "120万元"), ("水利局", "18", "860万元")]


def rows_of(pdf, tmp_path):
    [document] = read_document(pdf.write(tmp_path / "a.pdf"))
    return [tuple(row.split("\t")) for row in document.text.split("\n\n")]


@pytest.mark.parametrize(("gap", "has_header"), [(0.5, True), (1, True), (1.5, True), (1, False)])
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

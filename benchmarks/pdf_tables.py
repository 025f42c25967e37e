"""Print real tables as PDFs in four styles, read them back, and score the grids and the speed."""

import argparse
import html
import io
import json
import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import pypdfium2

from spacy_mpbcner.documents.readers.pages.pdf import read_pdf
from spacy_mpbcner.documents.text import Table, paragraphs_in
from spacy_mpbcner.register.rows.scoring import plain

from .markdown import format_markdown

_LINE = "1px solid"
STYLES = {
    "all rules": f"td {{border: {_LINE}}}",
    "rules between rows": f"td {{border-block: {_LINE}}}",
    "three lines": f"table {{border-block: {_LINE}}} thead {{border-bottom: {_LINE}}}",
    "no rules": "",
}
_PROSE = "<p>　　经审计，该单位本年度的收支基本真实，但仍有部分资金"
_PROSE += "未按规定的用途使用，有关情况如下。</p>"
_SCAN_SCALE = 150 / 72

Grid = list[list[tuple[int, str]]]  # At each position, its cell's number and text.


def grid_of(entry: dict[str, Any]) -> Grid:
    texts = [" ".join(text.split()) for text in entry["chinese_cell_value_list"]]
    return [[(number, texts[number]) for number in row] for row in entry["cell_ID_matrix"]]


def _as_page(grid: Grid, style: str, chance: random.Random) -> str:
    """The table starts at any height, so that many run over the page's end."""
    rows, seen = [], set()
    for row in grid:
        cells = ""
        for (number, text), same in groupby(row):
            if number not in seen:
                down = sum((number, text) in other for other in grid)
                side = "right" if text[-1:].isdigit() and text.isascii() else "inherit"
                cells += f"<td colspan={len([*same])} rowspan={down} style='text-align: {side}'>"
                cells += html.escape(text)
            seen.add(number)
        rows.append(f"<tr>{cells}")
    depth = next((n for n, pair in enumerate(pairwise(grid), 1) if not {*pair[0]} & {*pair[1]}), 1)
    return f"""<html lang=zh><meta charset=utf-8><style>
        @page {{size: A4 {"landscape" * (len(grid[0]) > 7)}; margin: 2cm}}
        body {{font: 9pt/1.35 "Noto Serif CJK SC"; padding-top: {chance.randrange(80)}vh}}
        table {{border-collapse: collapse; width: 100%}}
        table {{text-align: {chance.choice(["left", "center"])}}}
        thead {{break-inside: {chance.choice(["avoid", "auto"])}}}
        td {{padding: {chance.choice([1, 3])}pt 5pt}}
        td {{vertical-align: {chance.choice(["top", "middle"])}}}
        {STYLES[style]}</style>{_PROSE}
        <table><thead>{"".join(rows[:depth])}<tbody>{"".join(rows[depth:])}</table>{_PROSE}"""


def print_all(grids: list[Grid], folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for style in STYLES:
            for number, grid in enumerate(grids):
                if not (path := folder / f"{style} {number}.pdf").exists():
                    page.set_content(_as_page(grid, style, random.Random(number)))
                    page.pdf(path=path, prefer_css_page_size=True)


def scan(path: Path) -> Path:
    """In grey, at 150 dpi and a little askew."""
    chance, saved = random.Random(path.name), io.BytesIO()
    first, *rest = (
        page.render(scale=_SCAN_SCALE, grayscale=True)
        .to_pil()
        .rotate(chance.uniform(-1, 1), 3, fillcolor="white")
        for page in pypdfium2.PdfDocument(path)
    )
    first.save(saved, "PDF", append_images=rest, save_all=True, resolution=150)
    (copy := path.with_name(f"scan of {path.name}")).write_bytes(saved.getvalue())
    return copy


def as_grid(table: Table) -> Grid:
    height = max(cell.row + cell.row_span for cell in table.cells)
    width = max(cell.column + cell.column_span for cell in table.cells)
    grid = [[(-1, "")] * width for _ in range(height)]
    for number, cell in enumerate(table.cells):
        paragraphs = (one for inner in cell.content for one in paragraphs_in(inner))
        text = "".join(part.text for one in paragraphs for part in (one, *one.sequels))
        for row in grid[cell.row : cell.row + cell.row_span]:
            row[cell.column : cell.column + cell.column_span] = [(number, text)] * cell.column_span
    return grid


def neighbours(grids: Iterable[Grid]) -> Counter[tuple[str, ...]]:
    """Each filled cell's text with that of the next to its right, and of the next below."""
    pairs = set()
    for index, grid in enumerate(grids):
        for way, lines in ("right", grid), ("below", zip(*grid, strict=True)):
            for line in lines:
                filled = (cell for cell, _ in groupby(line) if cell[1])
                pairs |= {(index, way, *pair) for pair in pairwise(filled)}
    return Counter((way, plain(one), plain(other)) for _, way, (_, one), (_, other) in pairs)


def score(name: str, grids: list[Grid], paths: Iterable[Path]) -> list[str]:
    agreed = total = whole = characters = seconds = 0
    for grid, path in zip(grids, paths, strict=True):
        started = time.process_time()
        found = list(read_pdf(path, []))
        seconds += time.process_time() - started
        characters += sum(len(one.text) for content in found for one in paragraphs_in(content))
        right = neighbours([grid])
        ours = neighbours(as_grid(one) for one in found if isinstance(one, Table))
        agreed, total = agreed + (right & ours).total(), total + right.total() + ours.total()
        whole += right == ours
    figures = f"{200 * agreed / total:.1f}", f"{whole} of {len(grids)}"
    return [name, *figures, f"{characters / seconds:,.0f}"]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="a file of IM-TQA, such as test_tables.json")
    parser.add_argument("--scans", type=int, default=0, help="how many are also read as scans")
    parser.add_argument("--keep", type=Path, help="a folder in which the PDFs stay for next time")
    arguments = parser.parse_args(argv)
    grids = [grid_of(one) for one in json.loads(arguments.tables.read_text(encoding="utf-8"))]
    rows = [["printed with", "F1 of neighbours", "tables without a fault", "characters a second"]]
    with tempfile.TemporaryDirectory() as scratch:
        (folder := arguments.keep or Path(scratch)).mkdir(exist_ok=True)
        print_all(grids, folder)
        for style in STYLES:
            paths = [folder / f"{style} {number}.pdf" for number in range(len(grids))]
            rows.append(score(style, grids, paths))
            if count := arguments.scans:
                rows.append(score(f"{style}, scanned", grids[:count], map(scan, paths[:count])))
    print(format_markdown(rows))


if __name__ == "__main__":
    main()

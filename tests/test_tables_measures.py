"""The header model's recipe, and the benchmarks of tables."""

import json
import sys

import pytest
import torch

from benchmarks import awards, headers, long_sheets
from pretraining.headers import __main__ as recipe
from spacy_mpbcner.documents.tables import headers as model
from spacy_mpbcner.documents.tables.grid import GridCell

FORM = {
    "table_type": "complex",
    "cell_ID_matrix": [[0, 1, 2, 3], [4, 5, 5, 5]],
    "chinese_cell_value_list": ["姓名", "王芳", "电话", "0571-88012345", "地址", "青岚市东路1号"],
    **dict.fromkeys(["column_attribute", "column_index", "row_index"], ()),
    "row_attribute": [0, 2, 4],
}


@pytest.fixture
def im_tqa(tmp_path):
    for split in ("train", "test"):
        (tmp_path / f"{split}_tables.json").write_text(json.dumps([FORM] * 5), "utf-8")
    return tmp_path


def test_headers_are_scored_beside_the_first_row_and_column(im_tqa):
    headers.main([str(im_tqa), "--results", str(stored := im_tqa / "out.json")])
    assert [one["complex"] for one in json.loads(stored.read_bytes()).values()] == [75.0, 100.0]


def test_the_written_weights_score_as_those_that_were_fitted(im_tqa, monkeypatch):
    monkeypatch.setattr(recipe, "_MADE_UP", 30)
    recipe.main([str(im_tqa), "--epochs", "2", "--output", str(path := im_tqa / "weights.json")])
    monkeypatch.setattr(model, "WEIGHTS", path)
    weights = model.load_weights.__wrapped__()
    cells = [
        GridCell(text, at // 2, at % 2, at // 2 + 1, at % 2 + 1) for at, text in enumerate("甲1乙")
    ]
    features, (neighbours, lines) = model.describe(cells, weights.grams)
    layers = [lambda x, w=one: x @ w[:-1] + w[-1] for one in map(torch.from_numpy, weights.layers)]
    monkeypatch.setattr(torch.nn.functional, "dropout", lambda state, _: state)
    scores = recipe.forward(layers, *map(torch.from_numpy, (features, neighbours.T, lines.T)))
    assert model.score_cells(cells, weights) == pytest.approx(scores.softmax(1).numpy(), abs=1e-5)


def test_an_amount_counts_only_with_its_right_value(tmp_path):
    (tmp_path / "documents").mkdir()
    for name, content in {"a.txt": "金额（万元）：86", "b.txt": "金额：86美元"}.items():
        (tmp_path / "documents" / name).write_text(content, "utf-8")
    (tmp_path / "documents" / "c.docx").write_bytes(b"PK\x03\x04")
    (tmp_path / "rows.csv").write_text("文件,中标金额\na.txt,860000\nb.txt,86\nc.docx,", "utf-8")
    expected = {"notices": 3, "refused": ["c.docx"], "amounts": 2, "missed_in": ["b.txt"]}
    assert awards.measure(tmp_path) == expected


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is in Linux's unit")
def test_each_row_of_the_long_sheet_gives_one_amount(tmp_path):
    assert long_sheets.measure(long_sheets.write_ledger(tmp_path / "a.xlsx", 30))["amounts"] == 30

import pytest

from benchmarks import accuracy, corpora, results

from .helpers import ROOT, read_jsonl


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A corpus in MSRA's layout, whose test sentences also stand in its training file."""
    monkeypatch.setitem(corpora._DEV_SIZES, "msra", 5)
    lines = [f"他去了/o 武汉/ns {number}/o 北京银行/nt\n" for number in range(20)]
    (tmp_path / "msra").mkdir()
    (tmp_path / "msra" / "train.txt").write_text("".join(lines), encoding="utf-8")
    (tmp_path / "msra" / "test_label.txt").write_text("".join(lines[:4]), encoding="utf-8")
    return tmp_path


def test_the_pool_holds_no_development_or_test_text(folder):
    pool, dev, test = ({r.text for r in part} for part in corpora.load_corpus(folder, "msra")[:3])
    assert (len(dev), len(test), len(pool | dev | test)) == (5, 4, 20)
    assert not pool & (dev | test)


def test_a_grid_resumes_and_prints_its_table(folder, encoder):
    stored = folder / "results.jsonl"
    command = [folder, "--corpus", "msra", "-k", 3, "--system", "fast"]
    command += ["--encoder", encoder, "--results", stored, "--seeds", 0]
    accuracy.main(list(map(str, command)))
    accuracy.main(list(map(str, [*command, 1])))
    assert [result["seed"] for result in read_jsonl(stored)] == [0, 1]
    assert "| msra | 3 | `fast` | 100.0 ± 0.0 |  | 2 | 3 |" in results.format_table(stored)


def test_the_docs_table_is_the_stored_results():
    assert results.format_table() in (ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8")

"""The `mpbcner_rows` component in a pipeline, on a tiny encoder that proposes only noise."""

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_mpbcner import MpbcnerError, MpbcnerWarning, add_rules, fit
from spacy_mpbcner.workflow.distil import distilling
from spacy_mpbcner.workflow.distil.distilling import Recipe, distil
from spacy_mpbcner.workflow.predict.prediction import predict_records
from spacy_mpbcner.workflow.predict.resuming import fingerprint
from spacy_mpbcner.workflow.train.from_table import fit_rows

from .helpers import MODEL, TEXTS, TINY
from .row_samples import TABLE, lease

RENT = "租金（万元）"
RECORD, RIGHT = lease(101, 2)


@pytest.fixture(scope="module")
def options(encoder, start):
    return {"encoder": encoder, "overrides": TINY | {f"{MODEL}.start": str(start)}}


@pytest.fixture(scope="module")
def folder(options, tmp_path_factory):
    nlp, _ = fit_rows(TABLE, [*map(lease, range(6))], progress=False, **options)
    nlp.to_disk(path := tmp_path_factory.mktemp("rows"))
    return path


def test_a_saved_pipeline_gives_rows_whose_cells_are_its_spans(folder):
    [found] = predict_records(spacy.load(folder), [RECORD])
    rows = found.extra["rows"]
    assert [row[RENT]["value"] for row in rows] == [one[RENT].value.value for one in RIGHT]
    assert [row["承租方"]["text"] for row in rows] == [one["承租方"].text for one in RIGHT]
    cells = {(one["start"], one["end"], name) for row in rows for name, one in row.items()}
    assert cells == {one.key for one in found.entities}


def test_rows_stay_on_a_doc_that_is_stored(folder):
    nlp = spacy.load(folder)
    doc = nlp(RECORD.text)
    [stored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert len(doc._.mpbcner_rows) == 2 and stored._.mpbcner_rows == doc._.mpbcner_rows
    assert nlp.make_doc("甲")._.mpbcner_rows is None


def test_rules_keep_a_text_out_of_a_column_and_give_it_a_name(folder, tmp_path):
    nlp, (first, second) = spacy.load(folder), (one["承租方"].text for one in RIGHT)
    rules = f"rule,label,text,name\nnever,承租方,{first},\nalways,承租方,{second},乙公司\n"
    (tmp_path / "rules.csv").write_text(rules, "utf-8")
    add_rules(nlp, tmp_path / "rules.csv")
    names = [row["承租方"]["name"] for row in nlp(RECORD.text)._.mpbcner_rows if "承租方" in row]
    assert first not in names and "乙公司" in names


def test_a_run_does_not_resume_with_other_rows(folder, options, tmp_path):
    fit_rows(TABLE, [lease(0)], progress=False, **options)[0].to_disk(tmp_path)
    assert fingerprint(spacy.load(tmp_path)) != fingerprint(spacy.load(folder))


def test_no_file_of_the_pipeline_holds_an_answer(folder):
    saved = b"".join(one.read_bytes() for one in folder.rglob("*") if one.is_file())
    names = [row[name].text for name in ("出租方", "合同编号") for row in lease(0)[1]]
    assert not [one for one in names if one.encode() in saved]


def test_a_component_that_has_learned_nothing_says_so():
    nlp = spacy.blank("zh")
    nlp.add_pipe("mpbcner_rows")
    with pytest.raises(MpbcnerError, match="has learned no table"):
        nlp("甲")


def test_fit_takes_a_folder_and_a_table_and_warns_of_what_it_did_not_find(options, tmp_path):
    (documents := tmp_path / "leases").mkdir()
    lines = ["文件,承租方,租金（万元）", "3,不在文中的公司,"]
    for number, (record, rows) in enumerate(map(lease, range(6))):
        (documents / f"{number}.txt").write_text(record.text, "utf-8")
        lines += [f"{number},{row['承租方'].text},{row[RENT].text}" for row in rows]
    (tmp_path / "table.csv").write_text("\n".join(lines), "utf-8")
    with pytest.warns(MpbcnerWarning, match="3.txt.*不在文中的公司"):
        nlp = fit(documents, rows=tmp_path / "table.csv", progress=False, **options)
    values = [row[RENT]["value"] for row in nlp(RECORD.text)._.mpbcner_rows]
    assert values == [one[RENT].value.value for one in RIGHT]


def test_a_header_alone_gives_a_draft(options):
    nlp = fit(rows=TABLE, progress=False, **options)
    [row] = nlp("租金：86万元")._.mpbcner_rows
    assert row[RENT]["value"] == 860000 and row[RENT]["check"]


@pytest.mark.filterwarnings("ignore::spacy_mpbcner.MpbcnerWarning")
def test_a_student_keeps_its_rows_and_its_faint_candidates(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(distilling, "export_pipeline", lambda *_, **__: None)  # It is slow.
    nlp, texts = spacy.load(folder), [f"{TEXTS[n % 3]}{n}" for n in range(250)]
    distil(nlp, texts, recipe=Recipe(layers=1, studied=2000), progress=False)
    nlp.to_disk(tmp_path)
    student = spacy.load(tmp_path)
    assert student.get_pipe("mpbcner").threshold == nlp.get_pipe("mpbcner").threshold == 0.05
    values = [row[RENT]["value"] for row in student(RECORD.text)._.mpbcner_rows]
    assert values == [one[RENT].value.value for one in RIGHT]

"""A pipeline that has only our components runs without spaCy, and gives what spaCy gives."""

import json
import shutil
import subprocess
import sys

import pytest
import spacy
from confection import Config

from spacy_mpbcner import add_rules
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.formats import native
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.documents import inferring
from spacy_mpbcner.pipeline.plain_pipeline import PlainPipeline, open_plain
from spacy_mpbcner.register.rows.learning import learn_rows
from spacy_mpbcner.register.values import figures
from spacy_mpbcner.workflow.files.loading import load_to_predict
from spacy_mpbcner.workflow.predict.prediction import predict_records

from .helpers import ROOT, TEXTS
from .row_samples import TABLE, lease, taught

EXPORT = ROOT / "tests" / "saved" / "format-5" / "export"
AUDIT = ROOT / "assets" / "audit"
BARE = [*TEXTS, "", " \u3000\r\n", f"😀  {TEXTS[0]} \t{TEXTS[1]}", lease(101, 2)[0].text]
RECORDS = [*map(Record, BARE), *read_corpus(AUDIT / "documents" / "整改报告.pdf")]

pytestmark = pytest.mark.filterwarnings(r"ignore:\[W095\]", "ignore::spacy_mpbcner.MpbcnerWarning")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """An export with a verifier, rows and rules."""
    nlp = spacy.load(EXPORT)
    nlp.add_pipe("mpbcner_rows").use(learn_rows(TABLE, taught(4))[0])
    add_rules(nlp, AUDIT / "rules.csv", repeats=True)
    nlp.to_disk(folder := tmp_path_factory.mktemp("whole"))
    return folder


def lines(nlp):
    return [native.dump_line(native.to_json(one)) for one in predict_records(nlp, RECORDS)]


def test_an_export_gives_the_records_that_spacy_gives(whole):
    plain = load_to_predict(whole)
    assert isinstance(plain, PlainPipeline)
    assert (found := lines(plain)) == lines(spacy.load(whole))
    assert any(json.loads(one)["rows"] for one in found)


@pytest.mark.parametrize("name", ["export", "pipeline"])
def test_rules_that_are_added_give_what_they_give_in_spacy(name):
    plain, nlp = load_to_predict(EXPORT.with_name(name)), spacy.load(EXPORT.with_name(name))
    for one in (plain, nlp):
        add_rules(one, AUDIT / "rules.csv", repeats=True)
    assert isinstance(plain, PlainPipeline)
    assert (found := lines(plain)) == lines(nlp)
    assert {"model", "rule"} <= {s["source"] for one in found for s in json.loads(one)["spans"]}


def test_predict_with_an_export_imports_neither_spacy_nor_torch(whole, tmp_path):
    code = "import sys; from spacy_mpbcner.cli.main import main; main(); print(*sys.modules)"
    words = ["predict", whole, AUDIT / "documents" / "整改报告.pdf", "-o", tmp_path / "out.xlsx"]
    imported = subprocess.check_output([sys.executable, "-c", code, *words], text=True).split()
    assert (tmp_path / "out.xlsx").exists()
    assert not {"spacy", "thinc", "torch"} & {*imported}


def test_a_developers_component_still_runs(tmp_path):
    nlp = spacy.load(EXPORT)
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": "sc", "overwrite": False})
    ruler.add_patterns([{"label": "SITE", "pattern": "分行"}])
    nlp.to_disk(tmp_path)
    [found] = predict_records(load_to_predict(tmp_path), [Record(TEXTS[0])])
    assert (9, 11, "SITE") in {one.key for one in found.entities}


@pytest.mark.parametrize(
    "change",
    [
        {"nlp": {"tokenizer": {"@tokenizers": "spacy.zh.ChineseTokenizer", "segmenter": "char"}}},
        {"nlp": {"disabled": ["mpbcner_verifier"]}},
        {"components": {"mpbcner_verifier": {"spans_key": "other"}}},
        {"components": {"mpbcner": {"model": {"graph": {"@misc": "mpbcner.DocArcs.v1"}}}}},
    ],
)
def test_what_only_spacy_can_do_goes_through_spacy(change, tmp_path):
    folder = shutil.copytree(EXPORT, tmp_path / "export")
    Config().from_disk(folder / "config.cfg").merge(change).to_disk(folder / "config.cfg")
    assert open_plain(folder) is None


@pytest.mark.parametrize("load", [spacy.load, load_to_predict])
def test_a_bare_strings_blocks_are_inferred_once(load, monkeypatch):
    add_rules(nlp := load(EXPORT))
    assert nlp.pipeline[0][1].holder.blueprint.reads_leads
    texts, infer = [], inferring.infer_blocks
    for module in (inferring, figures):
        monkeypatch.setattr(module, "infer_blocks", lambda text: texts.append(text) or infer(text))
    list(predict_records(nlp, [Record(TEXTS[0])]))
    assert texts == [TEXTS[0]]

import json
import pickle
import subprocess
import sys

import pytest
import spacy

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.cli.main import main
from spacy_mpbcner.workflow.deploy.exporting import export_pipeline

from .helpers import (
    RECORDS,
    ROOT,
    TEXTS,
    examples,
    fit_tiny,
    found,
    gold,
    run_without_torch,
    scored,
)

AUDIT = ROOT / "assets" / "audit"
# Batches of one and of many, with texts from one character to several windows.
BATCHES = [["北"], [TEXTS[0]], ["", " "], [*TEXTS, "", "北", "".join(TEXTS) * 3], TEXTS * 30]
READ_ALL = {"components.mpbcner_verifier.certain": 1.1, "components.mpbcner_verifier.budget": 99}


def results(nlp):
    return [scored(doc) for batch in BATCHES for doc in nlp.pipe(batch)]


def assert_same(ours, theirs):
    assert any(theirs)
    for one, other in zip(ours, theirs, strict=True):
        assert one == pytest.approx(other, abs=1e-4)


@pytest.fixture(scope="module")
def exported(saved_verified, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported") / "fp32"
    assert main(["export", str(saved_verified), "-o", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def int8_with_rules(saved, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported") / "int8"
    words = ["export", saved, "--int8", "--rules", AUDIT / "rules.csv", "-o", folder]
    assert main([*map(str, words)]) == 0
    return folder


def test_an_export_gives_its_sources_spans_for_any_shape(exported, saved_verified):
    ours, theirs = (spacy.load(one, config=READ_ALL) for one in (exported, saved_verified))
    assert all(pipe.holder.is_exported for _, pipe in ours.pipeline)
    assert_same(results(ours), results(theirs))
    assert_same(results(pickle.loads(pickle.dumps(ours))), results(theirs))


@pytest.mark.parametrize(
    "settings", [{"prompts_read_text": True, "links": False}, {"prompts": "none", "graph": None}]
)
def test_other_networks_export_too(encoder, settings):
    nlp = fit_tiny(encoder, steps=100, settings=settings | {"depth": 1})
    before = results(nlp)
    export_pipeline(nlp, int8=False)
    assert_same(results(nlp), before)


def test_an_export_explains_as_its_source_does(exported, verified):
    ours, theirs = (
        nlp.get_pipe("mpbcner_verifier").explain(nlp.make_doc(TEXTS[0])[5:7])
        for nlp in (spacy.load(exported), verified)
    )
    assert ours.similarities == pytest.approx(theirs.similarities, abs=1e-4)
    assert ours.nearest[0][0] == theirs.nearest[0][0]


def test_int8_has_8_bit_layers_and_keeps_the_entities(int8_with_rules):
    import onnx

    nlp = spacy.load(int8_with_rules, exclude=["mpbcner_rules"])
    assert [found(doc) for doc in nlp.pipe(TEXTS)] == [gold(one) for one in RECORDS]
    graph = onnx.load(int8_with_rules / "mpbcner" / "network.onnx").graph
    assert sum(node.op_type == "MatMulInteger" for node in graph.node) == 3 * 6


def test_an_export_names_its_runtime_and_none_of_our_paths(exported):
    assert any("onnxruntime" in one for one in spacy.load(exported).meta["requirements"])
    for graph in exported.glob("*/network.onnx"):
        assert str(ROOT).encode() not in graph.read_bytes()


def test_an_export_runs_in_forked_processes(exported):
    code = (
        "import sys, spacy; nlp = spacy.load(sys.argv[1]); texts = [sys.argv[2]] * 4\n"
        "nlp(texts[0])\n"
        "print([len(doc.spans['sc']) for doc in nlp.pipe(texts, n_process=2, batch_size=1)])"
    )
    command = [sys.executable, "-c", code, exported, TEXTS[0]]
    printed = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert printed.stdout.strip() == "[3, 3, 3, 3]", printed.stderr


def test_predict_with_an_export_needs_no_training_library(exported, corpus):
    printed = run_without_torch("predict", exported, corpus, "-o", "-")
    assert [gold(json.loads(line)) for line in printed.splitlines()] == list(map(gold, RECORDS))


def test_an_export_keeps_its_rules_and_needs_no_torch_for_them(int8_with_rules):
    words = ["predict", int8_with_rules, AUDIT / "documents" / "整改报告.pdf", "-o", "-"]
    spans = json.loads(run_without_torch(*words))["spans"]
    numbers = [span["text"] for span in spans if span["label"] == "文号"]
    assert numbers == ["青水函〔2024〕57号", "青审报〔2024〕12号"]


def test_an_export_only_predicts(cli, exported, saved, tmp_path):
    nlp = spacy.load(exported)
    with pytest.raises(MpbcnerError, match="only predicts"):
        nlp.update(examples(nlp))
    assert "only predicts" in cli("export", exported, "-o", tmp_path / "again", status=1).err
    assert "destroy the input" in cli("export", saved, "-o", saved, "--overwrite", status=1).err
    assert not any(tmp_path.iterdir())


def test_a_listener_cannot_be_exported():
    nlp = spacy.blank("zh")
    tok2vec = spacy.pipeline.tok2vec.DEFAULT_TOK2VEC_MODEL
    model = {"@architectures": "mpbcner.Listener.v1", "tok2vec": tok2vec, "graph": None}
    nlp.add_pipe("mpbcner", config={"model": model})
    nlp.initialize(lambda: examples(nlp))
    with pytest.raises(MpbcnerError, match="listener cannot be exported"):
        export_pipeline(nlp, int8=False)

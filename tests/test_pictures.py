import pytest
import torch
from matplotlib.image import imread

from benchmarks import attention
from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.opening import read_examples
from spacy_mpbcner.pipeline.verifier.marking import mark, read
from spacy_mpbcner.workflow.evaluate.span_map import map_spans

from .helpers import RECORDS, TEXTS, fit_verified, write_jsonl

# Matplotlib warns of each glyph that its fonts lack.
pytestmark = pytest.mark.filterwarnings("error:Glyph")


def test_checkpoints_show_the_labels_drawing_apart(cli, encoder, tmp_path):
    names = {"LOC": "地点", "ORG": "_$\\机构$", "PRODUCT": "<产品>"}
    records = [
        one | {"spans": [span | {"label": names[span["label"]]} for span in one["spans"]]}
        for one in RECORDS
    ]
    nlp = fit_verified(encoder, records, steps=90, checkpoints=tmp_path / "steps")
    assert nlp.config["training"]["before_update"] is None
    steps = sorted((tmp_path / "steps").iterdir())
    assert [step.name for step in steps] == ["step-00", "step-30", "step-60"]
    gold = write_jsonl(tmp_path / "gold.jsonl", records)
    printed = cli("plot", *steps, gold, "-o", tmp_path / "map.png").out
    silhouettes = [float(line.split()[-2]) for line in printed.splitlines()[1:]]
    assert silhouettes[0] + 0.2 < silhouettes[-1]
    assert imread(tmp_path / "map.png").std() > 0
    with pytest.raises(MpbcnerError, match="not an empty folder"):
        fit_verified(encoder, checkpoints=tmp_path / "steps")


def test_a_map_holds_the_entities_some_negatives_and_the_prototypes(verified):
    drawn = map_spans(verified, list(read_examples(RECORDS)))
    assert drawn.classes.tolist().count(drawn.labels.index("LOC")) == 4
    assert (drawn.spans.shape, drawn.prototypes.shape) == ((15, 2), (4, 2))


def test_a_failed_plot_leaves_no_file(cli, saved_verified, tmp_path):
    gold = write_jsonl(tmp_path / "gold.jsonl", RECORDS[:1])
    for name, message in [("map.png", "needs 5 entities"), ("map.txt", "must end in .png")]:
        assert message in cli("plot", saved_verified, gold, "-o", tmp_path / name, status=1).err
    assert list(tmp_path.iterdir()) == [gold]


def test_the_cues_attention_is_what_the_layer_uses(verified, saved_verified, tmp_path):
    holder = verified.get_pipe("mpbcner_verifier").holder
    span = mark(read(holder.blueprint, Record(TEXTS[0])), 5, 6, context=3)
    layer, seen = holder.network.bert.layers[1], {}
    with (
        layer.value.register_forward_hook(lambda _, given, out: seen.update(values=out)),
        layer.attention_output.register_forward_pre_hook(
            lambda _, given: seen.update(mix=given[0])
        ),
    ):
        weights = attention.cue_attention(holder, span, layer=1, head=1)
    expected = seen["mix"][list(span.cue_rows), 16:]
    torch.testing.assert_close(weights @ seen["values"][: span.length, 16:], expected)
    attention.main([str(saved_verified), TEXTS[0], "广西", "-o", str(tmp_path / "cues.png")])
    assert imread(tmp_path / "cues.png").std() > 0

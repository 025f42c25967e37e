import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
import transformers

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.model.engine.blueprint import PointerBlueprint
from spacy_mpbcner.model.engine.settings import PointerSettings
from spacy_mpbcner.model.network import backend
from spacy_mpbcner.model.network.encoder.pretrained import Pretrained
from spacy_mpbcner.model.network.pointer.loss import pointer_loss
from spacy_mpbcner.model.network.pointer.model import PointerNetwork
from spacy_mpbcner.model.network.pointer.spans import _from_neighbours

from .helpers import TEXTS, batch_of, save_tiny_encoder, scored


def build_network(folder, **settings):
    settings = PointerSettings(encoder=str(folder), **settings)
    pretrained = Pretrained(settings, "zh")
    blueprint = PointerBlueprint(
        settings=settings,
        labels=["LOC", "ORG"],
        encoder_width=pretrained.shape.width,
        shape=pretrained.shape,
        vocabulary=pretrained.vocabulary,
        word_ids=[pretrained.word_ids("地名"), pretrained.word_ids("机构")],
    )
    network = PointerNetwork(blueprint)
    network.encoder.start_from(pretrained.weights())
    return network.eval()


def encode(network, *texts):
    return network.encode(batch_of(network, *map(Record, texts))[0])


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [("bert", {}), ("roberta", {}), ("xlm-roberta", {}), ("ernie", {"use_task_id": True})],
)
def test_packed_layers_equal_those_of_transformers(tmp_path, model_type, settings):
    folder = save_tiny_encoder(tmp_path, model_type, **settings)
    texts, network = (
        ["北京银", "行在广西设立", "分"],
        build_network(folder, depth=2, prompts="none"),
    )
    model = transformers.AutoModel.from_pretrained(folder).eval()
    theirs = [
        model(torch.tensor([[2, *ids, 3]]), output_hidden_states=True).hidden_states[2][0, 1:-1]
        for _, ids in map(network.blueprint.vocabulary.read, texts)
    ]
    ours = encode(network, *texts).characters
    torch.testing.assert_close(ours, torch.cat(theirs), atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize("prompts_read_text", [False, True])
def test_the_text_reads_the_prompts_and_no_other_window(encoder, prompts_read_text):
    prompted = build_network(encoder, prompts_read_text=prompts_read_text)
    alone, together = encode(prompted, "北京"), encode(prompted, "银行在广", "北京")
    torch.testing.assert_close(alone.characters, together.characters[4:])
    torch.testing.assert_close(alone.slots[0], together.slots[-1])
    plain = encode(build_network(encoder, prompts="none"), "北京")
    assert not torch.allclose(alone.characters, plain.characters, atol=1e-3)
    other_slots = encode(prompted, "武汉").slots
    assert torch.allclose(alone.slots, other_slots, atol=1e-5) != prompts_read_text


def test_prompts_start_from_their_words_and_learn_in_every_layer(encoder):
    network = build_network(encoder)
    prompted = network.encoder
    words = prompted.pieces.weight[network.blueprint.word_ids[1]]
    assert prompted.prompts.slots.tolist() == [[0, 3], [4, 7]]
    torch.testing.assert_close(prompted.prompts.embeddings[5:7], words)
    encode(network, "北京").characters[:, 0].sum().backward()
    assert prompted.prompts.offsets.grad.abs().sum((1, 2)).min() > 0


def test_each_character_is_looked_up_alone(encoder):
    vocabulary = build_network(encoder).blueprint.vocabulary
    names = {index: piece for piece, index in vocabulary.pieces.items()}
    text = "Ｍate 60“[SEP]…𠮷İ"
    _, ids = vocabulary.read(text)
    assert " ".join(names.get(index, "?") for index in ids) == (
        'm ##a ##t ##e 6 ##0 " ? s ##e ##p ? . ? i'
    )


@pytest.mark.parametrize("start", range(0, 58, 3))
def test_an_entity_is_learned_once_wherever_the_windows_fall(trained, start):
    network = trained.get_pipe("mpbcner").holder.network.eval()
    batch, *gold = batch_of(network, Record("今" * 70, [Entity(start, start + 12, "LOC")]))
    assert batch.windows.max() == 2
    pointed = network(network.encode(batch), batch)
    hard = replace(network.blueprint.settings, positive_weight=1.0, smoothing=0.0)
    loss = pointer_loss(pointed, batch, *gold, hard)
    points, spans = torch.autograd.grad(loss, [pointed.points, pointed.spans], retain_graph=True)
    assert (spans < 0).nonzero()[:, 2].tolist() == [11]
    detached = pointed._replace(points=torch.zeros_like(points).requires_grad_())
    (points,) = torch.autograd.grad(pointer_loss(detached, batch, *gold, hard), detached.points)
    assert (points < 0).sum((0, 1)).tolist() == [1, 1, 11]
    assert (points != 0).sum() == 70 * 3 * 3


@pytest.mark.parametrize(("smoothing", "pulled_back"), [(0.0, False), (0.2, True)])
def test_smoothing_pulls_a_certain_span_back(trained, smoothing, pulled_back):
    network = trained.get_pipe("mpbcner").holder.network.eval()
    batch, *gold = batch_of(network, Record("北京", [Entity(0, 2, "LOC")]))
    pointed = network(network.encode(batch), batch)
    certain = pointed._replace(spans=torch.full_like(pointed.spans, 6.0).requires_grad_())
    pointer_loss(
        certain, batch, *gold, replace(network.blueprint.settings, smoothing=smoothing)
    ).backward()
    assert (certain.spans.grad[0, network.blueprint.labels.index("LOC"), 1] > 0) == pulled_back


@pytest.mark.parametrize("name", ["config.json", "bert_config.json"])
def test_a_folder_as_hfl_ships_it_is_read(encoder, tmp_path, name):
    expected, config = build_network(encoder), json.loads((encoder / "config.json").read_bytes())
    del config["model_type"], config["architectures"]
    (tmp_path / name).write_text(json.dumps(config))
    pieces = transformers.AutoTokenizer.from_pretrained(encoder).get_vocab()
    (tmp_path / "vocab.txt").write_text("\n".join(sorted(pieces, key=pieces.get)), "utf-8")
    weights = transformers.AutoModel.from_pretrained(encoder).state_dict()
    torch.save({f"bert.{key}": one for key, one in weights.items()}, tmp_path / "pytorch_model.bin")
    ours = encode(build_network(tmp_path), TEXTS[3]).characters
    torch.testing.assert_close(ours, encode(expected, TEXTS[3]).characters)


def test_the_hub_is_not_asked_to_convert_weights(encoder, monkeypatch):
    from transformers.utils import is_env_variable_true

    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    build_network(encoder)
    assert is_env_variable_true("DISABLE_SAFETENSORS_CONVERSION")


def test_torch_is_throttled_in_a_fork_only_once_we_are_used(saved, tmp_path):
    code = """
import os, sys, spacy, torch
def threads_in_a_child():
    if not os.fork():
        os._exit(torch.get_num_threads())
    return os.waitstatus_to_exitcode(os.wait()[1])
torch.set_num_threads(2)
spacy.blank("zh").add_pipe("mpbcner")
unused = threads_in_a_child()
spacy.load(sys.argv[1])
print(unused, threads_in_a_child(), [name for name in os.listdir(sys.argv[2]) if ".py" in name])
"""
    command, temporary = [sys.executable, "-c", code, saved, tmp_path], {"TMPDIR": str(tmp_path)}
    assert subprocess.check_output(command, env=os.environ | temporary, text=True) == "2 1 []\n"


def test_a_boundary_reads_the_character_across_it_within_its_window():
    points = torch.arange(1.0, 6.0)[:, None].expand(-1, 3)
    room = torch.tensor([3, 2, 1, 2, 1])
    assert _from_neighbours(points, room).T.tolist() == [
        [0, 1, 2, 0, 4],
        [2, 3, 0, 5, 0],
        [2, 3, 0, 5, 0],
    ]


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs oneDNN")
def test_onednn_sees_few_shapes_and_gives_the_same_scores(verified, monkeypatch):
    texts = ["".join(TEXTS)[:length] for length in range(1, 30)]
    monkeypatch.setattr(backend, "_onednn_beats_mkl", lambda: False)
    expected = [scored(verified(text)) for text in texts]
    rows, convert = set(), torch.Tensor.to_mkldnn
    monkeypatch.setattr(backend, "_onednn_beats_mkl", lambda: True)
    monkeypatch.setattr(torch.Tensor, "to_mkldnn", lambda one: rows.add(len(one)) or convert(one))
    assert any(expected)
    for text, scores in zip(texts, expected, strict=True):
        assert scored(verified(text)) == pytest.approx(scores, abs=1e-4)
    assert {count % 16 for count in rows} == {0}

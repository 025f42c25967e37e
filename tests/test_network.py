import subprocess
import sys
from dataclasses import replace

import pytest
import torch
import transformers

from spacy_mpbcner.core.entities import Entity
from spacy_mpbcner.network import dense
from spacy_mpbcner.network.batch import collate
from spacy_mpbcner.network.checkpoint import Checkpoint
from spacy_mpbcner.network.encoder import Encoder
from spacy_mpbcner.network.layout import Arrangement
from spacy_mpbcner.network.loss import pointer_loss
from spacy_mpbcner.network.pointer import _from_neighbours
from spacy_mpbcner.network.prompts import Prompts
from spacy_mpbcner.network.texts import cut_into_pieces, place_text
from spacy_mpbcner.pipeline.architectures import shim_of

from .helpers import TEXTS, save_tiny_encoder, scored


def build_encoder(checkpoint, kind=None, prompts_read_text=False):
    shape, vocabulary = checkpoint.shape, checkpoint.vocabulary
    words = [checkpoint.word_ids("地名"), checkpoint.word_ids("机构")]
    prompts = kind and Prompts(kind, words, width=shape.width, layers=shape.layers)
    arrangement = Arrangement(
        prompt_length=prompts.length if prompts else 0,
        prompts_read_text=prompts_read_text,
        cls_id=vocabulary.cls_id,
        sep_id=vocabulary.sep_id,
        max_positions=shape.max_positions,
    )
    encoder = Encoder(shape, prompts, arrangement, dropout=0.0)
    encoder.start_from(checkpoint.weights())
    return encoder.eval()


def encode(encoder, *windows):
    ids = torch.tensor([index for window in windows for index in window])
    lengths = torch.tensor([len(window) for window in windows])
    return encoder(encoder.arrangement.lay_out(ids, lengths))


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [("bert", {}), ("roberta", {}), ("xlm-roberta", {}), ("ernie", {"use_task_id": True})],
)
def test_packed_layers_equal_those_of_transformers(tmp_path, model_type, settings):
    folder = save_tiny_encoder(tmp_path, model_type, **settings)
    windows = [[7, 8, 9], [10, 11, 12, 13, 14, 15], [16]]
    ours = encode(build_encoder(Checkpoint(str(folder), depth=2)), *windows).characters
    model = transformers.AutoModel.from_pretrained(folder).eval()
    theirs = [
        model(torch.tensor([[2, *ids, 3]]), output_hidden_states=True).hidden_states[2][0, 1:-1]
        for ids in windows
    ]
    torch.testing.assert_close(ours, torch.cat(theirs), atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize("prompts_read_text", [False, True])
def test_the_text_reads_the_prompts_and_no_other_window(encoder, prompts_read_text):
    checkpoint = Checkpoint(str(encoder), depth=3)
    prompted = build_encoder(checkpoint, "full", prompts_read_text)
    alone, together = encode(prompted, [7, 8]), encode(prompted, [9, 10, 11, 12], [7, 8])
    torch.testing.assert_close(alone.characters, together.characters[4:])
    torch.testing.assert_close(alone.slots[0], together.slots[-1])
    plain = encode(build_encoder(checkpoint), [7, 8])
    assert not torch.allclose(alone.characters, plain.characters, atol=1e-3)
    other_slots = encode(prompted, [13, 14]).slots
    assert torch.allclose(alone.slots, other_slots, atol=1e-5) != prompts_read_text


def test_prompts_start_from_their_words_and_learn_in_every_layer(encoder):
    checkpoint = Checkpoint(str(encoder), depth=3)
    prompted = build_encoder(checkpoint, "full")
    words = prompted.pieces.weight[checkpoint.word_ids("机构")]
    assert prompted.prompts.slots.tolist() == [[0, 3], [4, 7]]
    torch.testing.assert_close(prompted.prompts.embeddings[5:7], words)
    encode(prompted, [7, 8]).characters[:, 0].sum().backward()
    assert prompted.prompts.offsets.grad.abs().sum((1, 2)).min() > 0


def test_each_character_is_looked_up_alone(encoder):
    vocabulary = Checkpoint(str(encoder), depth=1).vocabulary
    names = {index: piece for piece, index in vocabulary.pieces.items()}
    text = "Ｍate 60“[SEP]…𠮷İ"
    _, ids = vocabulary.read(text)
    assert " ".join(names.get(index, "?") for index in ids) == (
        'm ##a ##t ##e 6 ##0 " ? s ##e ##p ? . ? i'
    )


@pytest.mark.parametrize("start", range(0, 58, 3))
def test_an_entity_is_learned_once_wherever_the_windows_fall(trained, start):
    network = shim_of(trained.get_pipe("mpbcner").model).network.eval()
    text = "今" * 70
    positions, ids = network.blueprint.vocabulary.read(text)
    placed = place_text(network, text, positions, ids, [], [Entity(start, start + 12, "LOC")])
    batch = collate(cut_into_pieces(network, [placed]), network.device)
    assert len(batch.lengths) == 3
    pointed = network(network.encode(batch), batch)
    hard = replace(network.settings, positive_weight=1.0, smoothing=0.0)
    loss = pointer_loss(pointed, batch, hard)
    points, spans = torch.autograd.grad(loss, [pointed.points, pointed.spans], retain_graph=True)
    assert (spans < 0).nonzero()[:, 2].tolist() == [11]
    detached = pointed._replace(points=torch.zeros_like(points).requires_grad_())
    (points,) = torch.autograd.grad(pointer_loss(detached, batch, hard), detached.points)
    assert (points < 0).sum((0, 1)).tolist() == [1, 1, 11]
    assert (points != 0).sum() == 70 * 3 * 3


@pytest.mark.parametrize(("smoothing", "pulled_back"), [(0.0, False), (0.2, True)])
def test_smoothing_pulls_a_certain_span_back(trained, smoothing, pulled_back):
    network = shim_of(trained.get_pipe("mpbcner").model).network.eval()
    positions, ids = network.blueprint.vocabulary.read("北京")
    placed = place_text(network, "北京", positions, ids, [], [Entity(0, 2, "LOC")])
    batch = collate(cut_into_pieces(network, [placed]), network.device)
    pointed = network(network.encode(batch), batch)
    certain = pointed._replace(spans=torch.full_like(pointed.spans, 6.0).requires_grad_())
    pointer_loss(certain, batch, replace(network.settings, smoothing=smoothing)).backward()
    assert (certain.spans.grad[0, network.blueprint.labels.index("LOC"), 1] > 0) == pulled_back


def test_the_network_and_the_help_need_no_spacy():
    code = (
        "import sys, spacy_mpbcner.cli.main; assert 'torch' not in sys.modules\n"
        "import spacy_mpbcner.network.trainer, spacy_mpbcner.network.inference\n"
        "assert not {'spacy', 'thinc', 'transformers'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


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
    monkeypatch.setattr(dense, "_onednn_beats_mkl", lambda: False)
    expected = [scored(verified(text)) for text in texts]
    rows, convert = set(), torch.Tensor.to_mkldnn
    monkeypatch.setattr(dense, "_onednn_beats_mkl", lambda: True)
    monkeypatch.setattr(torch.Tensor, "to_mkldnn", lambda one: rows.add(len(one)) or convert(one))
    assert any(expected)
    for text, scores in zip(texts, expected, strict=True):
        assert scored(verified(text)) == pytest.approx(scores, abs=1e-4)
    assert {count % 16 for count in rows} == {0}

"""Time the network alone, on any device. It needs only torch and NumPy, and no checkpoint."""

import argparse
import time
from collections.abc import Callable

import numpy as np
import torch

from spacy_mpbcner.network.batch import Text
from spacy_mpbcner.network.inference import find_spans
from spacy_mpbcner.network.layer import EncoderShape
from spacy_mpbcner.network.model import Network
from spacy_mpbcner.network.settings import Blueprint, EncoderSettings, HeadSettings
from spacy_mpbcner.network.trainer import Trainer
from spacy_mpbcner.network.vocabulary import Vocabulary

_LABELS = 3
_TEXTS_IN_A_STEP = 3


def random_network(layers: int, *, mixed: bool) -> tuple[Network, EncoderSettings]:
    """`default` at bert-base's size, less the boundary branch, which needs torch-geometric."""
    shape = EncoderShape(21128, 768, 3072, 12, layers, 512, "gelu", 1e-12)
    encoder = EncoderSettings(
        **{"name": None, "depth": layers, "frozen_layers": 0, "rank": 16, "dropout": 0.2},
        **{"rate": 1.0, "mixed_precision": mixed, "prompts": "full", "prompts_read_text": False},
    )
    head = HeadSettings(
        **{"width": 128, "graph_heads": 2, "links": True, "window": 256, "max_span": 64},
        **{"dropout": 0.4, "head_rate": 1.0, "positive_weight": 5.0, "span_weight": 3.0},
        **{"smoothing": 0.2, "calibration": 0.0, "calibration_slope": 0.0},
    )
    blueprint = Blueprint(
        labels=list(map(str, range(_LABELS))),
        encoder_width=shape.width,
        graph_labels=None,
        shape=shape,
        vocabulary=Vocabulary(pieces={}, cls_id=1, sep_id=2, unknown_id=3),
        word_ids=[[4, 5]] * _LABELS,
    )
    network = Network(blueprint, head, encoder)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.02)
    return network, encoder


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--device", type=torch.device, default="cuda" if torch.cuda.is_available() else "cpu")
    add("--texts", type=int, default=300, help="of 10 to 80 characters each")
    add("--steps", type=int, default=20)
    add("--layers", type=int, default=8)
    arguments = parser.parse_args(argv)
    chance, device = np.random.default_rng(0), arguments.device
    gold, complete = np.array([[0, 2, 0]]), np.ones(_LABELS, bool)
    texts = [
        Text(chance.integers(4, 9999, size), None, gold, np.ones((size, 2), bool), complete)
        for size in chance.integers(10, 81, arguments.texts)
    ]
    characters = sum(len(text.ids) for text in texts)
    for mixed in (False, True):
        network, settings = random_network(arguments.layers, mixed=mixed)
        reading, step = _time(network.to(device), settings, texts, arguments.steps)
        print(
            f"{device}, mixed_precision {mixed}: {characters / reading:,.0f} characters a second, "
            f"{1000 * step:,.0f} ms a training step"
        )


def _time(
    network: Network, settings: EncoderSettings, texts: list[Text], steps: int
) -> tuple[float, float]:
    def seconds(work: Callable[[], object], count: int) -> float:
        work()  # The first pass picks kernels.
        started = time.perf_counter()
        for _ in range(count):
            work()
        torch.get_device_module(network.device).synchronize()
        return (time.perf_counter() - started) / count

    reading = seconds(lambda: find_spans(network, texts, threshold=0.5), 1)
    trainer = Trainer(network, settings)
    return reading, seconds(
        lambda: (trainer.learn(texts[:_TEXTS_IN_A_STEP]), trainer.step(1e-3)), steps
    )


if __name__ == "__main__":
    main()

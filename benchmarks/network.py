"""Time the network alone, on any device. It needs no spaCy, and no pretrained encoder."""

import argparse
import time
from collections.abc import Callable

import numpy as np
import torch

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.model.engine.blueprint import EncoderShape, PointerBlueprint
from spacy_mpbcner.model.engine.decoding import find_entities
from spacy_mpbcner.model.engine.preparing import prepare
from spacy_mpbcner.model.engine.settings import PointerSettings
from spacy_mpbcner.model.engine.vocabulary import Characters
from spacy_mpbcner.model.network.backend import TorchBackend
from spacy_mpbcner.model.network.pointer.model import PointerNetwork
from spacy_mpbcner.model.network.pointer.trainer import PointerTrainer

_LABELS = 3
_TEXTS_IN_A_STEP = 3


def random_network(layers: int, *, mixed: bool) -> PointerNetwork:
    """`default` at bert-base's size, less the boundary branch, which needs torch-geometric."""
    shape = EncoderShape(21128, 768, 3072, 12, layers, 512, "gelu", 1e-12)
    blueprint = PointerBlueprint(
        settings=PointerSettings(mixed_precision=mixed),
        labels=list(map(str, range(_LABELS))),
        encoder_width=shape.width,
        shape=shape,
        vocabulary=Characters({}, cls_id=1, sep_id=2, unknown_id=3),
        word_ids=[[4, 5]] * _LABELS,
    )
    network = PointerNetwork(blueprint)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.02)
    return network


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--device", type=torch.device, default="cuda" if torch.cuda.is_available() else "cpu")
    add("--texts", type=int, default=300, help="of 10 to 80 characters each")
    add("--steps", type=int, default=20)
    add("--layers", type=int, default=8)
    arguments = parser.parse_args(argv)
    device, sizes = arguments.device, np.random.default_rng(0).integers(10, 81, arguments.texts)
    records, characters = [Record("字" * size, [Entity(0, 3, "0")]) for size in sizes], sizes.sum()
    for mixed in (False, True):
        network = random_network(arguments.layers, mixed=mixed).to(device)
        reading, step = _time(network, records, arguments.steps)
        print(
            f"{device}, mixed_precision {mixed}: {characters / reading:,.0f} characters a second, "
            f"{1000 * step:,.0f} ms a training step"
        )


def _time(network: PointerNetwork, records: list[Record], steps: int) -> tuple[float, float]:
    def seconds(work: Callable[[], object], count: int) -> float:
        work()  # The first pass picks kernels.
        started = time.perf_counter()
        for _ in range(count):
            work()
        torch.get_device_module(network.device).synchronize()
        return (time.perf_counter() - started) / count

    blueprint, backend = network.blueprint, TorchBackend(network)
    texts = [prepare(blueprint, record) for record in records]
    reading = seconds(lambda: find_entities(blueprint, backend, texts, 0.5), 1)
    trainer = PointerTrainer(network)
    return reading, seconds(
        lambda: (trainer.learn(texts[:_TEXTS_IN_A_STEP]), trainer.step(1e-3)), steps
    )


if __name__ == "__main__":
    main()

"""Let a frozen encoder with fixed prompts read each window once, across any number of runs."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import torch

from spacy_mpbcner.model.engine.batches import Batch
from spacy_mpbcner.model.network.encoder import pretrained
from spacy_mpbcner.model.network.pointer.fusion import Encoded
from spacy_mpbcner.model.network.pointer.model import PointerNetwork

#: The kept states are of the encoder as it was pretrained.
COLD = {"components.mpbcner.model.start": None}


@contextmanager
def reading_once(folder: Path) -> Iterator[None]:
    """Keep the states in `folder`. Empty it after a change to the encoder's code or weights."""
    folder.mkdir(parents=True, exist_ok=True)
    load, read = cache(torch.load), PointerNetwork.encode

    def encode(network: PointerNetwork, batch: Batch) -> Encoded:
        blueprint = network.blueprint
        assert network.encoder and network.encoder.is_fixed and not blueprint.carried_prompts
        reader = repr((blueprint.settings.encoder, blueprint.shape, blueprint.word_ids))
        lengths = batch.windows.bincount().tolist()
        keys = ["slots", *(ids.tolist() for ids in batch.ids[batch.text_rows].split(lengths))]
        paths = [folder / hashlib.sha256(f"{reader}{key}".encode()).hexdigest() for key in keys]
        if not all(map(Path.exists, paths)):
            characters, slots = read(network, batch)
            for path, states in zip(paths, [slots, *characters.split(lengths)], strict=True):
                if not path.exists():
                    torch.save(states.to(torch.bfloat16, copy=True), folder / "partial")
                    (folder / "partial").replace(path)
        slots, *windows = map(load, paths)
        return Encoded(torch.cat(windows).float(), slots.float())

    with (
        patch.object(PointerNetwork, "encode", encode),
        patch.object(pretrained, "_load", cache(pretrained._load)),
    ):
        yield

"""Time one contender. It gets a new process, so that its load time and memory are its own."""

import re
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.core.scoring import Scores

_BATCH_SIZES = (1, 4, 16, 128)
# The batch size is chosen on this many sentences.
_TRIAL_SENTENCES = 48
_LATENCY_SENTENCES = 20
# Sequences and their length.
_BARE_BATCHES = ((16, 32), (32, 32), (64, 32), (16, 64), (8, 128))
_BARE_TRIAL_ROWS = 2048


def time_pipeline(
    name: str, folder: Path, gold: Sequence[Record], document: str, repeats: int
) -> dict[str, Any]:
    started = time.perf_counter()
    import spacy

    nlp = spacy.load(folder)
    texts = [record.text for record in gold]
    nlp(texts[0])
    result: dict[str, Any] = {"load_seconds": time.perf_counter() - started}
    if name == "bare":
        return _time_bare(nlp, sum(map(len, texts)), repeats)

    def read(texts: Sequence[str], size: int) -> None:
        for _ in nlp.pipe(texts, batch_size=size):
            pass

    trial = texts[:_TRIAL_SENTENCES]
    size = min(_BATCH_SIZES, key=lambda size: _seconds(partial(read, trial, size)))
    _forget_peak()
    latencies = [_seconds(partial(nlp, text)) for text in texts[:_LATENCY_SENTENCES]]
    result |= {
        "batch_size": size,
        "sentences": sum(map(len, texts)) / _seconds(partial(read, texts, size), repeats),
        "document": len(document) / _seconds(partial(nlp, document), repeats),
        "latency_seconds": statistics.median(latencies),
        "peak_bytes": _peak_bytes(),
    }
    return result | ({"f1": _f1(nlp, gold)} if "mpbcner" in nlp.pipe_names else {})


def _time_bare(nlp: Any, characters: int, repeats: int) -> dict[str, Any]:
    """Every row is a character, with no padding, prompt, [CLS] or [SEP]."""
    import torch

    from spacy_mpbcner.network.layer import Packing

    encoder = nlp.get_pipe("mpbcner").shim.network.encoder.eval()

    def speed(shape: tuple[int, int], rows: int, repeats: int = 1) -> float:
        count, length = shape
        packing = Packing.of(torch.full((count,), length))
        batch = torch.randn(count * length, encoder.shape.width)
        batches = max(1, rows // len(batch))

        @torch.no_grad()
        def read() -> None:
            for _ in range(batches):
                states = batch
                for layer in encoder.layers:
                    states = layer(states, packing)

        return batches * len(batch) / _seconds(read, repeats)

    best = max(_BARE_BATCHES, key=lambda shape: speed(shape, _BARE_TRIAL_ROWS))
    ceiling = speed(best, characters, repeats)
    return {"batch_size": "{} × {}".format(*best), "sentences": ceiling, "document": ceiling}


def _f1(nlp: Any, gold: Sequence[Record]) -> float:
    from spacy_mpbcner.corpus.docs import read_group

    scores = Scores()
    for record, doc in zip(gold, nlp.pipe(record.text for record in gold), strict=True):
        scores.add(record.entities, read_group(doc.spans["sc"]))
    return scores.to_dict()["f1"]


def _seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The fastest of the repeats, since a shared machine only ever adds time."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def _forget_peak() -> None:
    """Or loading, and batch sizes that were not chosen, would count. This needs Linux."""
    Path("/proc/self/clear_refs").write_text("5")


def _peak_bytes() -> int:
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kilobytes)

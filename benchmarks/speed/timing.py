"""Time one contender. It has a process to itself, so that its memory is its own."""

import copy
import re
import statistics
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

_BATCH_SIZES = (1, 4, 16, 128)
# The batch size is chosen on this many sentences, each size by its faster of two turns.
_TRIAL_SENTENCES = 48
_LATENCY_SENTENCES = 20
# Sequences and their length.
_BARE_BATCHES = ((16, 32), (32, 32), (64, 32), (16, 64), (8, 128))
_BARE_TRIAL_ROWS = 2048
# zh_core_web_sm has OntoNotes' labels.
_AS_IN_MSRA = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC"}


def prepare(name: str, folder: Path, texts: Sequence[str]) -> dict[str, Any]:
    """Load it, and find its best batch size."""
    nlp = _load(folder)
    if name == "bare":
        shape = max(_BARE_BATCHES * 2, key=lambda shape: _bare_speed(nlp, shape, _BARE_TRIAL_ROWS))
        return {"batch_size": shape}
    size = max(_BATCH_SIZES * 2, key=lambda size: _speed(nlp, texts[:_TRIAL_SENTENCES], size))
    _forget_peak()
    latencies = [_seconds(partial(nlp, text)) for text in texts[:_LATENCY_SENTENCES]]
    return {"batch_size": size, "latency_seconds": statistics.median(latencies)}


def find_spans(folder: Path, texts: Sequence[str]) -> list[list[tuple[int, int, str]]]:
    return [
        [(span.start_char, span.end_char, span.label_) for span in doc.spans.get("sc", ())]
        + [
            (e.start_char, e.end_char, _AS_IN_MSRA[e.label_])
            for e in doc.ents
            if e.label_ in _AS_IN_MSRA
        ]
        for doc in _load(folder).pipe(texts, batch_size=64)
    ]


def time_pass(name: str, folder: Path, texts: Sequence[str], batch_size: Any) -> float:
    """Characters a second."""
    if name == "bare":
        return _bare_speed(_load(folder), batch_size, sum(map(len, texts)))
    return _speed(_load(folder), texts, batch_size)


def peak_bytes() -> int:
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kilobytes)


@cache
def _load(folder: Path) -> Any:
    import spacy

    return spacy.load(folder)


def _speed(nlp: Any, texts: Sequence[str], batch_size: int) -> float:
    def read() -> None:
        for _ in nlp.pipe(texts, batch_size=batch_size):
            pass

    return sum(map(len, texts)) / _seconds(read)


def _bare_speed(nlp: Any, shape: tuple[int, int], rows: int) -> float:
    """Every row is a character, with no padding, prompt, [CLS] or [SEP]."""
    import numpy as np

    from spacy_mpbcner.model.engine.backend import Rows, pack
    from spacy_mpbcner.model.network.backend import TorchBackend

    network = copy.copy(nlp.get_pipe("mpbcner").holder.network)
    count, length = shape
    batch = Rows(**pack([np.zeros(length, np.int64)] * count, [np.arange(length)] * count))
    network.score = lambda rows: (network.encoder(rows)[:1],)
    backend, batches = TorchBackend(network), max(1, rows // len(batch.ids))

    def read() -> None:
        for _ in range(batches):
            backend.score(batch)

    return batches * len(batch.ids) / _seconds(read)


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _forget_peak() -> None:
    """Or loading, and batch sizes that were not chosen, would count. This needs Linux."""
    Path("/proc/self/clear_refs").write_text("5")

"""Each processor's way of training and predicting, forced on whichever one runs the tests."""

import pytest
import torch

from spacy_mpbcner.model.network import backend
from spacy_mpbcner.model.network.encoder.dense import Dense
from spacy_mpbcner.model.network.pointer.kept_states import keeping_states

from .helpers import RECORDS, TEXTS, fit_tiny, fit_verified, found, gold


@pytest.fixture(params=["AMD", "AMD avx512_bf16", "Intel", "Intel amx_bf16"])
def has_half(request, monkeypatch):
    """Pose as a processor, and say whether it has bfloat16."""
    name, *features = request.param.split()
    capabilities = {"cpu_name": name} | dict.fromkeys(features, True)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    backend._onednn_beats_mkl.cache_clear()
    yield bool(features)
    backend._onednn_beats_mkl.cache_clear()


@pytest.fixture
def precisions(monkeypatch):
    """Those of the encoder's products in training."""
    seen, forward = set(), Dense.forward

    def watching(self, states):
        result = forward(self, states)
        if self.training:
            seen.add(result.dtype)
        return result

    monkeypatch.setattr(Dense, "forward", watching)
    return seen


def test_the_page_retrains_on_kept_readings(encoder, has_half, precisions):
    with keeping_states():
        fit_tiny(encoder, preset="fast")
        nlp = fit_tiny(encoder, preset="fast", steps=150)
    assert gold(RECORDS[0]) <= found(nlp(TEXTS[0]))
    assert (torch.bfloat16 in precisions) == has_half


def test_both_components_train_and_predict(encoder, has_half, precisions):
    nlp = fit_verified(encoder, overrides={"components.mpbcner_verifier.threshold": 0.0})
    nlp.get_pipe("mpbcner").threshold = 0.0
    assert precisions == {torch.bfloat16 if has_half else torch.float32}
    assert found(nlp(TEXTS[0]))

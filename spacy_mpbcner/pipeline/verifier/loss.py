"""cross-entropy + α · separation + β · (instance contrast + prototype contrast)."""

import torch
from torch import Tensor
from torch.nn import functional

from .network import VerifierNetwork


def verifier_loss(verifier: VerifierNetwork, vectors: Tensor, classes: Tensor) -> Tensor:
    """`vectors`: (spans, dimension). `classes`: (spans,)."""
    settings, labels = verifier.blueprint.settings, len(verifier.blueprint.labels)
    scaled = vectors @ functional.normalize(verifier.prototypes, dim=1).T / settings.temperature
    # Several negative prototypes share out the negatives as they will.
    logits = torch.cat([scaled[:, :labels], scaled[:, labels:].logsumexp(1, keepdim=True)], 1)
    loss = settings.cross_entropy * functional.cross_entropy(logits, classes)
    loss = loss + settings.alpha * separation(verifier.prototypes)
    if settings.instance_contrast:
        contrast = instance_contrast(vectors, classes, classes < labels, settings.temperature)
        loss = loss + settings.beta * contrast
    if settings.prototype_contrast:
        loss = loss + settings.beta * prototype_contrast(logits, classes)
    return loss


def separation(prototypes: Tensor) -> Tensor:
    """0 where each pair's cosine is -1 / (n - 1), which is as far apart as n vectors can be."""
    unit, count = functional.normalize(prototypes, dim=1), len(prototypes)
    pairs = ~torch.eye(count, dtype=torch.bool, device=unit.device)
    return ((unit @ unit.T)[pairs] + 1 / (count - 1)).square().mean()


def instance_contrast(
    vectors: Tensor, classes: Tensor, is_entity: Tensor, temperature: float
) -> Tensor:
    """Each entity should pick out the others of its label from all the step's spans."""
    others = ~torch.eye(len(vectors), dtype=torch.bool, device=vectors.device)
    alike = (classes[:, None] == classes) & others & is_entity[:, None]
    scores = (vectors @ vectors.T / temperature).masked_fill(~others, -1e4)
    return _contrast(scores, alike)


def prototype_contrast(logits: Tensor, classes: Tensor) -> Tensor:
    """Each prototype should pick out its own spans, where cross-entropy has each span pick."""
    return _contrast(logits.T, functional.one_hot(classes, logits.shape[1]).T.bool())


def _contrast(scores: Tensor, wanted: Tensor) -> Tensor:
    """Both: (anchors, spans). The mean over the anchors that want any span."""
    counts = wanted.sum(1)
    losses = -(scores.log_softmax(1) * wanted).sum(1) / counts.clamp(min=1)
    return losses.sum() / (counts > 0).sum().clamp(min=1)

"""Cut an encoder down to its lowest layers, and to the feed-forward units that matter most."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layer import Layer
from .model import Encoder

# As a share of the units' mean square, so that a little text still gives a stable fit.
_RIDGE = 1e-3


@torch.no_grad()
def shrink(encoder: Encoder, layers: int, inner_width: int, read: Callable[[], object]) -> None:
    """Change `encoder` itself. `read` runs it over some text, which shows what each unit does."""
    del encoder.layers[layers:]
    if encoder.prompts is not None and encoder.prompts.offsets is not None:
        encoder.prompts.offsets.data = encoder.prompts.offsets[:layers].clone()
    kept = [layer for layer in encoder.layers if isinstance(layer, Layer)]
    moments = [torch.zeros((layer.expand.out_features + 1,) * 2) for layer in kept]
    hooks = [
        layer.activation.register_forward_hook(partial(_add_moments, own))
        for layer, own in zip(kept, moments, strict=True)
    ]
    read()
    for layer, own, hook in zip(kept, moments, hooks, strict=True):
        hook.remove()
        _narrow(layer, own.double() / own[-1, -1], inner_width)


def _add_moments(moments: Tensor, _: nn.Module, __: object, units: Tensor) -> None:
    """The last unit is always 1, and stands for the bias."""
    units = functional.pad(units.float().cpu(), (0, 1), value=1)
    moments.addmm_(units.T, units)


def _narrow(layer: Layer, moments: Tensor, width: int) -> None:
    """The kept units take over the others' work, by least squares."""
    expand, contract = layer.expand, layer.contract
    weights = torch.cat([contract.weight, contract.bias[:, None]], 1).to(moments)
    variances = moments.diagonal() - moments[-1] ** 2
    importance = variances * weights.square().sum(0)
    units = importance[:-1].topk(width).indices.sort().values
    kept = functional.pad(units, (0, 1), value=len(moments) - 1)
    moments = moments + _RIDGE * moments.diagonal().mean() * torch.eye(len(moments))
    fitted = torch.linalg.solve(moments[kept][:, kept], moments[kept] @ weights.T).T
    expand.weight.data, expand.bias.data = expand.weight[units], expand.bias[units]
    contract.weight.data = fitted[:, :-1].to(contract.weight)
    contract.bias.data = fitted[:, -1].to(contract.bias)

"""The pre-trained start: a network that knows what an entity is, and a label from its words."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn
from torch.nn import functional

from ....core.errors import MpbcnerError, warn
from ...engine.settings import PointerSettings
from ...graph.characters import GraphLabels
from ..encoder.pretrained import Pretrained
from .model import PointerNetwork

BUNDLED = Path(__file__).parents[2] / "start" / "start.safetensors"
#: The weights that have a row for each label, and that the labels' words give.
BY_LABEL = (
    *("fusion.label_vectors", "pointer.readout", "pointer.pair_weights"),
    *("pointer.residual.weight", "pointer.residual.bias", "pointer.span_bias"),
)
_HIDDEN = 512
# A step of the optimizer then moves a label's weights about as far as it would move them directly.
_OUTPUT_SCALE = 0.02
_PRIORS = {"pointer.residual.bias": -3.0, "pointer.span_bias": 2.0}


class LabelMaker(nn.Module):
    """From the encoder's reading of each label's prompt to that label's weights."""

    def __init__(self, network: PointerNetwork) -> None:
        super().__init__()
        width, labels = network.blueprint.encoder_width, len(network.blueprint.labels)
        self._shapes = {name: network.get_parameter(name).shape for name in BY_LABEL}
        self._sizes = [shape.numel() // labels for shape in self._shapes.values()]
        self.read = nn.Linear(2 * width, _HIDDEN)
        self.write = nn.Linear(_HIDDEN, sum(self._sizes))
        # An entity's characters are somewhat like its label's, before any training.
        self.likeness = nn.Parameter(torch.full((3, width), 0.1))

    def forward(self, meaning: Tensor, spelling: Tensor) -> dict[str, Tensor]:
        """Both (labels, width): the means of each prompt's last states, and of its embeddings."""
        meaning, spelling = (
            functional.layer_norm(one, one.shape[1:]) for one in (meaning, spelling)
        )
        hidden = functional.gelu(self.read(torch.cat([meaning, spelling], 1)))
        made = dict(zip(BY_LABEL, self.write(hidden).split(self._sizes, 1), strict=True))
        made["pointer.residual.weight"] = made["pointer.residual.weight"] + (
            self.likeness * meaning[:, None]
        ).flatten(1)
        return {
            name: (_OUTPUT_SCALE * made[name] + _PRIORS.get(name, 0)).reshape(-1, *shape[1:])
            for name, shape in self._shapes.items()
        }


def describe(settings: PointerSettings, pretrained: Pretrained) -> dict[str, object]:
    """What a start must share with the model. An encoder is known by its weights."""
    pieces = pretrained.weights()["pieces.weight"][:1000].half().numpy()
    return {
        "encoder": hashlib.sha256(pieces.tobytes()).hexdigest()[:12],
        "depth": pretrained.shape.layers,
        **{name: getattr(settings, name) for name in ("width", "graph_heads", "links")},
        "prompts": settings.prompts in ("full", "hard") and not settings.prompts_read_text,
    }


class Start:
    def __init__(self, name: str) -> None:
        try:
            with safe_open(BUNDLED if name == "bundled" else name, "pt") as file:
                about = json.loads(file.metadata()["start"])
                self._weights = {key: file.get_tensor(key).float() for key in file.keys()}  # noqa: SIM118
        except (OSError, SafetensorError, KeyError, TypeError) as error:
            raise MpbcnerError("model:cannot_read_start", name=name, error=error) from None
        self.model: dict[str, object] = about["model"]
        self.graph_labels = GraphLabels(about["classes"], [])
        #: The score offset that suits labels with no example.
        self.offset: float = about["offset"]
        #: Whether it learned to read a value after its key. Leads only mislead one that did not.
        self.reads_leads: bool = about.get("leads", False)

    @torch.no_grad()
    def apply(self, network: PointerNetwork) -> None:
        """`network` must hold the pretrained encoder's weights."""
        for name, own in network.state_dict().items():
            adapter = f"network.{name.removesuffix('weight')}adapter."
            if f"{adapter}up" in self._weights:
                own += (self._weights[f"{adapter}up"] @ self._weights[f"{adapter}down"]).to(own)
            elif f"network.{name}" in self._weights:
                own.copy_(self._weights[f"network.{name}"])
        maker = LabelMaker(network).to(network.device)
        maker.load_state_dict(_under("maker.", self._weights))
        batch = network.eval().take(network.probe())
        assert network.encoder is not None and network.encoder.prompts is not None
        prompts, lengths = network.encoder.prompts, network.blueprint.prompt_lengths
        means = (
            torch.stack([one.mean(0) for one in rows.split(lengths)])
            for rows in (network.read(batch)[batch.prompt_rows[0]], prompts.embeddings)
        )
        for name, made in maker(*means).items():
            network.get_parameter(name).copy_(made)
        network.is_warm = True


def open_start(
    settings: PointerSettings, pretrained: Pretrained, *, has_words: bool, has_sample: bool
) -> Start | None:
    """None for a cold start. `has_words` says whether the graph is the embedded one."""
    if settings.start is None:
        return None
    start, ours = Start(settings.start), describe(settings, pretrained)
    differing = [name for name in ours if ours[name] != start.model[name]]
    differing += [] if has_words else ["graph"]
    if not differing:
        return start
    if not has_sample:
        raise MpbcnerError("model:start_needs_examples", names=differing)
    warn("model:starts_cold", names=differing)
    return None


def _under(prefix: str, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {key.removeprefix(prefix): one for key, one in weights.items() if key.startswith(prefix)}

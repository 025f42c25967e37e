"""What the two bridges from Thinc to torch share: stepping, saving and loading."""

import json
import os
from typing import Any, Self

import safetensors.torch
import torch
from thinc.api import Optimizer, PyTorchShim
from thinc.util import get_torch_default_device

from ..core.errors import MpbcnerError
from ..core.languages import default_encoder, reads_by_character
from ..network.checkpoint import Checkpoint
from ..network.dense import merged_state
from ..network.onnx.exported import ExportedFinder, ExportedJudge
from ..network.settings import BertSettings
from ..network.tuner import Tuner, end_tuning
from . import storage

_BLUEPRINT, _WEIGHTS, _GRAPH = "network.json", "weights.safetensors", "network.onnx"

if hasattr(os, "register_at_fork"):
    # A forked child inherits torch's thread pool without its threads, and would wait for ever.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class BaseShim(PyTorchShim):
    """Builds its network only to train or to load, so that making a pipeline fetches nothing.

    The network has a `blueprint`, from which `_rebuild` makes it again.
    """

    factory: str
    _trainer: Tuner | None

    def __init__(self) -> None:
        super().__init__(None)
        self.forget_training()

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def is_exported(self) -> bool:
        return isinstance(self._model, ExportedFinder | ExportedJudge)

    def export(self, *, int8: bool) -> None:
        """Swap the network for one that runs on ONNX Runtime, and only predicts."""
        self._require_torch()
        self.forget_training()
        network = self._model.cpu()
        exported = self._rebuild(network.blueprint.to_json(), self._trace(int8))
        weights = network.state_dict()
        exported.load_state_dict({name: weights[name] for name in exported.state_dict()})
        self._model = exported

    def finish_update(self, optimizer: Optimizer) -> None:
        """Thinc's own step has one rate for all weights, so only its schedule is used."""
        if self._trainer is not None:
            self._trainer.step(optimizer.learn_rate)

    def forget_training(self) -> None:
        """Merge the adapters, and free the optimizer's state and the caches."""
        self._trainer = None
        if self.is_built:
            end_tuning(self._model)

    def to_files(self) -> storage.Files:
        if not self.is_built:
            return {}
        return {
            _BLUEPRINT: json.dumps(self._model.blueprint.to_json()).encode(),
            _WEIGHTS: safetensors.torch.save(merged_state(self._model)),
            **({_GRAPH: self._model.session.graph} if self.is_exported else {}),
        }

    def from_files(self, files: storage.Files) -> None:
        self._model = None
        self.forget_training()
        if _BLUEPRINT not in files:
            return
        network = self._rebuild(json.loads(files[_BLUEPRINT]), files.get(_GRAPH))
        try:
            network.load_state_dict(safetensors.torch.load(files[_WEIGHTS]), assign=True)
        except RuntimeError as error:
            raise self._mismatch(str(error).splitlines()[1].strip()[:200]) from None
        self._adopt(network)

    def to_bytes(self) -> bytes:
        return storage.pack(self.to_files())

    def from_bytes(self, bytes_data: bytes) -> Self:
        self.from_files(storage.unpack(bytes_data))
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_trainer": None}

    def _rebuild(self, blueprint: dict[str, Any], graph: bytes | None) -> torch.nn.Module:
        """An exported network, if there is a graph."""
        raise NotImplementedError

    def _trace(self, int8: bool) -> bytes:
        raise NotImplementedError

    def _adopt(self, network: torch.nn.Module) -> None:
        self._model = network
        if not self.is_exported:
            network.to(get_torch_default_device())

    def _require_built(self) -> None:
        if not self.is_built:
            raise MpbcnerError(
                f"The {self.factory} component has no weights yet. Train it with `mpbcner train`, "
                "`spacy train` or spacy_mpbcner.fit, or call nlp.initialize with examples."
            )

    def _require_torch(self) -> None:
        self._require_built()
        if self.is_exported:
            raise MpbcnerError(
                f"The {self.factory} component is exported, so it only predicts. Use the pipeline "
                "that it was exported from."
            )

    def _mismatch(self, cause: str) -> MpbcnerError:
        return MpbcnerError(
            f"The saved weights do not fit the model in the config: {cause}. Load the pipeline "
            f"with the [components.{self.factory}.model] settings that it was trained with."
        )


def open_checkpoint(settings: BertSettings, lang: str) -> Checkpoint:
    name = settings.name or default_encoder(lang)
    return Checkpoint(name, depth=settings.depth, by_character=reads_by_character(lang))

"""The bridge from Thinc to a back end: building, stepping, saving and loading."""

import inspect
import json
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from spacy.util import registry
from thinc.api import Model, Optimizer, Shim
from thinc.util import get_torch_default_device

from ..core.errors import MpbcnerError, require_torch
from ..core.messages import Message
from ..model.engine.backend import ONNX_FILE, WEIGHTS_FILE, Backend
from ..model.engine.blueprint import Blueprint
from ..model.runtime.backend import OnnxBackend
from . import storage

if TYPE_CHECKING:
    from ..model.network.base import Network
    from ..model.network.trainer import Trainer

AnyBlueprint = TypeVar("AnyBlueprint", bound=Blueprint)
Build = Callable[..., Model]

_BLUEPRINT_FILE = "network.json"


def architecture(name: str, settings_type: type[Any]) -> Callable[[Build], Build]:
    """Register `build(settings, *, parts)`. Its config has those parts and the settings' fields."""

    def register(build: Build) -> Build:
        _, *parts = inspect.signature(build).parameters.values()

        def from_config(**given: Any) -> Model:
            own = {part.name: given.pop(part.name) for part in parts}
            return build(settings_type(**given), **own)

        parameters = [*parts, *inspect.signature(settings_type).parameters.values()]
        from_config.__dict__["__signature__"] = inspect.Signature(parameters)
        from_config.__annotations__ = {one.name: one.annotation for one in parameters}
        return registry.architectures.register(name, func=from_config)

    return register


class Bridge(Shim, Generic[AnyBlueprint]):
    """It has a network only once it is trained or loaded, so making a pipeline fetches nothing.

    torch is imported as late, since an export must run where there is none.
    """

    factory: ClassVar[str]
    blueprint_type: type[AnyBlueprint]

    def __init__(self, settings: Any) -> None:
        super().__init__(None)
        self.settings = settings
        self._trainer: Trainer | None = None

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def is_exported(self) -> bool:
        return self.is_built and isinstance(self.backend, OnnxBackend)

    @property
    def is_warm(self) -> bool:
        """Whether this run began from the pre-trained start."""
        return self.is_built and not self.is_exported and self.network.is_warm

    @property
    def blueprint(self) -> AnyBlueprint:
        return self._built()[0]

    @property
    def backend(self) -> Backend:
        return self._built()[1]

    @property
    def network(self) -> Any:
        if not hasattr(self.backend, "network"):
            raise MpbcnerError("pipeline:only_predicts", factory=self.factory)
        return self.backend.network

    @property
    def trainer(self) -> Any:
        self._trainer = self._trainer or self._torch_types()[1](self.network)
        return self._trainer

    def build(self, blueprint: AnyBlueprint) -> Any:
        """Start again, with a new network."""
        from ..model.network.backend import TorchBackend

        network = self._torch_types()[0](blueprint).to(get_torch_default_device())
        self._model, self._trainer = (blueprint, TorchBackend(network)), None
        return network

    def grow(self, labels: list[str], **changes: Any) -> None:
        """Add labels, and keep all that has been learned."""
        self.finish_training()
        old, weights = self.blueprint, self.network.state_dict()
        network = self.build(replace(old, labels=old.labels + labels, **changes))
        network.inherit(weights, len(old.labels))

    def export(self, *, int8: bool) -> None:
        """Swap the back end for ONNX Runtime, which only predicts."""
        from ..model.network.export import export

        if self.blueprint.shape is None:
            raise MpbcnerError("pipeline:listener_export")
        self.finish_training()
        self._model = self.blueprint, OnnxBackend(export(self.network, int8=int8))

    def finish_update(self, optimizer: Optimizer) -> None:
        """Thinc's own step has one rate for all weights, so only its schedule is used."""
        if self._trainer is not None:
            self._trainer.step(optimizer.learn_rate)

    def finish_training(self) -> None:
        if self._trainer is not None:
            self._trainer.finish()
        self._trainer = None

    def to_device(self, device_type: str, device_id: int) -> None:
        if self.is_built and not self.is_exported:
            self.network.to("cpu" if device_type == "cpu" else f"cuda:{device_id}")

    def to_files(self) -> dict[str, bytes]:
        if not self.is_built:
            return {}
        blueprint = json.dumps(self.blueprint.to_json()).encode()
        return {_BLUEPRINT_FILE: blueprint, **self.backend.to_files()}

    def from_files(self, files: storage.Files) -> None:
        self._model = self._trainer = None
        if _BLUEPRINT_FILE not in files:
            return
        blueprint = self.blueprint_type.from_json(json.loads(files[_BLUEPRINT_FILE]), self.settings)
        self._check(blueprint)
        if ONNX_FILE in files:
            self._model = blueprint, OnnxBackend(files)
            return
        require_torch("pipeline:not_exported")
        import safetensors.torch

        network, device = self.build(blueprint), get_torch_default_device()
        try:
            network.load_state_dict(safetensors.torch.load(files[WEIGHTS_FILE]), assign=True)
        except RuntimeError as error:
            raise self._mismatch(str(error).splitlines()[1].strip()[:200]) from None
        network.to(device)

    def to_bytes(self) -> bytes:
        return storage.pack(self.to_files())

    def from_bytes(self, data: bytes) -> Self:
        self.from_files(storage.unpack(data))
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_trainer": None}

    def _torch_types(self) -> tuple[Callable[[Any], "Network"], Callable[[Any], "Trainer"]]:
        raise NotImplementedError

    def _check(self, blueprint: AnyBlueprint) -> None:
        """Refuse a saved blueprint that the config contradicts."""

    def _built(self) -> tuple[AnyBlueprint, Backend]:
        if not self.is_built:
            raise MpbcnerError("pipeline:untrained", factory=self.factory)
        return self._model

    def _mismatch(self, cause: Message | str) -> MpbcnerError:
        return MpbcnerError("pipeline:weights_do_not_fit", cause=cause, factory=self.factory)

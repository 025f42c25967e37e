"""Hold a network and its back end: building, stepping, saving and loading."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from ...core.errors import MpbcnerError, require_torch
from ...core.messages import Message
from ...model.engine.backend import ONNX_FILE, WEIGHTS_FILE, Backend
from ...model.engine.blueprint import Blueprint
from ...model.runtime.backend import OnnxBackend
from ..storage import Files

if TYPE_CHECKING:
    from ...model.network.base import Network
    from ...model.network.trainer import Trainer

AnyBlueprint = TypeVar("AnyBlueprint", bound=Blueprint)

_BLUEPRINT_FILE = "network.json"


class Holder(Generic[AnyBlueprint]):
    """It has a network only once it is trained or loaded, so making a pipeline fetches nothing.

    torch is imported as late, since an export must run where there is none.
    """

    factory: ClassVar[str]
    blueprint_type: type[AnyBlueprint]
    #: Where a new network goes. Under spaCy, Thinc says.
    find_device: Callable[[], Any] = staticmethod(lambda: "cpu")

    def __init__(self, settings: Any) -> None:
        self.settings = settings
        self._held: tuple[AnyBlueprint, Backend] | None = None
        self._trainer: Trainer | None = None

    @property
    def is_built(self) -> bool:
        return self._held is not None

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
        from ...model.network.backend import TorchBackend

        network = self._torch_types()[0](blueprint).to(self.find_device())
        self._held, self._trainer = (blueprint, TorchBackend(network)), None
        return network

    def grow(self, labels: list[str], **changes: Any) -> None:
        """Add labels, and keep all that has been learned."""
        self.finish_training()
        old, weights = self.blueprint, self.network.state_dict()
        network = self.build(replace(old, labels=old.labels + labels, **changes))
        network.inherit(weights, len(old.labels))

    def export(self, *, int8: bool) -> None:
        """Swap the back end for ONNX Runtime, which only predicts."""
        from ...model.network.export import export

        if self.blueprint.shape is None:
            raise MpbcnerError("pipeline:listener_export")
        self.finish_training()
        self._held = self.blueprint, OnnxBackend(export(self.network, int8=int8))

    def step(self, rate: float) -> None:
        if self._trainer is not None:
            self._trainer.step(rate)

    def finish_training(self) -> None:
        if self._trainer is not None:
            self._trainer.finish()
        self._trainer = None

    def to_files(self) -> dict[str, bytes]:
        if not self.is_built:
            return {}
        blueprint = json.dumps(self.blueprint.to_json()).encode()
        return {_BLUEPRINT_FILE: blueprint, **self.backend.to_files()}

    def from_files(self, files: Files) -> None:
        self._held = self._trainer = None
        if _BLUEPRINT_FILE not in files:
            return
        blueprint = self.blueprint_type.from_json(json.loads(files[_BLUEPRINT_FILE]), self.settings)
        self._check(blueprint)
        if ONNX_FILE in files:
            self._held = blueprint, OnnxBackend(files)
            return
        require_torch("pipeline:not_exported")
        import safetensors.torch

        network, device = self.build(blueprint), self.find_device()
        try:
            network.load_state_dict(safetensors.torch.load(files[WEIGHTS_FILE]), assign=True)
        except RuntimeError as error:
            raise self._mismatch(str(error).splitlines()[1].strip()[:200]) from None
        network.to(device)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_trainer": None}

    def _torch_types(self) -> tuple[Callable[[Any], "Network"], Callable[[Any], "Trainer"]]:
        raise NotImplementedError

    def _check(self, blueprint: AnyBlueprint) -> None:
        """Refuse a saved blueprint that the config contradicts."""

    def _built(self) -> tuple[AnyBlueprint, Backend]:
        if self._held is None:
            raise MpbcnerError("pipeline:untrained", factory=self.factory)
        return self._held

    def _mismatch(self, cause: Message | str) -> MpbcnerError:
        return MpbcnerError("pipeline:weights_do_not_fit", cause=cause, factory=self.factory)

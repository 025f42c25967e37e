"""The bridge from Thinc to the holder of a network."""

import inspect
from collections.abc import Callable
from typing import Any, Self

from spacy.util import registry
from thinc.api import Model, Optimizer, Shim
from thinc.util import get_torch_default_device

from . import storage
from .steps.holder import Holder

Build = Callable[..., Model]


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


class Bridge(Shim):
    def __init__(self, holder: Holder[Any]) -> None:
        super().__init__(None)
        self.holder, holder.find_device = holder, get_torch_default_device

    def finish_update(self, optimizer: Optimizer) -> None:
        """Thinc's own step has one rate for all weights, so only its schedule is used."""
        self.holder.step(optimizer.learn_rate)

    def to_device(self, device_type: str, device_id: int) -> None:
        if self.holder.is_built and not self.holder.is_exported:
            self.holder.network.to("cpu" if device_type == "cpu" else f"cuda:{device_id}")

    def to_bytes(self) -> bytes:
        return storage.pack(self.holder.to_files())

    def from_bytes(self, data: bytes) -> Self:
        self.holder.from_files(storage.unpack(data))
        return self


def holder_of(model: Model) -> Any:
    """None if the architecture is not ours."""
    return next((shim.holder for shim in model.shims if isinstance(shim, Bridge)), None)

"""Few-shot nested named entities for Chinese, as a spaCy plugin."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.errors import MpbcnerError, MpbcnerWarning

if TYPE_CHECKING:
    from .workflow.predict.adding_rules import add_rules
    from .workflow.predict.notebook import show
    from .workflow.predict.spark import with_entities
    from .workflow.train.training import fit

__all__ = ["MpbcnerError", "MpbcnerWarning", "add_rules", "fit", "show", "with_entities"]
__version__ = "0.2.0"

# Both libraries report to their makers unless they find these as they load. Every way into the
# package passes here first, `spacy.load` too, and child processes inherit them.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

# Importing spaCy takes seconds, and neither `mpbcner --help` nor `network` needs it.
_MODULES = {
    "add_rules": "predict.adding_rules",
    "fit": "train.training",
    "show": "predict.notebook",
    "with_entities": "predict.spark",
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(f".workflow.{_MODULES[name]}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Few-shot nested named entities for Chinese, as a spaCy plugin."""

from typing import TYPE_CHECKING, Any

from .core.errors import MpbcnerError, MpbcnerWarning

if TYPE_CHECKING:
    from .workflow.spark import with_entities
    from .workflow.training import fit

__all__ = ["MpbcnerError", "MpbcnerWarning", "fit", "with_entities"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Importing spaCy takes seconds, and neither `mpbcner --help` nor `network` needs it.
    if name == "fit":
        from .workflow.training import fit

        return fit
    if name == "with_entities":
        from .workflow.spark import with_entities

        return with_entities
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Turn a pipeline into one that runs on ONNX Runtime."""

from importlib.util import find_spec

from spacy.language import Language

from ...core.errors import MpbcnerError
from ...model.runtime.backend import REQUIREMENT
from ...pipeline.component import require_packages
from ...pipeline.span_pipe import SpanPipe
from ..files.loading import find_component

_NEEDED = ("torch", "onnx", "onnxruntime", "onnxscript")


def export_pipeline(nlp: Language, *, int8: bool) -> None:
    """Change `nlp` itself. Its other components stay as they are."""
    require_exporter()
    find_component(nlp)
    for _, pipe in nlp.components:
        if isinstance(pipe, SpanPipe):
            pipe.holder.export(int8=int8)
    require_packages(nlp, [REQUIREMENT])


def require_exporter() -> None:
    if missing := [name for name in _NEEDED if find_spec(name) is None]:
        raise MpbcnerError("workflow:export_needs", package=missing[0])

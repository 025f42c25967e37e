"""Open a saved pipeline, and choose the device."""

from pathlib import Path

import spacy
from spacy.language import Language

from ...core.errors import MpbcnerError, require_torch
from ...pipeline.component import Mpbcner
from ...pipeline.rows_component import MpbcnerRows
from ...pipeline.rules_component import MpbcnerRules
from ...pipeline.span_pipe import SpanPipe
from ...pipeline.verifier.component import MpbcnerVerifier


def use_device(gpu_id: int) -> None:
    if gpu_id < 0:
        return
    require_torch("workflow:a_gpu")
    import torch

    try:
        if gpu_id >= (count := torch.accelerator.device_count()):
            raise MpbcnerError("workflow:gpus_seen", version=torch.__version__, count=count)
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise MpbcnerError("workflow:no_gpu", gpu_id=gpu_id, error=error) from None


def load_pipeline(name: str | Path, *, gpu_id: int = -1) -> Language:
    """Take a folder, or the name of an installed pipeline package."""
    use_device(gpu_id)
    folder = Path(name)
    if not (folder / "config.cfg").is_file() and not spacy.util.is_package(str(name)):
        if (inner := folder / "model-best").is_dir():
            raise MpbcnerError("workflow:pipeline_inside", name=name, inner=inner)
        raise MpbcnerError("workflow:not_a_pipeline", name=name)
    try:
        nlp = spacy.load(folder if (folder / "config.cfg").is_file() else str(name))
    except MpbcnerError:
        raise
    except Exception as error:  # spaCy's own files fail in as many ways as they have formats.
        raise MpbcnerError(
            "workflow:cannot_load", name=name, cause=str(error).strip() or repr(error)
        ) from error
    if gpu_id >= 0 and any(pipe.bridge.is_exported for pipe in span_pipes(nlp)):
        raise MpbcnerError("workflow:export_on_gpu", name=name)
    return nlp


def span_pipes(nlp: Language) -> list[SpanPipe]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Mpbcner | MpbcnerVerifier)]


def rule_pipes(nlp: Language) -> list[MpbcnerRules]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, MpbcnerRules)]


def row_pipes(nlp: Language) -> list[MpbcnerRows]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, MpbcnerRows)]


def find_component(nlp: Language) -> SpanPipe:
    """The component whose spans are the pipeline's result: the verifier, if there is one."""
    pipes = span_pipes(nlp)
    if not pipes or len(set(map(type, pipes))) < len(pipes):
        raise MpbcnerError("workflow:wrong_components", names=nlp.pipe_names or "-")
    return pipes[-1]


def find_verifier(nlp: Language) -> MpbcnerVerifier:
    component = find_component(nlp)
    if not isinstance(component, MpbcnerVerifier):
        raise MpbcnerError("workflow:no_verifier")
    return component

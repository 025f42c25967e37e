"""Open a saved pipeline, and choose the device."""

from pathlib import Path

import spacy
from spacy.language import Language

from ...core.errors import MpbcnerError, require_torch
from ...pipeline.component import Mpbcner
from ...pipeline.rules_component import MpbcnerRules
from ...pipeline.span_pipe import SpanPipe
from ...pipeline.verifier.component import MpbcnerVerifier


def use_device(gpu_id: int) -> None:
    if gpu_id < 0:
        return
    require_torch("A GPU")
    import torch

    try:
        if gpu_id >= torch.accelerator.device_count():
            raise ValueError(f"torch {torch.__version__} sees {torch.accelerator.device_count()}")
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise MpbcnerError(
            f"Cannot use GPU {gpu_id}: {error}. Leave out --gpu-id to use the CPU."
        ) from None


def load_pipeline(name: str | Path, *, gpu_id: int = -1) -> Language:
    """Take a folder, or the name of an installed pipeline package."""
    use_device(gpu_id)
    folder = Path(name)
    if not (folder / "config.cfg").is_file() and not spacy.util.is_package(str(name)):
        inner = folder / "model-best"
        remedy = f"Try {inner}." if inner.is_dir() else "Give the folder that `train -o` wrote."
        raise MpbcnerError(f"{name} is not a pipeline: it has no config.cfg. {remedy}")
    try:
        nlp = spacy.load(folder if (folder / "config.cfg").is_file() else str(name))
    except MpbcnerError:
        raise
    except Exception as error:  # spaCy's own files fail in as many ways as they have formats.
        raise MpbcnerError(
            f"Cannot load the pipeline {name}: {str(error).strip() or repr(error)}\n"
            "If it is damaged, copy or train it again."
        ) from error
    if gpu_id >= 0 and any(pipe.bridge.is_exported for pipe in span_pipes(nlp)):
        raise MpbcnerError(f"{name} is exported, and runs on a CPU. Give a GPU its source.")
    return nlp


def span_pipes(nlp: Language) -> list[SpanPipe]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Mpbcner | MpbcnerVerifier)]


def rule_pipes(nlp: Language) -> list[MpbcnerRules]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, MpbcnerRules)]


def find_component(nlp: Language) -> SpanPipe:
    """The component whose spans are the pipeline's result: the verifier, if there is one."""
    pipes = span_pipes(nlp)
    if not pipes or len(set(map(type, pipes))) < len(pipes):
        raise MpbcnerError(
            "The pipeline must have one mpbcner component, one mpbcner_verifier, or one of each. "
            f"Its components are: {', '.join(nlp.pipe_names) or 'none'}."
        )
    return pipes[-1]


def find_verifier(nlp: Language) -> MpbcnerVerifier:
    component = find_component(nlp)
    if not isinstance(component, MpbcnerVerifier):
        raise MpbcnerError("The pipeline has no verifier. Train one with --preset verified.")
    return component

"""Open a saved pipeline, and choose the device."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.errors import MpbcnerError, require_torch
from ...core.messages import Message
from ...pipeline.plain_pipeline import Pipeline, open_plain
from ...pipeline.steps.row_step import RowStep
from ...pipeline.steps.rule_step import RuleStep
from ...pipeline.steps.span_step import SpanStep
from ...pipeline.verifier.verifier_step import VerifierStep

if TYPE_CHECKING:
    from spacy.language import Language


def use_device(gpu_id: int) -> None:
    if gpu_id < 0:
        return
    require_torch("workflow:a_gpu")
    import spacy
    import torch

    try:
        if gpu_id >= (count := torch.accelerator.device_count()):
            raise MpbcnerError("workflow:gpus_seen", version=torch.__version__, count=count)
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise MpbcnerError("workflow:no_gpu", gpu_id=gpu_id, error=error) from None


def load_to_predict(name: str | Path, *, gpu_id: int = -1) -> Pipeline:
    """Without spaCy, if it needs none."""
    if gpu_id < 0 and Path(name, "config.cfg").is_file():
        with _explaining_failure(name):
            if plain := open_plain(Path(name)):
                return plain
    return load_pipeline(name, gpu_id=gpu_id)


def load_pipeline(name: str | Path, *, gpu_id: int = -1) -> "Language":
    """Take a folder, or the name of an installed pipeline package."""
    import spacy

    use_device(gpu_id)
    folder = Path(name)
    if not (folder / "config.cfg").is_file() and not spacy.util.is_package(str(name)):
        if (inner := folder / "model-best").is_dir():
            raise MpbcnerError("workflow:pipeline_inside", name=name, inner=inner)
        raise MpbcnerError("workflow:not_a_pipeline", name=name)
    with _explaining_failure(name):
        nlp = spacy.load(folder if (folder / "config.cfg").is_file() else str(name))
    if gpu_id >= 0 and any(pipe.holder.is_exported for pipe in span_pipes(nlp)):
        raise MpbcnerError("workflow:export_on_gpu", name=name)
    return nlp


@contextmanager
def _explaining_failure(name: str | Path) -> Iterator[None]:
    try:
        yield
    except MpbcnerError:
        raise
    except Exception as error:  # spaCy's own files fail in as many ways as they have formats.
        cause: object = str(error).strip() or repr(error)
        if isinstance(error, OSError) and error.filename:
            cause = Message("core:at", place=error.filename, cause=error)
        raise MpbcnerError("workflow:cannot_load", name=name, cause=cause) from error


def span_pipes(nlp: Pipeline) -> list[SpanStep]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SpanStep)]


def rule_pipes(nlp: Pipeline) -> list[RuleStep]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, RuleStep)]


def row_pipes(nlp: Pipeline) -> list[RowStep]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, RowStep)]


def find_component(nlp: Pipeline) -> SpanStep:
    """The component whose spans are the pipeline's result: the verifier, if there is one."""
    pipes = span_pipes(nlp)
    if not pipes or len(set(map(type, pipes))) < len(pipes):
        raise MpbcnerError("workflow:wrong_components", names=nlp.pipe_names or "-")
    return pipes[-1]


def find_verifier(nlp: Pipeline) -> VerifierStep:
    component = find_component(nlp)
    if not isinstance(component, VerifierStep):
        raise MpbcnerError("workflow:no_verifier")
    return component

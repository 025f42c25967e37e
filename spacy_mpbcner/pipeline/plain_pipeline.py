"""Run a saved pipeline without spaCy, which takes seconds to import, and brings torch with it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from confection import Config

from ..core.entities import DEFAULT_SPANS_KEY, Record
from ..core.languages import CHINESE
from ..model.engine.settings import PointerSettings
from ..model.graph.embedded import Words
from .steps.pointer_step import PointerHolder, PointerStep
from .steps.row_step import RowStep
from .steps.rule_step import RuleStep
from .steps.step import Findings, Step
from .verifier.holder import VerifierHolder
from .verifier.settings import VerifierSettings
from .verifier.verifier_step import VerifierStep

if TYPE_CHECKING:
    from spacy.language import Language

Pipeline: TypeAlias = "Language | PlainPipeline"

_TOKENIZER = {"@tokenizers": "mpbcner.Characters.v1"}
_HOOKS = ("disabled", "before_creation", "after_creation", "after_pipeline_creation")
_STEPS = {one.factory: one for one in (PointerStep, VerifierStep, RowStep, RuleStep)}
_ARCHITECTURES = (None, "mpbcner.MPBCNER.v1", "mpbcner.Verifier.v1")
_GRAPHS = (None, {"@misc": "mpbcner.Words.v1"})


class PlainPipeline:
    """It only predicts. What it shares with spaCy's `Language` has the same name."""

    lang = CHINESE

    def __init__(self, path: Path, config: Config) -> None:
        self.path, self.config = path, config
        self.meta: dict[str, Any] = json.loads((path / "meta.json").read_bytes())
        self.pipeline: list[tuple[str, Step]] = []
        for name in config["nlp"]["pipeline"]:
            self._add(name).from_disk(path / name)

    @property
    def pipe_names(self) -> list[str]:
        return [name for name, _ in self.pipeline]

    def add_pipe(self, factory: str, *, config: Mapping[str, Any]) -> Step:
        self.config["components"][factory] = {"factory": factory, **config}
        return self._add(factory)

    def get_pipe_config(self, name: str) -> dict[str, Any]:
        return self.config["components"][name]

    def run(self, records: Sequence[Record]) -> list[Findings]:
        batch = [*map(Findings.of, records)]
        for _, step in self.pipeline:
            step.apply(batch)
        return batch

    def _add(self, name: str) -> Step:
        settings = dict(self.get_pipe_config(name))
        kind, model = _STEPS[settings.pop("factory")], dict(settings.pop("model", {}))
        model.pop("@architectures", None)
        parts: list[Any] = [self] if kind is RowStep else []
        if kind is PointerStep:
            parser = Words() if model.pop("graph", True) else None
            parts = [PointerHolder(PointerSettings(**model), parser)]
        elif kind is VerifierStep:
            parts = [VerifierHolder(VerifierSettings(**model))]
        self.pipeline.append((name, step := kind(name, *parts, **settings)))
        return step


def open_plain(folder: Path) -> PlainPipeline | None:
    """None if any part of the pipeline needs spaCy."""
    config = Config().from_disk(folder / "config.cfg")
    nlp = config["nlp"]
    if nlp["lang"] != CHINESE or nlp["tokenizer"] != _TOKENIZER or any(map(nlp.get, _HOOKS)):
        return None
    components = [config["components"][name] for name in nlp["pipeline"]]
    keys = {one.get("spans_key", DEFAULT_SPANS_KEY) for one in components}
    is_plain = len(keys) == 1 and components[0]["factory"] == PointerStep.factory
    return PlainPipeline(folder, config) if is_plain and all(map(_is_plain, components)) else None


def _is_plain(component: Mapping[str, Any]) -> bool:
    kind, model = _STEPS.get(component["factory"]), component.get("model", {})
    return (
        kind is not None
        and component.keys() <= {"factory", "model", *kind.defaults}
        and model.get("@architectures") in _ARCHITECTURES
        and model.get("graph") in _GRAPHS
    )

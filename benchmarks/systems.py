"""The systems that a grid can train: our presets, their ablations, and the baselines."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_mpbcner import fit
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.docs import read_group
from spacy_mpbcner.pipeline.verifier.component import MpbcnerVerifier
from spacy_mpbcner.workflow.deploy.exporting import export_pipeline
from spacy_mpbcner.workflow.files.loading import find_component, find_verifier
from spacy_mpbcner.workflow.predict.prediction import predict_records

from .task import LOWEST_SCORE, Decoder, Reader, Task, decode_by_score
from .verifying import Verified

_MODEL = "components.mpbcner.model"
_VERIFIER = "components.mpbcner_verifier"
_PARSER = {"@misc": "mpbcner.SpacyParser.v1", "name": "zh_core_web_sm"}


class Variant(NamedTuple):
    """A preset, and the model settings that are changed in it."""

    preset: str = "default"
    settings: dict[str, Any] | None = None
    self_trains: bool = False
    int8: bool = False
    shares_pointer: bool = False


#: `fit`'s overrides for training without the pre-trained start.
COLD = {"components.mpbcner.model.start": None}


def _cold(preset: str = "default", **settings: Any) -> Variant:
    return Variant(preset, settings | {"start": None})


def _verified(**settings: Any) -> Variant:
    """The verifier alone decides, or the pointer's share of the score would hide the change."""
    keys = {f"{_VERIFIER}.model.{name}": one for name, one in settings.items()}
    return _cold("verified", **keys, **{f"{_VERIFIER}.trust": 1.0})._replace(shares_pointer=True)


_VARIANTS = {
    **{preset: Variant(preset) for preset in ("default", "fast", "verified", "paper", "listener")},
    "cold": _cold(),
    "cold-fast": _cold("fast"),
    "cold-verified": _cold("verified"),
    "self-trained": _cold()._replace(self_trains=True),
    "int8": _cold()._replace(int8=True),
    "no-graph": _cold(graph=None),
    "no-prompts": _cold(prompts="none"),
    "neither": _cold(graph=None, prompts="none"),
    "parser-graph": _cold(graph=_PARSER),
    **{f"{kind}-prompts": _cold(prompts=kind) for kind in ("slot", "hard", "soft")},
    "paper-no-graph": Variant("paper", {"graph": None}),
    "paper-no-prompts": Variant("paper", {"prompts": "none"}),
    "paper-neither": Variant("paper", {"graph": None, "prompts": "none"}),
    "paper-slot": Variant("paper", {"prompts": "slot"}),
    "paper-hard": Variant("paper", {"prompts": "hard"}),
    "whole-verifier": _verified(),
    "no-cross-entropy": _verified(cross_entropy=0.0),
    "no-separation": _verified(alpha=0.0),
    "no-instance-contrast": _verified(instance_contrast=False),
    "no-prototype-contrast": _verified(prototype_contrast=False),
    "no-contrast": _verified(beta=0.0),
    **{fusion: _verified(fusion=fusion) for fusion in ("cls+s", "cls+e", "cls+unk+unk")},
}
BASELINES = ("bert-crf", "spancat")
SYSTEMS = (*_VARIANTS, *BASELINES)
_proposals: dict[str, list[Doc]] = {}


def train(system: str, task: Task, changes: dict[str, Any], parser: str | None) -> Reader:
    """`changes` are to a baseline's `Settings`, our model's settings, or dotted config keys."""
    if system in BASELINES:
        from .baselines import bert_crf, spancat

        baseline = bert_crf if system == "bert-crf" else spancat
        return baseline.train(task, baseline.Settings(**changes))
    variant = _VARIANTS[system]
    settings = (variant.settings or {}) | changes
    if parser and settings.get("graph") == _PARSER:
        settings["graph"] = _PARSER | {"name": parser}
    if parser and variant.preset == "paper":
        settings["paths.parser"] = parser
    if variant.shares_pointer and not changes:
        return _train_verifier(task, variant, settings)
    nlp = _fit(task, variant, settings)
    if variant.preset == "verified":
        verifier = find_verifier(nlp)
        return lambda texts: _verify(verifier, list(nlp.pipe(texts, disable=[verifier.name])))
    if variant.int8:
        export_pipeline(nlp, int8=True)
    find_component(nlp).threshold = LOWEST_SCORE

    def read(texts: Sequence[str]) -> Decoder:
        records = predict_records(nlp, map(Record, texts))
        return decode_by_score([record.entities for record in records])

    return read


def _train_verifier(task: Task, variant: Variant, settings: dict[str, Any]) -> Reader:
    """The two components learn apart, so one pointer's spans serve all of a sample's verifiers."""
    nlp = _fit(task, variant, settings | {"training.frozen_components": ["mpbcner"]})
    verifier = find_verifier(nlp)

    def read(texts: Sequence[str]) -> Decoder:
        key = repr((task, texts))
        if key not in _proposals:
            pointer = _fit(
                task, variant, settings | {"training.frozen_components": [verifier.name]}
            )
            _proposals[key] = list(pointer.pipe(texts, disable=[verifier.name]))
        return _verify(verifier, _proposals[key])

    return read


def _verify(verifier: MpbcnerVerifier, docs: list[Doc]) -> Verified:
    """With no budget the verifier reads nothing, and gives what the pointer alone would."""
    verifier.threshold, budget, verifier.budget = LOWEST_SCORE, verifier.budget, 0
    unverified = decode_by_score(verifier.predict(docs))(0)
    verifier.budget = budget
    candidates = [read_group(doc.spans[verifier.spans_key]) for doc in docs]
    return Verified(decode_by_score(verifier.predict(docs)), candidates, unverified)


def _fit(task: Task, variant: Variant, settings: dict[str, Any]) -> Language:
    return fit(
        task.sample or None,
        task.label_words,
        preset=variant.preset,
        encoder=task.encoder,
        lang=task.lang,
        unlabelled=task.unlabelled if variant.self_trains else None,
        seed=task.seed,
        gpu_id=task.gpu_id,
        overrides={key if "." in key else f"{_MODEL}.{key}": one for key, one in settings.items()},
        progress=False,
    )

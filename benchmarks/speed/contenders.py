"""Build what is timed, each as a folder. A folder that is already there is kept."""

import time
from collections.abc import Sequence
from pathlib import Path

import spacy
import torch
from spacy.language import Language
from spacy.training import Example

from spacy_mpbcner import fit
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.docs import gold_doc
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.workflow.deploy.exporting import export_pipeline
from spacy_mpbcner.workflow.distil.distilling import distil
from spacy_mpbcner.workflow.files.saving import save_pipeline
from spacy_mpbcner.workflow.files.writers import save_records

from ..baselines import cnn
from ..corpora import Corpus
from ..task import Task

#: `bare` is `default`'s encoder layers alone.
CONTENDERS = (
    *("ner", "spancat", "core", "cnn", "bare"),
    *("default", "fp32", "int8", "student", "verified", "verified-int8"),
)
#: The key of the student's meta that says how its distillation went.
DISTILLING = "distilling"
_K = 50
_CORE, _LESSONS = "zh_core_web_sm", "lessons.jsonl"
_EXPORTS = {"fp32": "default", "int8": "default", "verified-int8": "verified"}
_LISTENER = {
    "@architectures": "spacy-transformers.TransformerListener.v1",
    "pooling": {"@layers": "reduce_mean.v1"},
}
# As `spacy init config --gpu` writes them. An untrained spancat scores every n-gram 0.5, and
# making all those spans would slow it unfairly.
_PEERS = {
    "ner": {"model": {"tok2vec": _LISTENER, "use_upper": False}},
    "spancat": {"model": {"tok2vec": _LISTENER}, "threshold": 0.9},
}


def speed_task(corpus: Corpus, encoder: str) -> Task:
    """The unlabelled texts are the rest of the training pool."""
    sample = corpus.sample(_K, 0)
    rest = [record.text for record in corpus.pool if record not in sample]
    return Task(sample, corpus.label_words, rest, encoder, 0)


def build(name: str, task: Task, models: Path) -> Path:
    folder = models / ("default" if name == "bare" else name)
    if not folder.exists():
        if name in _PEERS:
            nlp = _peer(name, task.sample, task.encoder)
        elif name in _EXPORTS:
            nlp = spacy.load(build(_EXPORTS[name], task, models))
            export_pipeline(nlp, int8=name != "fp32")
        elif name == "student":
            nlp = _student(task, models)
        elif name == "cnn":
            build("student", task, models)
            nlp = cnn.train(list(read_corpus(models / _LESSONS, ReadOptions())))
        elif name == "core":
            nlp = spacy.load(_CORE, exclude=["tok2vec", "tagger", "parser", "attribute_ruler"])
        else:
            nlp = fit(task.sample, task.label_words, preset=folder.name, encoder=task.encoder)
        save_pipeline(nlp, folder, overwrite=False)
    return folder


def _student(task: Task, models: Path) -> Language:
    nlp, started = spacy.load(build("default", task, models)), time.perf_counter()
    outcome = distil(nlp, task.unlabelled, task.sample)
    nlp.meta[DISTILLING] = {
        "seconds": round(time.perf_counter() - started),
        "processor": torch.cpu.get_capabilities().get("cpu_name"),
        "threads": torch.get_num_threads(),
        "characters": sum(len(record.text) for record in outcome.lessons),
        "agreement": round(outcome.agreement["f1"], 4),
    }
    save_records([*outcome.lessons, *task.sample], models / _LESSONS, overwrite=True)
    return nlp


def _peer(name: str, sample: Sequence[Record], encoder: str) -> Language:
    """Its head is left untrained, since the weights' values do not change the work."""
    nlp = spacy.blank("zh", config={"nlp.tokenizer": {"@tokenizers": "mpbcner.Characters.v1"}})
    nlp.add_pipe("transformer", config={"model": {"name": encoder}})
    nlp.add_pipe(name, config=_PEERS[name])
    examples = []
    for record in sample:
        doc = nlp.make_doc(record.text)
        reference = gold_doc(doc, record.entities)
        reference.ents = spacy.util.filter_spans(reference.spans["sc"])
        examples.append(Example(doc, reference))
    nlp.initialize(lambda: examples)
    return nlp

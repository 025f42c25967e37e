"""The readers that let `spacy train` take any of our formats."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ...core.entities import DEFAULT_SPANS_KEY, Record
from ...core.errors import MpbcnerError
from ...core.partial import complete_labels
from ...core.passages import PASSAGE_LENGTH, split_passages
from ...corpus.doc_blocks import make_doc
from ...corpus.docs import gold_doc
from ...corpus.label_file import read_label_file
from ...corpus.opening import require_entities
from ...corpus.sampling import thin_empty
from ...corpus.source import ReadOptions
from ...project.as_corpus import read_input
from ..span_pipe import SpanPipe


@registry.readers("mpbcner.TrainCorpus.v1")
def make_train_reader(
    path: Path | None, passage_length: int = PASSAGE_LENGTH, most_empty: float | None = None
) -> Callable[[Language], Iterator[Example]]:
    """`most_empty` bounds the text with no entity, as a multiple of the rest."""

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise MpbcnerError("pipeline:no_training_file")
        passages: Iterable[Record] = (
            one
            for record in _records(path, nlp)
            for one in split_passages(record, passage_length)
            if (one.entities or complete_labels(one.extra) != []) and one.text.strip()
        )
        if most_empty is not None:
            passages = thin_empty(list(passages), most_empty)
        for passage in passages:
            yield _example(nlp, passage)

    return read


@registry.readers("mpbcner.DevCorpus.v1")
def make_dev_reader(path: Path | None) -> Callable[[Language], Iterator[Example]]:
    """With no path, there are no examples, and training keeps its last weights."""

    def read(nlp: Language) -> Iterator[Example]:
        for record in _records(path, nlp) if path else ():
            yield _example(nlp, record)

    return read


@registry.readers("mpbcner.Labels.v1")
def read_labels(path: Path | None) -> dict[str, str] | None:
    return read_label_file(path) if path else None


def _example(nlp: Language, record: Record) -> Example:
    doc = make_doc(nlp, record)
    return Example(doc, gold_doc(doc, record.entities, complete=complete_labels(record.extra)))


def _records(path: Path, nlp: Language) -> Iterator[Record]:
    keys = (pipe.spans_key for _, pipe in nlp.components if isinstance(pipe, SpanPipe))
    options = ReadOptions(spans_key=next(keys, DEFAULT_SPANS_KEY))
    return require_entities(read_input(path, options), str(path))

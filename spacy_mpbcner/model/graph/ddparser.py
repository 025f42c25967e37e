"""DDParser's trees, from a worker process or from a file."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ...core.errors import MpbcnerError
from ...core.local_paths import reveal
from ...corpus.formats.json_values import JsonObject, expect, field, optional, read_objects
from ...corpus.source import ReadOptions, RecordError, open_source
from .parser import Parser, Word, join_sentences, parse_by_sentence
from .worker import Worker

PYTHON_VARIABLE = "MPBCNER_DDPARSER_PYTHON"
# DDParser's memory is quadratic in a sentence's length.
_MAX_SENTENCE = 200
_SENTENCES_IN_A_REQUEST = 50
_SCRIPT = Path(__file__).with_name("ddparser_worker.py")
_REQUIREMENTS = Path(__file__).with_name("ddparser-requirements.txt")


class DDParserWorker(Parser):
    """DDParser needs an older Python than spaCy's, so it runs under another interpreter."""

    def __init__(self, python: str | None, model: str | None, timeout: float) -> None:
        self._python, self._model, self._timeout = python, model, timeout
        self._worker: Worker | None = None

    def parse(self, docs: Sequence[Doc]) -> list[list[Word]]:
        return parse_by_sentence(docs, _MAX_SENTENCE, self._parse)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_worker": None}

    def _parse(self, sentences: list[str]) -> Iterator[list[Word]]:
        try:
            for first in range(0, len(sentences), _SENTENCES_IN_A_REQUEST):
                asked = sentences[first : first + _SENTENCES_IN_A_REQUEST]
                if self._worker is None or not self._worker.is_usable:
                    self._worker = self._start()
                trees = self._worker.ask([sentence.strip() for sentence in asked])
                if not isinstance(trees, list) or len(trees) != len(asked):
                    raise RecordError(f"expected {len(asked)} trees, but got {trees!r:.80}.")
                for tree, text in zip(trees, asked, strict=True):
                    yield _place(*read_tree(tree), text)
        except RecordError as cause:
            raise MpbcnerError(f"DDParser's answer cannot be used: {cause}") from None

    def _start(self) -> Worker:
        remedy = (
            "Make a Python 3.10 environment. Install paddlepaddle 2.4.2 in it from Paddle's own "
            f"site, as the top of {_REQUIREMENTS} shows, and then that file. Name its interpreter "
            f"in the graph's `python` setting or in {PYTHON_VARIABLE}."
        )
        python = os.environ.get(PYTHON_VARIABLE) or reveal(self._python or "")
        if not python:
            raise MpbcnerError(f"DDParser has no interpreter. {remedy}")
        # -I keeps this environment's PYTHONPATH, and the script's own folder, out of the worker's.
        command = [python, "-I", str(_SCRIPT), *([reveal(self._model)] if self._model else [])]
        return Worker("DDParser", command, timeout=self._timeout, remedy=remedy)


class DDParserFile(Parser):
    """Trees that were made elsewhere, one for each sentence. Whitespace is ignored in matching."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def parse(self, docs: Sequence[Doc]) -> list[list[Word]]:
        return [self._cover(doc.text) for doc in docs]

    def _cover(self, text: str) -> list[Word]:
        visible, at, sentences = "".join(text.split()), 0, []
        trees, lengths = self._index
        while at < len(visible):
            stretches = (visible[at : at + length] for length in lengths.get(visible[at], ()))
            if (sentence := next(filter(trees.__contains__, stretches), None)) is None:
                raise MpbcnerError(
                    f"{self._path} has no parse of the sentence that starts "
                    f"{visible[at : at + 30]!r}. It needs a line for each sentence."
                )
            sentences.append((at, trees[sentence]))
            at += len(sentence)
        return _place(visible, join_sentences(sentences), text)

    @cached_property
    def _index(self) -> tuple[dict[str, list[Word]], dict[str, list[int]]]:
        """The trees by their text, and the texts' lengths by first character, longest first."""
        with open_source(Path(reveal(str(self._path))), ReadOptions()) as source:
            trees = dict(map(read_tree, read_objects(source)))
        lengths = defaultdict(set)
        for sentence in filter(None, trees):
            lengths[sentence[0]].add(len(sentence))
        return trees, {first: sorted(own, reverse=True) for first, own in lengths.items()}


def read_tree(tree: JsonObject) -> tuple[str, list[Word]]:
    """A sentence without its whitespace, and the words at their offsets in that."""
    forms, heads, relations = (field(tree, key, list) for key in ("word", "head", "deprel"))
    classes = optional(tree, "postag", list) or [""] * len(forms)
    if not len(forms) == len(heads) == len(relations) == len(classes):
        raise RecordError("word, head, deprel and postag must be equally long.")
    visible = ["".join(expect(form, str, "a word").split()) for form in forms]
    words, start = [], 0
    for form, head, relation, word_class in zip(visible, heads, relations, classes, strict=True):
        if not 0 <= expect(head, int, "a head") <= len(forms):
            raise RecordError(f"the head {head} is no word. Heads count from 1, and 0 is the root.")
        governor = int(head) - 1 if head else None
        words.append(Word(start, start + len(form), str(word_class), governor, str(relation)))
        start += len(form)
    return "".join(visible), words


def _place(visible: str, words: list[Word], text: str) -> list[Word]:
    """Move words from a text without its whitespace to the text itself."""
    if visible != "".join(text.split()):
        raise RecordError(f"the words {visible!r:.60} do not spell the text {text!r:.60}.")
    offsets = [*(at for at, character in enumerate(text) if not character.isspace()), len(text)]
    return [
        word._replace(
            start=offsets[word.start],
            end=offsets[word.end - 1] + 1 if word.end > word.start else offsets[word.start],
        )
        for word in words
    ]

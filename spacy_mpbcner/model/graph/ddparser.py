"""DDParser's trees, from a worker process or from a file."""

import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from subprocess import TimeoutExpired
from typing import IO, Any

from spacy.tokens import Doc

from ...core.children import Child
from ...core.errors import MpbcnerError
from ...core.local_paths import reveal
from ...core.messages import Message
from ...corpus.formats.json_values import JsonObject, expect, field, optional, read_objects
from ...corpus.source import ReadOptions, RecordError, open_source
from .parser import Parser, Word, join_sentences, parse_by_sentence

PYTHON_VARIABLE = "MPBCNER_DDPARSER_PYTHON"
# DDParser's memory is quadratic in a sentence's length.
_MAX_SENTENCE = 200
_SENTENCES_IN_A_REQUEST = 50
_LOG_LINES = 5
_SCRIPT = Path(__file__).with_name("ddparser_worker.py")
_REQUIREMENTS = Path(__file__).with_name("ddparser-requirements.txt")


class DDParserWorker(Parser):
    """DDParser needs an older Python than spaCy's, so it runs under another interpreter."""

    def __init__(self, python: str | None, model: str | None, timeout: float) -> None:
        self._python, self._model, self._timeout = python, model, timeout
        self._running: tuple[Child, IO[bytes]] | None = None

    def parse(self, docs: Sequence[Doc]) -> list[list[Word]]:
        return parse_by_sentence(docs, _MAX_SENTENCE, self._parse)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_running": None}

    def _parse(self, sentences: list[str]) -> Iterator[list[Word]]:
        try:
            for first in range(0, len(sentences), _SENTENCES_IN_A_REQUEST):
                asked = sentences[first : first + _SENTENCES_IN_A_REQUEST]
                trees = self._ask([sentence.strip() for sentence in asked])
                if not isinstance(trees, list) or len(trees) != len(asked):
                    raise RecordError(
                        "model:ddparser_count", count=len(asked), got=f"{trees!r:.80}"
                    )
                for tree, text in zip(trees, asked, strict=True):
                    yield _place(*read_tree(tree), text)
        except RecordError as cause:
            raise MpbcnerError("model:ddparser_unusable", cause=cause) from None

    def _ask(self, sentences: list[str]) -> Any:
        if not (self._running and self._running[0].is_running):
            self._running = self._start()
        (child, log), remedy = self._running, _remedy()
        try:
            if line := child.ask(json.dumps(sentences).encode() + b"\n").result(self._timeout):
                return json.loads(line)
            if (status := child.process.wait(self._timeout)) < 0:
                failure = Message("model:ddparser_killed", signal=-status, remedy=remedy)
            else:
                failure = Message("model:ddparser_exited", status=status, remedy=remedy)
        except (TimeoutError, TimeoutExpired):
            failure = Message("model:ddparser_silent", seconds=self._timeout)
        except ValueError:
            failure = Message("model:ddparser_not_json", got=f"{line!r:.80}", remedy=remedy)
        child.stop()
        log.seek(0)
        lines = log.read().decode(errors="replace").strip().splitlines()[-_LOG_LINES:]
        raise MpbcnerError("core:lines", lines=[failure, *(f"  {one}" for one in lines)])

    def _start(self) -> tuple[Child, IO[bytes]]:
        if not (python := os.environ.get(PYTHON_VARIABLE) or reveal(self._python or "")):
            raise MpbcnerError("model:ddparser_no_python", remedy=_remedy())
        # -I keeps this environment's PYTHONPATH, and the script's own folder, out of the worker's.
        command = [python, "-I", str(_SCRIPT), *([reveal(self._model)] if self._model else [])]
        log = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the child)
        try:
            return Child(command, stderr=log), log
        except OSError as error:
            raise MpbcnerError(
                "model:ddparser_cannot_start", python=python, error=error, remedy=_remedy()
            ) from None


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
                raise MpbcnerError("model:no_parse", path=self._path, start=visible[at : at + 30])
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
        raise RecordError("model:uneven_tree")
    visible = ["".join(expect(form, str, Message("model:a_word")).split()) for form in forms]
    words, start = [], 0
    for form, head, relation, word_class in zip(visible, heads, relations, classes, strict=True):
        if not 0 <= expect(head, int, Message("model:a_head")) <= len(forms):
            raise RecordError("model:bad_head", head=head)
        governor = int(head) - 1 if head else None
        words.append(Word(start, start + len(form), str(word_class), governor, str(relation)))
        start += len(form)
    return "".join(visible), words


def _place(visible: str, words: list[Word], text: str) -> list[Word]:
    """Move words from a text without its whitespace to the text itself."""
    if visible != "".join(text.split()):
        raise RecordError("model:misspelt_tree", words=visible[:60], text=text[:60])
    offsets = [*(at for at, character in enumerate(text) if not character.isspace()), len(text)]
    return [
        word._replace(
            start=offsets[word.start],
            end=offsets[word.end - 1] + 1 if word.end > word.start else offsets[word.start],
        )
        for word in words
    ]


def _remedy() -> Message:
    return Message("model:ddparser_remedy", requirements=_REQUIREMENTS, variable=PYTHON_VARIABLE)

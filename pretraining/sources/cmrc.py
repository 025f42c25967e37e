"""The short answers of CMRC 2018 and DRCD, each with its question for a label."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from opencc import OpenCC

from spacy_mpbcner.core.entities import Entity, Record

from .cutting import cut

_LONGEST_ANSWER = 30


def read_answers(files: Sequence[Path]) -> Iterator[Record]:
    return _with_answers(read_paragraphs(files))


def read_simplified_answers(files: Sequence[Path]) -> Iterator[Record]:
    return _with_answers(read_simplified(files))


def read_paragraphs(files: Sequence[Path]) -> Iterator[Record]:
    for file in files:
        for article in json.loads(file.read_bytes())["data"]:
            for paragraph in article["paragraphs"]:
                text, entities = paragraph["context"], []
                for asked in paragraph["qas"]:
                    answer, start = (asked["answers"][0][key] for key in ("text", "answer_start"))
                    fits = 0 < len(answer) <= _LONGEST_ANSWER and text.startswith(answer, start)
                    if fits and asked["question"].strip():
                        entities.append(Entity(start, start + len(answer), asked["question"]))
                yield Record(text, entities)


def read_simplified(files: Sequence[Path]) -> Iterator[Record]:
    simplify = OpenCC("t2s").convert
    for record in read_paragraphs(files):
        if len(text := simplify(record.text)) == len(record.text):
            yield Record(text, [one._replace(label=simplify(one.label)) for one in record.entities])


def _with_answers(paragraphs: Iterator[Record]) -> Iterator[Record]:
    return (piece for paragraph in paragraphs for piece in cut(paragraph) if piece.entities)

"""The sources whose spans are marked in the text: tagged columns, and MASSIVE's brackets."""

import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from python_calamine import CalamineWorkbook

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.errors import MpbcnerWarning
from spacy_mpbcner.corpus.opening import read_corpus

from .labels import LABELS

_SLOT = re.compile(r"\[(\w+) : (.*?)\]|([^\[]+)")
# MASSIVE puts spaces around its slots and its Latin words.
_SPARE_SPACE = re.compile(r"(?<=[^\x00-\x7f]) +| +(?=[^\x00-\x7f])")


def read_columns(name: str, files: Sequence[Path]) -> Iterator[Record]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MpbcnerWarning)  # Comment lines, and known small faults.
        records = [record for file in files for record in read_corpus(file)]
    for record in records:
        entities = [one._replace(label=LABELS[name][one.label]) for one in record.entities]
        yield Record(re.sub(r"\s", " ", record.text), entities)


def read_massive(files: Sequence[Path]) -> Iterator[Record]:
    for file in files:
        _, *rows = CalamineWorkbook.from_path(file).get_sheet_by_index(0).to_python()
        for *_, marked in rows:
            text, entities = "", []
            for slot, value, plain in _SLOT.findall(str(marked)):
                start = len(text)
                text += _SPARE_SPACE.sub("", (value or plain).strip())
                if slot:
                    entities.append(Entity(start, len(text), LABELS["massive_cn"][slot]))
            yield Record(text, entities)

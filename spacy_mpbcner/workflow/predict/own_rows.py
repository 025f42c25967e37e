"""Find the user's own rows, for a result. A pipeline holds only the way to their table."""

import os
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ...core.entities import Record
from ...core.errors import MpbcnerError, MpbcnerWarning
from ...core.languages import CHINESE
from ...core.messages import Message
from ...documents.file_names import has_document_suffix
from ...pipeline.plain_pipeline import Pipeline
from ...register.own_table.result import Result, digest_of
from ...register.rows.user_table import UserTable
from ..files.inputs import refuse_inputs
from ..files.loading import row_pipes
from ..files.table_file import read_user_table

_TAUGHT = "mpbcner_table"


def remember_table(nlp: Pipeline, table: Path, taught: Iterable[Record], folder: Path) -> None:
    """`folder` is where the pipeline will be saved."""
    way = _way(table, folder) or Path(table.name)
    digests = sorted({digest_of(one.text) for one in taught})
    nlp.meta[_TAUGHT] = {"path": way.as_posix(), "documents": digests}


def _way(path: Path, start: Path) -> Path | None:
    """None if it is on another drive."""
    with suppress(ValueError):
        return Path(os.path.relpath(os.path.realpath(path), os.path.realpath(start)))
    return None


def taught_digests(nlp: Pipeline) -> frozenset[str]:
    return frozenset(nlp.meta.get(_TAUGHT, {}).get("documents", ()))


def learned_table(nlp: Pipeline) -> UserTable:
    if not (pipes := row_pipes(nlp)):
        raise MpbcnerError("sheet:no_table_learned")
    return pipes[-1].table


def match_columns(learned: UserTable, given: UserTable) -> dict[str, str]:
    """The given name of each learned column that has one. A unit in brackets may differ."""
    same = {one.name for one in learned.columns} & {one.name for one in given.columns}
    rest = {one.words: one.name for one in given.columns if one.name not in same}
    names = {
        one.name: one.name if one.name in same else rest.pop(one.words, "")
        for one in learned.columns
    }
    if not any(names.values()):
        raise MpbcnerError("sheet:other_columns", columns=[*names])
    return {ours: theirs for ours, theirs in names.items() if theirs}


def result_of(
    nlp: Pipeline, file: Path | None, documents: Path, output: Path, language: str | None = None
) -> Result | None:
    """None for a pipeline that fills in no table. The language is by default the headings'."""
    if file is None and not row_pipes(nlp):
        return None
    learned, taught, missing = learned_table(nlp), None, None
    table = read_user_table(file) if file else learned
    if file is None and (taught := taught_digests(nlp)) and nlp.path:
        file = Path(os.path.realpath(nlp.path / nlp.meta[_TAUGHT]["path"]))
        refuse_inputs(output, [file] if file.is_file() else [])
        try:
            with warnings.catch_warnings(action="ignore", category=MpbcnerWarning):
                match_columns(learned, found := read_user_table(file))  # Training has warned.
            table = found
        except MpbcnerError as error:
            missing = Message("sheet:table_not_found", cause=error)
    names = match_columns(learned, table)
    lacking = [one for one in learned.columns if one.name not in names]
    names |= {one.name: one.name for one in lacking}
    language = language or ("en" if all(map(str.isascii, names.values())) else CHINESE)
    names = {ours: names[ours] for ours in row_pipes(nlp)[-1].labels}
    table = table._replace(columns=[*table.columns, *lacking])
    home = documents if documents.is_dir() else documents.parent

    def link_to(name: str) -> Path | None:
        is_there = has_document_suffix(name) and os.path.isfile(home / name)
        return _way(home / name, output.parent) if is_there else None

    return Result(table, names, language, file, taught, missing, link_to)

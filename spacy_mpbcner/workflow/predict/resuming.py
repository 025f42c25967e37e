"""Predict into a file, so that a run that is killed loses nothing."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.entities import Record
from ...core.errors import MpbcnerError, warn
from ...core.scratch import making, scratch_in
from ...corpus.formats import native
from ...corpus.sink import Sink, WriteOptions
from ...register.own_table.result import Result
from ..files.outputs import claim_file, place_file, writing
from ..files.writers import choose_writer, save_records
from .journal import Journal

if TYPE_CHECKING:
    from ...pipeline.plain_pipeline import Pipeline


def predict_to_file(
    load: Callable[[], "Pipeline"],
    records: Iterable[Record],
    path: Path,
    options: WriteOptions,
    *,
    overwrite: bool,
    resume: bool,
    processes: int = 1,
    progress: Callable[[Iterable[Record]], Iterable[Record]] = iter,
    open_result: Callable[[], Result | None] = lambda: None,
) -> int:
    """Return the number of records. `load` is slow, so it waits until the output is allowed."""
    writer, sink = choose_writer(path, options.format), Sink(str(path), options)
    with writing(path), ExitStack() as stack:
        target, journal = claim_file(path, overwrite=overwrite), Journal(path)
        stack.enter_context(making(target.parent))
        stack.enter_context(journal.locked())
        if journal.has_records and not resume:
            if not overwrite:
                raise MpbcnerError("predict:stopped_run", path=journal.path)
            # That run's work goes only for an input that reads to its end. A pipe reads once.
            copy = Journal(stack.enter_context(scratch_in(target.parent)) / "input")
            copy.append(records, Sink(str(path), options))
            records = copy.read()
        nlp, result, rest = load(), open_result(), iter(progress(records))
        from .prediction import predict_records

        if resume and journal.has_records:
            sink.count = journal.skip_done(rest, fingerprint(nlp))
        else:
            journal.start(fingerprint(nlp))
        if target.exists():
            shutil.copymode(target, journal.path)
        try:
            journal.append(predict_records(nlp, rest, processes), sink)
            if writer is native.write:
                place_file(journal.path, path, overwrite=overwrite)
            else:
                options = replace(options, lang=str(nlp.lang), has_values=True)
                save_records(journal.read(), path, options, overwrite=overwrite, result=result)
                journal.path.unlink()
        except BaseException:
            if journal.has_records:
                warn("predict:records_so_far", path=journal.path)
            raise
    return sink.count


def fingerprint(nlp: "Pipeline") -> str:
    """The config, the threshold, the rules, the rows, and the manifests with our checksums."""
    from ...pipeline.storage import MANIFEST
    from ..files.loading import row_pipes, rule_pipes, span_pipes

    digest = hashlib.sha256(nlp.config.to_str().encode())
    for pipe in span_pipes(nlp):
        digest.update(repr(pipe.threshold).encode())
        digest.update(Path(nlp.path or "", pipe.name, MANIFEST).read_bytes())
    for rules in rule_pipes(nlp):
        digest.update(rules.to_bytes())
    for rows in row_pipes(nlp):
        digest.update(rows.to_bytes())
    return digest.hexdigest()

"""Score the rows that a pipeline fills in, against a table of right ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from spacy.language import Language

from ...core.entities import Record
from ...core.errors import MpbcnerError, warn
from ...core.messages import say
from ...register.own_table.result import digest_of
from ...register.rows.filled import FilledRows
from ...register.rows.learning import learn_rows
from ...register.rows.scoring import RowScores
from ...register.rows.user_table import UserTable, is_answered
from ..files.loading import row_pipes
from ..predict.own_rows import learned_table, match_columns, taught_digests
from ..predict.prediction import predict_records
from ..train.from_table import Answered, propose

Progress = Callable[[Iterable[Record]], Iterable[Record]]


def score_rows(
    nlp: Language,
    table: UserTable,
    answered: Sequence[Answered],
    progress: Progress = iter,
) -> RowScores:
    """In the columns that both have, but for those that the pipeline leaves empty."""
    names = match_columns(learned_table(nlp), table)
    names = {ours: theirs for ours, theirs in names.items() if ours in row_pipes(nlp)[-1].labels}
    _tell_unscored(table, names.values())
    taught = taught_digests(nlp)
    if seen := sum(digest_of(record.text) in taught for record, _ in answered):
        warn("sheet:taught_documents", count=seen, total=len(answered))
    _add(scores := RowScores(), nlp, names, answered, progress)
    return scores


def _add(
    scores: RowScores,
    nlp: Language,
    names: Mapping[str, str],
    answered: Sequence[Answered],
    progress: Progress = iter,
) -> None:
    answered = [(record, rows) for record, rows in answered if is_answered(rows, names.values())]
    found = predict_records(nlp, progress(one for one, _ in answered))
    for record, (_, answers) in zip(found, answered, strict=True):
        rows = FilledRows.from_json(record.extra, record.text).rows
        scores.add(
            [{names[ours]: cell for ours, cell in row.items() if ours in names} for row in rows],
            [{name: row[name] for name in names.values() if name in row} for row in answers],
            record.text,
        )


def cross_validate_rows(
    nlp: Language,
    table: UserTable,
    answered: Sequence[Answered],
    folds: int,
    tell: Callable[[str], None],
) -> RowScores:
    """Each document is filled in by what the other folds teach. The model is not trained."""
    names, pipe = match_columns(learned_table(nlp), table), row_pipes(nlp)[-1]
    if not 2 <= folds <= len(answered):
        raise MpbcnerError("sheet:folds", count=len(answered))
    # The model's spans have the learned columns as their labels.
    columns = [
        one._replace(name=ours)
        for ours in names
        for one in table.columns
        if one.name == names[ours]
    ]
    renamed = [
        (record, [{ours: row[one] for ours, one in names.items() if one in row} for row in rows])
        for record, rows in answered
    ]
    with nlp.select_pipes(disable=pipe.name):
        taught = [*propose(nlp, renamed, progress=True)]
    scores, learned, scored = RowScores(), pipe.filler, set[str]()
    try:
        for fold in range(folds):
            tell(say("workflow:fold", number=fold + 1, folds=folds))
            seen = [one for number, one in enumerate(taught) if number % folds != fold]
            pipe.use(learn_rows(UserTable(columns), seen)[0])
            scored |= {names[one] for one in pipe.labels}
            _add(scores, nlp, {one: names[one] for one in pipe.labels}, answered[fold::folds])
    finally:
        pipe.use(learned)
    _tell_unscored(table, scored)
    return scores


def row_report(scores: RowScores, table: UserTable) -> dict[str, Any]:
    """The figures of all cells, of each column's, and of whole rows."""

    def of_cells(column: str | None) -> dict[str, Any]:
        return scores.cells(column).to_dict() | {
            "flagged": scores.flagged_share(column),
            "unflagged_precision": scores.unflagged_precision(column),
        }

    names = [one.name for one in table.columns if one.name in scores.wanted + scores.found]
    rows = scores.whole_rows().to_dict()
    return of_cells(None) | {"rows": rows, "columns": {one: of_cells(one) for one in names}}


def _tell_unscored(table: UserTable, scored: Iterable[str]) -> None:
    names = {*scored}
    if others := [one.name for one in table.columns if one.name not in names]:
        warn("sheet:columns_not_scored", columns=others)

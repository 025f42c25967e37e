"""Add a column of entities to a Spark DataFrame."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.entities import Record
from ...core.errors import MpbcnerError
from ...corpus.formats import native

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

    from ...pipeline.plain_pipeline import Pipeline

_ENTITIES = "array<struct<start: int, end: int, label: string, text: string, score: double>>"
# One query can run several pipelines in a worker, by turns.
_PIPELINES_IN_A_WORKER = 4


def with_entities(
    frame: "DataFrame",
    pipeline: str | Path,
    *,
    text_column: str = "text",
    output_column: str = "entities",
    threshold: float | None = None,
) -> "DataFrame":
    """Return `frame` with each text's entities: `start`, `end`, `label`, `text` and `score`.

    pipeline: A folder that every worker can read, or a pipeline package that each has installed.
    threshold: The lowest score to keep. The default is the pipeline's.

    A null text gives null, and an empty one an empty array.
    """
    from pyspark.sql.functions import pandas_udf

    kinds = dict(frame.dtypes)
    if not kinds.get(text_column, "").startswith(("string", "varchar", "char")):
        columns = [f"{name} ({kind})" for name, kind in kinds.items()]
        raise MpbcnerError("predict:no_text_column", name=text_column, columns=columns)
    if output_column.casefold() in map(str.casefold, kinds):
        raise MpbcnerError("predict:column_exists", name=output_column)
    if threshold is not None and not 0 <= threshold <= 1:
        raise MpbcnerError("predict:bad_threshold", threshold=threshold)
    name = str(pipeline)
    find = pandas_udf(lambda texts: _find(texts, name, threshold), _ENTITIES)
    quoted = text_column.replace("`", "``")
    # Or Spark would run the model a second time for each filter on its result.
    return frame.withColumn(output_column, find.asNondeterministic()(frame[f"`{quoted}`"]))


def _find(texts: Any, pipeline: str, threshold: float | None) -> Any:
    """From one Arrow batch's texts to their entities, both as a pandas Series."""
    import pandas

    from ..files.loading import find_component
    from .prediction import predict_records

    meta = Path(pipeline, "meta.json")
    nlp, usual = _load(pipeline, meta.stat().st_mtime_ns if meta.exists() else None)
    find_component(nlp).threshold = usual if threshold is None else threshold
    found = (replace(one, details={}) for one in predict_records(nlp, map(Record, texts.dropna())))
    spans = [None if is_null else native.to_json(next(found))["spans"] for is_null in texts.isna()]
    return pandas.Series(spans, dtype=object)


@lru_cache(maxsize=_PIPELINES_IN_A_WORKER)
def _load(pipeline: str, saved_at: int | None) -> tuple["Pipeline", float]:
    """Workers outlive a query, so `saved_at` tells a pipeline that has been trained again."""
    from ..files.loading import find_component, load_to_predict

    nlp = load_to_predict(pipeline)
    return nlp, find_component(nlp).threshold

"""Let a model pick the texts that are most worth labelling."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from ...core.entities import Record
from ...corpus.picking.pool import Labelled
from ...corpus.picking.ranking import LOWEST_CANDIDATE, rank_texts

if TYPE_CHECKING:
    from ...pipeline.plain_pipeline import Pipeline


def pick_doubtful(
    nlp: "Pipeline", pool: Iterable[Record], count: int, labelled: Labelled
) -> list[Record]:
    """The texts that teach most about rare and weak labels for their length, with predictions.

    The model reads the whole pool, so bound it with `draw_pool`. The entities of `labelled` tell
    which labels are rare, and which names are known.
    """
    from ..files.loading import find_component
    from ..predict.prediction import lowered_threshold, predict_records

    with lowered_threshold(nlp, LOWEST_CANDIDATE) as threshold:
        read = list(predict_records(nlp, pool))
    done = [Record(one) if isinstance(one, str) else one for one in labelled]
    chosen = list(islice(rank_texts(read, find_component(nlp).labels, done), count))
    for record in chosen:
        record.entities = [one for one in record.entities if (one.score or 0) >= threshold]
    return chosen

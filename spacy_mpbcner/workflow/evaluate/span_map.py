"""Lay a verifier's span vectors and prototypes out on a plane, and score their clusters."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import davies_bouldin_score, silhouette_score
from spacy.language import Language
from umap import UMAP

from ...core.entities import Record
from ...core.errors import MpbcnerError, warn
from ...model.engine.shown_text import ShownText
from ...pipeline.verifier.marking import mark
from ...pipeline.verifier.negatives import draw_negatives, make_lesson
from ...view.evaluation.span_plot import SpanMap
from ..files.loading import find_verifier

#: A larger file gives a seeded draw of this many entities.
MAX_ENTITIES = 1000
_FEWEST_ENTITIES = 5
_NEIGHBOURS, _MIN_DISTANCE = 30, 0.1
_NEGATIVES_FOR_EACH = 0.5


def map_spans(nlp: Language, gold: Sequence[Record]) -> SpanMap:
    """The spans are the entities, and some wrong spans. The scores are of the whole vectors."""
    holder = find_verifier(nlp).holder
    labels, chance = holder.blueprint.labels, random.Random(0)
    unknown = Counter(e.label for one in gold for e in one.entities if e.label not in labels)
    for label, count in sorted(unknown.items()):
        warn("workflow:unknown_label_unmapped", label=label, count=count)
    lessons = []
    entities: list[tuple[ShownText, int, int, int]] = []
    for record in chance.sample(list(gold), len(gold)):
        if len(entities) < MAX_ENTITIES:
            known = [entity for entity in record.entities if entity.label in labels]
            doc = nlp.make_doc(record.text)
            lessons.append(make_lesson(holder.blueprint, doc, replace(record, entities=known)))
            entities += [(lessons[-1].reading, *entity) for entity in lessons[-1].gold]
    spans = chance.sample(entities, min(len(entities), MAX_ENTITIES))
    if len(spans) < _FEWEST_ENTITIES:
        raise MpbcnerError("workflow:too_few_for_a_map", least=_FEWEST_ENTITIES, count=len(spans))
    negatives = draw_negatives(lessons, int(len(spans) * _NEGATIVES_FOR_EACH), chance)
    spans += [(lessons[index].reading, *ends, len(labels)) for index, ends in negatives]
    classes = np.array([span[-1] for span in spans])
    if not 1 < len(set(classes)) < len(classes):
        raise MpbcnerError("workflow:one_kind_on_a_map")
    marked = [mark(*span[:3], context=holder.settings.context) for span in spans]
    vectors = holder.vectors(marked)
    points = np.concatenate([vectors, holder.prototypes])
    neighbours = min(_NEIGHBOURS, len(points) - 1)
    reducer = UMAP(neighbours, metric="cosine", min_dist=_MIN_DISTANCE, random_state=0, n_jobs=1)
    plane = reducer.fit_transform(points)
    return SpanMap(
        labels,
        plane[: len(spans)],
        classes,
        plane[len(spans) :],
        float(silhouette_score(vectors, classes, metric="cosine")),
        float(davies_bouldin_score(vectors, classes)),
    )

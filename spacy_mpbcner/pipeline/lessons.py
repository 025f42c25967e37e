"""Put a training doc on the verifier's positions."""

from bisect import bisect_left
from collections.abc import Iterable

from spacy.tokens import Doc

from ..core.entities import Entity, Record
from ..core.labels import label_index
from ..core.languages import reads_by_character
from ..core.partial import complete_labels, is_complete
from ..core.positions import word_edges
from ..graph.words import Words
from ..network.verifier.negatives import Lesson
from ..network.verifier.settings import VerifierBlueprint


def make_lesson(
    blueprint: VerifierBlueprint, doc: Doc, gold: Record, proposed: Iterable[Entity] = ()
) -> Lesson:
    """`proposed` are another component's spans. Those that are not gold become negatives."""
    text, whole_words = doc.text, not reads_by_character(doc.lang_)
    positions, ids = blueprint.vocabulary.read(text)
    if whole_words:
        edges = word_edges(text, positions)
        firsts = [index for index, (opens, _) in enumerate(edges) if opens]
        lasts = [index for index, (_, closes) in enumerate(edges) if closes]
    else:
        [words] = Words().parse([doc])
        borders = {0, len(ids), *(bisect_left(positions.starts, word.start) for word in words)}
        firsts = sorted(borders - {len(ids)})
        lasts = [border - 1 for border in sorted(borders - {0})]
    placed = {
        (own[0], own[-1], label_index(blueprint.labels, entity.label))
        for entity in gold.entities
        if (own := positions.of(entity))
    }
    others = [(own[0], own[-1]) for entity in proposed if (own := positions.of(entity))]
    complete = all(is_complete(label, complete_labels(gold.extra)) for label in blueprint.labels)
    return Lesson(ids, sorted(placed), firsts, lasts, whole_words, others, complete)

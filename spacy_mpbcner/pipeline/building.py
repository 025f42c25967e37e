"""Make the pointer's network for a sample: on another layer, from cold, or from the start."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..core.entities import Record
from ..core.languages import reads_by_character
from ..core.mending import find_habits
from ..core.passages import full_stops
from ..model.engine.blueprint import PointerBlueprint, choose_offset, offsets_by_label
from ..model.graph.characters import GraphLabels
from ..model.graph.embedded import Words
from ..model.graph.parser import Word
from .steps.pointer_step import PointerHolder


def build_network(
    holder: PointerHolder,
    label_words: Mapping[str, str],
    sample: Sequence[Record],
    parses: Sequence[Sequence[Word]],
    *,
    lang: str,
    upstream_width: int,
) -> None:
    """`upstream_width` is 0 unless the model listens to another layer."""
    from ..model.network.encoder.pretrained import Pretrained
    from ..model.network.pointer.start import open_start

    settings = holder.settings
    offset = choose_offset(sample, at_ten=settings.calibration, slope=settings.calibration_slope)
    blueprint = PointerBlueprint(
        settings=settings,
        labels=list(label_words),
        encoder_width=upstream_width,
        graph_labels=GraphLabels.collect(parses) if holder.parser else None,
        whole_words=not reads_by_character(lang),
        cuts_at_stops=all(full_stops(r.text) == full_stops(r.text, r.entities) for r in sample),
        habits=find_habits(sample),
    )
    if upstream_width:
        holder.build(blueprint).calibration.fill_(offset)
        return
    pretrained, has_words = Pretrained(settings, lang), isinstance(holder.parser, Words)
    start = open_start(settings, pretrained, has_words=has_words, has_sample=bool(sample))
    if start:  # It has less to learn, in fewer steps, so it is held back less.
        settings = replace(settings, encoder_dropout=settings.encoder_dropout / 2)
    network = holder.build(
        replace(
            blueprint,
            settings=settings,
            encoder_width=pretrained.shape.width,
            shape=pretrained.shape,
            vocabulary=pretrained.vocabulary,
            reads_leads=bool(start and start.reads_leads),
            word_ids=list(map(pretrained.word_ids, label_words.values())),
            graph_labels=start.graph_labels if start else blueprint.graph_labels,
        )
    )
    network.encoder.start_from(pretrained.weights())
    network.calibration.fill_(start.offset if start else offset)
    if start:
        start.apply(network)
    if start and sample:
        at_ten = settings.calibration + settings.start_calibration
        slope = settings.calibration_slope
        offsets = offsets_by_label(sample, label_words, at_ten=at_ten, slope=slope)
        network.calibration[:, 0] = network.calibration.new_tensor(offsets)

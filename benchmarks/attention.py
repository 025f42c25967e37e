"""Draw where a verifier's [S] and [E] look in a sentence, in one layer and head."""

import argparse
from pathlib import Path

import torch
from torch import Tensor

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.pipeline.verifier.holder import VerifierHolder
from spacy_mpbcner.pipeline.verifier.marking import Marked, mark, read
from spacy_mpbcner.pipeline.verifier.settings import LONGEST_SPAN
from spacy_mpbcner.view.evaluation.plotting import new_figure
from spacy_mpbcner.workflow.files.loading import find_verifier, load_pipeline


@torch.no_grad()
def cue_attention(holder: VerifierHolder, span: Marked, *, layer: int, head: int) -> Tensor:
    """(2, rows): what [S] and [E] give to each row. `layer` and `head` count from 0."""
    chosen, inputs = holder.network.bert.layers[layer], []
    with chosen.register_forward_pre_hook(lambda _, given: inputs.append(given[0])):
        holder.vectors([span])
    queries, keys = (
        project(inputs[0][: span.length]).unflatten(1, (chosen.heads, -1))[:, head]
        for project in (chosen.query, chosen.key)
    )
    return (queries[list(span.cue_rows)] @ keys.T / keys.shape[1] ** 0.5).softmax(1)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("pipeline", help="a verified pipeline's folder")
    add("text")
    add("span", help="the part of the text to mark, at its first place")
    add("-o", "--output", type=Path, required=True, help="a .png, .svg or .pdf file")
    add("--layer", type=int, help="from 1 (default: the last)")
    add("--head", type=int, default=1, help="from 1")
    add("--context", type=int, help="the positions on each side (default: the verifier's)")
    arguments = parser.parse_args(argv)
    holder = find_verifier(load_pipeline(arguments.pipeline)).holder
    text, shape = arguments.text, holder.blueprint.shape
    layer = shape.layers if arguments.layer is None else arguments.layer
    if not (1 <= layer <= shape.layers and 1 <= arguments.head <= shape.heads):
        parser.error(f"the verifier has layers 1 to {shape.layers}, and heads 1 to {shape.heads}")
    reading = positions, _, _ = read(holder.blueprint, Record(text))
    start = text.find(arguments.span)
    own = positions.of(Entity(start, start + len(arguments.span), ""))
    if start < 0 or not 0 < len(own) <= LONGEST_SPAN:
        parser.error(f"the span must be a part of the text, of 1 to {LONGEST_SPAN} positions")
    context = holder.settings.context if arguments.context is None else arguments.context
    marked = mark(reading, own[0], own[-1], context=context)
    if marked.length > shape.max_positions:
        parser.error("the encoder cannot read so much context")
    pieces = [text[slice(*ends)] or "、" for ends in zip(*positions, strict=True)]
    names = ["[CLS]", *pieces[own[0] - marked.first :][: len(marked.ids)], "[SEP]"]
    for row, cue in zip(marked.cue_rows, ("[S]", "[E]"), strict=True):
        names.insert(row, cue)
    weights = cue_attention(holder, marked, layer=layer - 1, head=arguments.head - 1)
    size = 1.5 + 0.42 * len(names), 1.9
    with new_figure(arguments.output, arguments.output.suffix[1:], figsize=size) as figure:
        axes = figure.add_subplot()
        figure.colorbar(
            axes.imshow(weights.tolist(), cmap="Blues", vmin=0, aspect="auto"), pad=0.01
        )
        axes.set_xticks(range(len(names)), names)
        for label in axes.get_xticklabels():
            label.set_rotation(60 if len(label.get_text()) > len("[S]") else 0)
        axes.set_yticks([0, 1], ["[S]", "[E]"])
        axes.set_title(f"Attention in layer {layer}, head {arguments.head}", fontsize=10)


if __name__ == "__main__":
    main()

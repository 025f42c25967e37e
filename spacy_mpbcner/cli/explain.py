"""`mpbcner explain`."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from ..core.messages import Message, say
from . import options

SUMMARY = Message("help:explain")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_pipeline(parser)
    add = parser.add_argument
    add("text", metavar="TEXT", help=say("help:explain_text"))
    add("--span", metavar="PHRASE", help=say("help:span"))
    add(
        "--nearest",
        type=options.positive_integer,
        default=3,
        metavar="N",
        help=say("help:nearest"),
    )
    add("--json", action="store_true", help=say("help:explain_json"))


def run(arguments: Namespace) -> None:
    from ..workflow.evaluate.explaining import explain_text

    nlp = options.open_pipeline(arguments)
    spans = explain_text(nlp, arguments.text, phrase=arguments.span, nearest=arguments.nearest)
    if arguments.json:
        print(json.dumps(spans, ensure_ascii=False))
    else:
        print("\n\n".join(map(_describe, spans)) or say("cli:no_entity_found"))


def _describe(span: dict[str, Any]) -> str:
    marked = [
        Message("cli:label_score", label=label, score=score)
        for label, score in span["marked"].items()
    ]
    similarities = [*span["similarities"].items(), (say("cli:no_entity"), span["no_entity"])]
    ranked = sorted(similarities, key=lambda pair: -pair[1])
    lines = [
        say(
            "cli:span",
            text=span["text"],
            start=span["start"],
            end=span["end"],
            marks=marked or Message("cli:not_marked"),
        ),
        say("cli:prototypes") + ", ".join(f"{label} {cosine:.2f}" for label, cosine in ranked),
    ]
    for one in span["nearest"]:
        mention = " ".join(f"{one['before']}[{one['text']}]{one['after']}".split())
        lines.append(f"  {one['similarity']:.2f} {one['label']}: {mention}")
    return "\n".join(lines)

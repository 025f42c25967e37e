"""Fill the templates, which escape all that they are given."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from ..core.entities import Record
from ..core.messages import say
from ..core.passages import split_passages
from ..core.scoring import percent
from .lanes import lay_out

if TYPE_CHECKING:
    from jinja2 import Environment

# Lines are spaced for a passage's deepest nesting, so a long text goes in parts.
_PASSAGE_LENGTH = 400
_COLOURS = (
    *("#0b5cad", "#c2410c", "#15803d", "#9333ea", "#0e7490"),
    *("#be185d", "#854d0e", "#4d7c0f", "#4338ca", "#57534e"),
)


def passages(record: Record) -> Iterator[Record]:
    return split_passages(record, _PASSAGE_LENGTH)


def render(template: str, labels: Iterable[str] = (), **values: Any) -> Iterator[str]:
    """Labels take colours in turn: first those given, and then as they come."""
    colours: dict[str, str] = {}

    def colour_of(label: str) -> str:
        return colours.setdefault(label, _COLOURS[len(colours) % len(_COLOURS)])

    for label in labels:
        colour_of(label)
    return _environment().get_template(template).generate(colour_of=colour_of, **values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("spacy_mpbcner.view"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"lay_out": lay_out, "passages": passages, "say": say}
    environment.filters["percent"] = percent
    return environment

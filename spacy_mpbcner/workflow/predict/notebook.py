"""Show entities in a notebook."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc

from ...core.entities import DEFAULT_SPANS_KEY
from ...corpus.opening import read_examples
from ...corpus.source import ReadOptions
from ...view.pages import render


class Html(str):
    def _repr_html_(self) -> str:
        return str(self)


def show(docs: Doc | dict[str, Any] | Iterable[Any], *, spans_key: str = DEFAULT_SPANS_KEY) -> Html:
    """A Doc or a record, or several, as a string of HTML that a notebook draws."""
    items = [docs] if isinstance(docs, Doc | dict) else docs
    records = list(read_examples(items, ReadOptions(spans_key=spans_key), "docs"))
    labels = sorted({entity.label for record in records for entity in record.entities})
    return Html("".join(render("notebook.html", labels, records=records)))

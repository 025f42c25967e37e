"""The `mpbcner_rows` component."""

import json
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from ..corpus.docs import rewrite_group
from ..register.rows.filled import ROWS
from ..register.rows.filler import RowFiller
from .doc_findings import findings_of
from .steps.row_step import RowStep

FACTORY = RowStep.factory


def row_keys(doc: Doc) -> dict[str, Any]:
    """The keys that the doc's record gains. There are none if no `mpbcner_rows` has read it."""
    return json.loads(doc.spans[FACTORY].attrs["json"]) if FACTORY in doc.spans else {}


Doc.set_extension(FACTORY, getter=lambda doc: row_keys(doc).get(ROWS), force=True)


class MpbcnerRows(RowStep):
    """Fills in the rows of a user's table."""

    def __init__(self, nlp: Language, name: str, spans_key: str) -> None:
        super().__init__(name, nlp, spans_key=spans_key)
        self.vocab = nlp.vocab

    def use(self, filler: RowFiller) -> None:
        super().use(filler)
        # nlp.pipe's child processes send back only the hashes of spans' labels.
        for label in self.labels:
            self.vocab.strings.add(label)

    def __call__(self, doc: Doc) -> Doc:
        self.apply([findings := findings_of(doc, self.spans_key)])
        rewrite_group(doc, self.spans_key, findings.record.entities)
        # As a string, since spaCy cannot store a figure that is past 64 bits.
        stored = json.dumps(findings.record.extra, ensure_ascii=False)
        doc.spans[FACTORY] = SpanGroup(doc, name=FACTORY, attrs={"json": stored})
        return doc


Language.factory(FACTORY, assigns=["doc.spans"], default_config=RowStep.defaults, func=MpbcnerRows)

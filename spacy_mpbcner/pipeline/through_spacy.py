"""Run any spaCy pipeline that has our components."""

from collections.abc import Iterator, Sequence

from spacy.language import Language

from ..core.entities import Record
from ..corpus.doc_blocks import make_doc
from . import rules_component  # noqa: F401 (it gives spans their attributes)
from .doc_findings import findings_of
from .rows_component import row_keys
from .steps.step import Findings


def run_through_spacy(
    nlp: Language, records: Sequence[Record], spans_key: str
) -> Iterator[Findings]:
    for doc in nlp.pipe([make_doc(nlp, record) for record in records], batch_size=len(records)):
        found, _ = findings = findings_of(doc, spans_key)
        found.extra = row_keys(doc)
        for entity, span in zip(found.entities, doc.spans[spans_key], strict=True):
            found.details[entity.key] = {
                "source": span._.mpbcner_source,
                "name": span._.mpbcner_name,
            }
        yield findings

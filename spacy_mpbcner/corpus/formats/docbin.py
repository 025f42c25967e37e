"""spaCy's DocBin. spaCy is imported late, since the other formats do without it."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ...core.entities import DEFAULT_SPANS_KEY, Record
from ...core.errors import MpbcnerError
from ...core.messages import Message
from ...core.partial import PARTIAL, complete_labels, partial_keys
from ..sink import Sink
from ..source import FileSource, RecordError, Source

if TYPE_CHECKING:
    from spacy.tokens import Doc

ZLIB_HEADER = b"x\x9c"
_EXTRA_KEY = "mpbcner.extra"


def parse_doc(doc: "Doc", source: Source) -> Record:
    from ..doc_blocks import given_blocks
    from ..docs import LAYOUT, gold_complete, gold_entities

    extra, key = json.loads(doc.user_data.get(_EXTRA_KEY, "{}")), source.options.spans_key
    blocks = given_blocks(doc)
    if not source.options.uses_spans:
        return Record(doc.text, [], extra, blocks=blocks)
    try:
        entities = gold_entities(doc, key)
        marks = partial_keys(gold_complete(doc, key))
    except MpbcnerError as error:
        raise RecordError(error.message) from None
    chosen = key if key in doc.spans else DEFAULT_SPANS_KEY
    groups = [
        doc.ents,
        *(group for name, group in doc.spans.items() if name not in (chosen, LAYOUT)),
    ]
    others = {(span.start_char, span.end_char, span.label_) for group in groups for span in group}
    skipped = others - {entity.key for entity in entities}
    source.note("formats:other_groups_skipped", len(skipped))
    return Record(doc.text, entities, marks | extra, blocks=blocks)


def read(source: FileSource) -> Iterator[Record]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        doc_bin = DocBin(store_user_data=True).from_bytes(source.stream.read())
    except (ValueError, KeyError, TypeError):
        raise RecordError("formats:broken_docbin") from None
    for number, doc in enumerate(doc_bin.get_docs(Vocab()), 1):
        source.place = Message("formats:doc", number=number)
        yield parse_doc(doc, source)


def write(records: Iterable[Record], sink: Sink) -> Iterator[bytes]:
    import spacy
    from spacy.tokens import DocBin

    from ..doc_blocks import set_blocks
    from ..docs import gold_doc

    try:
        nlp = spacy.blank(sink.options.lang)
    except ImportError as error:
        raise MpbcnerError("formats:cannot_tokenize", lang=sink.options.lang, error=error) from None
    doc_bin = DocBin(store_user_data=True)
    for record in records:
        complete = complete_labels(record.extra) if record.extra.get(PARTIAL) is True else None
        doc = gold_doc(nlp.make_doc(record.text), record.entities, complete=complete)
        set_blocks(doc, record.blocks)
        if record.extra:
            doc.user_data[_EXTRA_KEY] = json.dumps(record.extra)
        doc_bin.add(doc)
    yield doc_bin.to_bytes()

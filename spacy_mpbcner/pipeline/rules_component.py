"""The `mpbcner_rules` component, and what a span says of itself."""

import json
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..core.entities import DEFAULT_SPANS_KEY, Entity
from ..corpus.doc_blocks import given_blocks
from ..corpus.docs import CERTAIN, add_ents, read_group, rewrite_group
from ..model.engine.settings import FROM_0_TO_1, require
from ..register.marking.rule_set import RuleSet
from ..register.marking.steps import find_mentions
from ..register.mentions import MODEL
from ..register.values.figures import Figures
from ..register.values.value import Value
from . import storage

FACTORY = "mpbcner_rules"
_FILE = "rules.json"
_FIGURES: WeakKeyDictionary[Doc, Figures] = WeakKeyDictionary()


def figures_of(doc: Doc) -> Figures:
    """Kept while the Doc lives, so that the component and each span's value share one reading."""
    if doc not in _FIGURES:
        _FIGURES[doc] = Figures(doc.text, given_blocks(doc))
    return _FIGURES[doc]


def _value_of(span: Span) -> Value | None:
    entity = Entity(span.start_char, span.end_char, span.label_)
    reading = figures_of(span.doc).read([entity]).get(entity)
    return reading.value if reading else None


# Every program that has this package installed gets these, so they keep to names of our own.
Span.set_extension("mpbcner_source", default=MODEL, force=True)
Span.set_extension("mpbcner_name", default=None, force=True)
Span.set_extension("mpbcner_value", getter=_value_of, force=True)


class MpbcnerRules(storage.Stored):
    """Applies rules to a span group, ties short names to full ones, and marks tables' figures."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        spans_key: str,
        repeats: bool,
        confidence: float,
        nested: bool,
        set_ents: bool,
        cell_labels: list[str],
    ) -> None:
        self.vocab, self.name, self.spans_key = nlp.vocab, name, spans_key
        self.repeats, self.confidence = repeats, confidence
        self.nested, self.set_ents = nested, set_ents
        self.cell_labels = cell_labels
        require(self, "confidence", FROM_0_TO_1)
        self.rules = RuleSet()

    @property
    def labels(self) -> tuple[str, ...]:
        return self.rules.labels

    def use(self, rules: RuleSet) -> None:
        self.rules = rules
        # nlp.pipe's child processes send back only the hashes of spans' labels.
        for label in (*self.labels, *self.cell_labels):
            self.vocab.strings.add(label)

    def __call__(self, doc: Doc) -> Doc:
        figures, group = figures_of(doc), doc.spans.setdefault(self.spans_key)
        earlier = {(span.start, span.end, span.label) for span in group}
        mentions = find_mentions(
            figures,
            read_group(group),
            rules=self.rules,
            confidence=self.confidence if self.repeats else None,
            nested=self.nested,
            cell_labels=self.cell_labels,
        )
        entities = [one.entity for one in mentions]
        entities = [one._replace(score=CERTAIN) if one.score is None else one for one in entities]
        rewrite_group(doc, self.spans_key, entities)
        for span, mention in zip(doc.spans[self.spans_key], mentions, strict=True):
            if mention.source != MODEL:
                span._.mpbcner_source = mention.source
            if mention.name != mention.text_in(figures.text):
                span._.mpbcner_name = mention.name
        if self.set_ents:
            doc.set_ents([s for s in doc.ents if (s.start, s.end, s.label) not in earlier])
            add_ents(doc, entities)
        return doc

    def _to_files(self) -> storage.Files:
        return {_FILE: json.dumps(self.rules.to_json()).encode()}

    def _from_files(self, files: storage.Files) -> None:
        self.use(RuleSet.from_json(json.loads(files[_FILE])))


Language.factory(
    FACTORY,
    assigns=["doc.spans"],
    default_config={
        "spans_key": DEFAULT_SPANS_KEY,
        "repeats": False,
        "confidence": 0.7,
        "nested": True,
        "set_ents": False,
        "cell_labels": [],
    },
    func=MpbcnerRules,
)

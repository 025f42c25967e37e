"""The `mpbcner_rules` component, and what a span says of itself."""

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..core.entities import Entity
from ..corpus.docs import add_ents, rewrite_group
from ..register.marking.rule_set import RuleSet
from ..register.mentions import MODEL
from ..register.values.value import Value
from .doc_findings import figures_of, findings_of
from .steps.rule_step import RuleStep


def _value_of(span: Span) -> Value | None:
    entity = Entity(span.start_char, span.end_char, span.label_)
    reading = figures_of(span.doc).read([entity]).get(entity)
    return reading.value if reading else None


# Every program that has this package installed gets these, so they keep to names of our own.
Span.set_extension("mpbcner_source", default=MODEL, force=True)
Span.set_extension("mpbcner_name", default=None, force=True)
Span.set_extension("mpbcner_value", getter=_value_of, force=True)


class MpbcnerRules(RuleStep):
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
        settings = {"repeats": repeats, "confidence": confidence, "cell_labels": cell_labels}
        super().__init__(name, spans_key=spans_key, nested=nested, set_ents=set_ents, **settings)
        self.vocab = nlp.vocab

    def use(self, rules: RuleSet) -> None:
        super().use(rules)
        # nlp.pipe's child processes send back only the hashes of spans' labels.
        for label in (*self.labels, *self.cell_labels):
            self.vocab.strings.add(label)

    def __call__(self, doc: Doc) -> Doc:
        record, _ = findings = findings_of(doc, self.spans_key)
        earlier = {(span.start, span.end, span.label) for span in doc.spans[self.spans_key]}
        self.apply([findings])
        rewrite_group(doc, self.spans_key, record.entities)
        for span, entity in zip(doc.spans[self.spans_key], record.entities, strict=True):
            for name, value in record.details[entity.key].items():
                span._.set(f"mpbcner_{name}", value)
        if self.set_ents:
            doc.set_ents([s for s in doc.ents if (s.start, s.end, s.label) not in earlier])
            add_ents(doc, record.entities)
        return doc


Language.factory(
    RuleStep.factory, assigns=["doc.spans"], default_config=RuleStep.defaults, func=MpbcnerRules
)

"""The `mpbcner_rows` component."""

import json
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from ..core.entities import DEFAULT_SPANS_KEY, in_reading_order
from ..core.errors import MpbcnerError
from ..corpus.docs import CERTAIN, read_group, rewrite_group
from ..register.marking.rule_set import RuleSet
from ..register.rows.filled import ROWS, FilledRows
from ..register.rows.filler import RowFiller
from ..register.rows.judging import judge
from ..register.rows.user_table import UserTable
from . import storage
from .rules_component import MpbcnerRules, figures_of

FACTORY = "mpbcner_rows"
_FILE = "rows.json"


def row_keys(doc: Doc) -> dict[str, Any]:
    """The keys that the doc's record gains. There are none if no `mpbcner_rows` has read it."""
    return json.loads(doc.spans[FACTORY].attrs["json"]) if FACTORY in doc.spans else {}


Doc.set_extension(FACTORY, getter=lambda doc: row_keys(doc).get(ROWS), force=True)


class MpbcnerRows(storage.Stored):
    """Fills in the rows of a user's table.

    It reads the model's faint spans as candidates, and leaves the filled cells in their place.
    """

    def __init__(self, nlp: Language, name: str, spans_key: str) -> None:
        self.vocab, self.name, self.spans_key = nlp.vocab, name, spans_key
        self._nlp = nlp
        self._filler: RowFiller | None = None

    @property
    def filler(self) -> RowFiller:
        if self._filler is None:
            raise MpbcnerError("rows:not_learned", name=self.name)
        return self._filler

    @property
    def table(self) -> UserTable:
        """Without the user's rows."""
        return self.filler.table

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._filler.columns) if self._filler else ()

    def use(self, filler: RowFiller) -> None:
        self._filler = filler
        # nlp.pipe's child processes send back only the hashes of spans' labels.
        for label in self.labels:
            self.vocab.strings.add(label)

    def __call__(self, doc: Doc) -> Doc:
        entities = read_group(doc.spans.setdefault(self.spans_key))
        # The rules' component comes last, but its rules also bear on what is chosen.
        rules = [pipe.rules for _, pipe in self._nlp.pipeline if isinstance(pipe, MpbcnerRules)]
        offers = self.filler.offers(figures_of(doc), entities, rules[-1] if rules else RuleSet())
        filled = judge(self.filler, offers)
        cells = {one.mention.entity.key: one.mention for row in filled.rows for one in row.values()}
        others = (one for one in entities if one.score in (None, CERTAIN))
        kept = {one.key: one._replace(score=CERTAIN) for one in others}
        kept |= {key: mention.entity for key, mention in cells.items()}
        rewrite_group(doc, self.spans_key, in_reading_order(kept.values()))
        # As a string, since spaCy cannot store a figure that is past 64 bits.
        stored = json.dumps(filled.to_json(doc.text), ensure_ascii=False)
        doc.spans[FACTORY] = SpanGroup(doc, name=FACTORY, attrs={"json": stored})
        return doc

    def filled(self, doc: Doc) -> FilledRows:
        """Of a doc that it has read."""
        return FilledRows.from_json(row_keys(doc), doc.text)

    def _to_files(self) -> storage.Files:
        """Laid out for reading, so that a user can see which words it holds."""
        return {_FILE: json.dumps(self.filler.to_json(), ensure_ascii=False, indent=1).encode()}

    def _from_files(self, files: storage.Files) -> None:
        self.use(RowFiller.from_json(json.loads(files[_FILE])))


Language.factory(
    FACTORY,
    assigns=["doc.spans"],
    default_config={"spans_key": DEFAULT_SPANS_KEY},
    func=MpbcnerRows,
)

"""Labelling projects to test on."""

from contextlib import contextmanager

from spacy_mpbcner.corpus.opening import read_examples
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.project.intake.adding import add_documents
from spacy_mpbcner.project.learner.models import Model
from spacy_mpbcner.project.review.results import register_records
from spacy_mpbcner.project.session import Session
from spacy_mpbcner.project.store import documents, guesses, passages, types
from spacy_mpbcner.project.store.database import connected, read_stamp
from spacy_mpbcner.project.store.passages import Mark
from spacy_mpbcner.workflow.labelling.workers import open_project

NAMES = [f"{one}{other}公司" for one in "甲乙丙丁" for other in "东南西北"]
SENTENCES = [f"{name}已经办完手续，{'其余事项另行通知，' * 4}特此说明。" for name in NAMES]
REPORT = "".join(SENTENCES)
LEDGER = "单位：万元\n收款单位\t金额\n"
LEDGER += "".join(f"第{n}局\t{100 + n}.00\n" for n in range(30)) + "以上属实。\n"


@contextmanager
def new_project(folder, texts, names=(), **training):
    """Give its workers, none of them started, and its database. Passages come in their order."""
    folder.parent.mkdir(exist_ok=True)
    session = Session(folder, folder.parent, training=training)
    with open_project(session) as workers, connected(folder) as db:
        put_documents(db, texts)
        db.execute("UPDATE passages SET turn = id")
        for name in names:
            types.add_type(db, name)
        yield workers, db


def put_documents(db, texts):
    """`texts` is a list, or holds each by its file's name."""
    named = texts if isinstance(texts, dict) else {f"{n}.txt": one for n, one in enumerate(texts)}
    rows = ({"text": text, "file": name} for name, text in named.items())
    return add_documents(db, read_examples(rows, ReadOptions(labelled=False)), "documents")


def spans_of(db, number, mentions):
    """Each mention is `(string, type's name)`, at the string's first place in the passage."""
    text = passages.load_passage(db, number).text
    return [
        Mark(text.index(found), text.index(found) + len(found), types.find_type(db, name).id)
        for found, name in mentions
    ]


def confirm(db, number, *mentions):
    version, checked = passages.load_passage(db, number).version, types.current_ids(db)
    passages.save_passage(db, number, version, "confirmed", spans_of(db, number, mentions), checked)


def put_guesses(db, number, *mentions):
    spans = [(*span[:3], 0.9) for span in spans_of(db, number, mentions)]
    guesses.write_guesses(db, number, read_stamp(db)[0], spans)


def mentions_in(record):
    return [(record.text[one.start : one.end], one.label) for one in record.entities]


def confirm_all(db):
    for number in passages.find_passages(db, "all"):
        text = passages.load_passage(db, number).text
        confirm(db, number, *((name, "单位") for name in NAMES if name in text))


def run_in_vain(db):
    """A final run that finds nothing."""
    for number, _ in documents.whole_documents(db, unread=True):
        guesses.write_final_guesses(db, number, [])
    guesses.finish_run(db, read_stamp(db), [])


def registered(db):
    run_in_vain(db)
    return [name for record in register_records(db) for name, _ in mentions_in(record)]


class Marker:
    """A maker whose models mark a text's first `length` characters."""

    length, interrupt = 2, None

    def use_cores(self, spare):
        pass

    def from_names(self, own, preset):
        return Model(self.length, {one.name: one.id for one in own})

    def from_examples(self, own, records, preset, each_step):
        return self.from_names(own, preset)

    def save(self, model, path):
        path.mkdir(exist_ok=True)

    def load(self, path, own):
        return self.from_names(own, "")

    def guess(self, models, texts):
        if self.interrupt:
            self.interrupt(texts)
        return [[(0, models[0].nlp, 1, 0.9)] for _ in texts]

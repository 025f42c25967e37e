"""What the page shows, as JSON data."""

from dataclasses import asdict
from typing import Any

from ...core.entities import Entity
from ...core.messages import Message
from ...documents.places import describe_place
from ..rows.showing import table_overview
from ..store import passages
from ..store.corrections import load_rules
from ..store.database import Database, ProjectRefusal, read_note, read_stamp, transaction
from ..store.guesses import read_guesses
from ..store.passages import CONFIRMED, HIDDEN, SKIPPED, Mark, Passage
from ..store.searching import word_patterns
from ..store.sources import unfinished
from ..store.types import count_examples, current_ids, list_types
from ..store.versions import open_pairs
from .document_text import layout_of

_PAGE = 25
# The messages in what the learner reports.
_CAUSES = ("problem", "no_names")
_NOTES = ("score", "finishing", "rules", "filings", "runs", "reading_now")


def overview(db: Database, language: str) -> dict[str, Any]:
    def words(stored: object) -> str:
        return Message.from_json(stored).words(language, on_page=True)

    with transaction(db, writes=False):
        model, reading = read_note(db, "model"), read_note(db, "reading")
        causes = {key: words(model[key]) for key in _CAUSES if model and model.get(key)}
        mentions, stamp, counts = count_examples(db), read_stamp(db), passages.count_passages(db)
        finished, ids = read_note(db, "finished"), current_ids(db)
        is_current = finished == stamp
        sought = {ids.get(one) for one in read_note(db, "finished_types", ids)}
        return {
            "types": [
                one._asdict() | {"mentions": mentions.get(one.id, 0)} for one in list_types(db)
            ],
            "counts": counts,
            "rows": table_overview(db, language),
            "stamp": stamp,
            "final": finished and ("current" if is_current else "stale"),
            "can_go_on": read_note(db, "final") == stamp
            and (counts["unread"] > 0 or not is_current),
            "unsought": sorted({*ids.values()} - sought),
            "model": model and model | causes,
            "reading": reading and [*map(words, reading)],
            "unfinished": bool(unfinished(db)),
            "versions": len(open_pairs(db)),
            **{key: read_note(db, key) for key in _NOTES},
        }


def opened(db: Database, number: int) -> dict[str, Any]:
    """A passage, with guesses for the types that the user has not yet dealt with in it."""
    with transaction(db, writes=False):
        passage, ids = passages.load_passage(db, number), {t.name: t.id for t in list_types(db)}
        if passage.state == HIDDEN:
            raise ProjectRefusal("project:no_passage")
        # Skipping is a save too, but says nothing about the marks.
        is_untouched = not passage.spans and passage.version == int(passage.state == SKIPPED)
        wanted = {*ids.values()} if is_untouched else {*passage.unchecked}
        wanted -= {span.type for span in passage.spans}
        made_for, guesses = read_guesses(db, number)
        names = {own: name for name, own in ids.items()}
        if passage.state != CONFIRMED and not is_untouched:
            passage.spans = _under_newer_rules(db, passage, ids)
        guessed = [Entity(*one[:2], names[one.type]) for one in guesses]
        for mention in load_rules(db).apply(passage.text, guessed):
            start, end, label = mention.entity.key
            if ids[label] in wanted:
                passage.spans.append(Mark(start, end, ids[label], True))
        return _as_json(passage) | {
            "waiting": bool(wanted) and made_for != read_stamp(db)[0],
            "layout": layout_of(
                db, passage.document_id, passage.start, passage.start + len(passage.text)
            ),
            "around": passages.surroundings(db, number),
        }


def _under_newer_rules(db: Database, passage: Passage, ids: dict[str, int]) -> list[Mark]:
    """The rules that were made since it was saved change its guesses, but not the user's marks."""
    if not (rules := load_rules(db, since=passage.saved)).rules:
        return passage.spans
    names = {own: name for name, own in ids.items()}
    own = [one for one in passage.spans if not one.guess]
    guessed = [Entity(*one[:2], names[one.type]) for one in passage.spans if one.guess]
    ruled = (one.entity for one in rules.apply(passage.text, guessed))
    guesses = (Mark(one.start, one.end, ids[one.label], True) for one in ruled)
    return own + [one for one in guesses if not any(_displaces(mark, one) for mark in own)]


def _displaces(mark: Mark, guess: Mark) -> bool:
    """Only a longer or shorter guess of another type may share characters with a mark."""
    overlaps = mark.start < guess.end and guess.start < mark.end
    nests = (mark.start - guess.start) * (mark.end - guess.end) <= 0 and mark[:2] != guess[:2]
    return overlaps and (mark.type == guess.type or not nests)


def found(db: Database, shelf: str, words: str, type_id: int, skip: int) -> dict[str, Any]:
    with transaction(db, writes=False):
        numbers = passages.find_passages(db, shelf, words, type_id)
        shown = [_as_json(passages.load_passage(db, one)) for one in numbers[skip : skip + _PAGE]]
    for one in shown:
        matches = (found for word in word_patterns(words) for found in word.finditer(one["text"]))
        one["matches"] = [{"start": found.start(), "end": found.end()} for found in matches]
    return {"total": len(numbers), "page": _PAGE, "passages": shown}


def _as_json(passage: Passage) -> dict[str, Any]:
    return asdict(passage) | {
        "spans": [one._asdict() for one in passage.spans],
        "disputed": None
        if passage.disputed is None
        else [one._asdict() for one in passage.disputed],
        "place": {lang: describe_place(passage.place, lang) for lang in ("zh", "en")},
    }

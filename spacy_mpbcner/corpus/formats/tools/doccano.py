"""doccano's exports and imports. Few say which rows were opened, and none how offsets count."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ....core.entities import Entity, Record
from ....core.messages import Message
from ....core.partial import PARTIAL
from ....documents.packing import packed_keys
from ...sink import Sink
from ...source import RecordError, Source
from ..json_values import JsonObject, expect, field, group_rows, has_objects, skip_relations
from ..native import dump_line
from ..offsets import CODE_POINTS, GRAPHEMES, UTF16, recount

#: doccano's own two, its default first, and that of files which scripts write for it.
COUNTINGS = {"utf-16": UTF16, "graphemes": GRAPHEMES, "code-points": CODE_POINTS}
_SET_ASIDE = Message("formats:doccano_empty_rows")


def span_keys(row: JsonObject) -> list[str]:
    return [
        key
        for key in ("label", "labels", "entities", "annotations")
        if isinstance(row.get("text", row.get("data")), str) and isinstance(row.get(key), list)
        if list in map(type, row[key]) or has_objects(row, key, "start_offset")
    ]


def read(rows: Iterable[JsonObject], source: Source) -> Iterator[Record]:
    def task(row: JsonObject) -> object:
        """An export holds each row once for every member of the project."""
        is_export = source.is_archive or "Comments" in row
        return [row["id"], row.get("text", row.get("data"))] if is_export and "id" in row else None

    parsed = (_parse(versions, source) for versions in group_rows(rows, task, source))
    if not source.options.uses_spans:
        yield from parsed
        return
    places, records = zip(*((source.place, record) for record in parsed), strict=True)
    name = source.options.doccano_offsets or _likeliest_counting(records, places, source)
    for place, record in zip(places, records, strict=True):
        source.place = place
        if not record.entities:
            if _may_be_unopened(record.extra, source):
                source.note(_SET_ASIDE)
                record.extra[PARTIAL] = True
        elif (entities := recount(record.entities, COUNTINGS[name].offsets(record.text))) is None:
            raise RecordError("formats:doccano_outside", counting=name, countings=[*COUNTINGS])
        else:
            record.entities = entities
        yield record


def write(records: Iterable[Record], sink: Sink) -> Iterator[str]:
    rows = []
    for record in records:
        sink.note_shadowed_keys(record, "text", "label", "data")
        sink.note_scores(record)
        offsets = COUNTINGS[sink.options.doccano_offsets or "utf-16"].offsets(record.text)
        theirs = {ours: offset for offset, ours in offsets.items()}
        whole = [one for one in record.entities if one.start in theirs and one.end in theirs]
        sink.note("formats:cut_graphemes_dropped", len(record.entities) - len(whole))
        triples = [[theirs[one.start], theirs[one.end], one.label] for one in whole]
        # doccano's export would put a key named "data" in the place of the text.
        keys = packed_keys(record, with_blocks=False)
        extra = {k: v for k, v in keys.items() if k != "data" and v is not None}
        rows.append({**extra, "text": record.text, "label": triples})
    # Its importer makes NaN of a missing key or a null, and its database refuses that.
    blanks = {key: False if key == PARTIAL else "" for row in rows for key in row}
    return (dump_line(blanks | row) for row in rows)


def _parse(versions: list[JsonObject], source: Source) -> Record:
    """The entities are still in doccano's offsets."""
    row, keys = versions[0], span_keys(versions[0])
    if not keys and source.options.uses_spans:
        raise RecordError("formats:doccano_no_spans")
    by_member = defaultdict(list)
    for number, version in enumerate(versions):
        for span in (span for key in span_keys(version) for span in version[key]):
            user = span.get("user") if isinstance(span, dict) else None
            by_member[number, str(user)].append(_entity(span))
    source.note(
        "formats:members_differ",
        len(set(map(frozenset, by_member.values()))) > 1,
    )
    text_key = "data" if "text" not in row and "data" in row else "text"
    entities = max(by_member.values(), key=len, default=[])
    return Record(field(row, text_key, str), entities, skip_relations(row, source, text_key, *keys))


def _entity(span: Any) -> Entity:
    if isinstance(span, dict):
        span = [field(span, "start_offset", int), field(span, "end_offset", int), span.get("label")]
    if not isinstance(span, list) or len(span) != 3:
        raise RecordError("formats:bad_doccano_span", span=f"{span!r:.60}")
    start, end = (expect(offset, int, Message("formats:an_offset")) for offset in span[:2])
    # Before 1.3, doccano gave a label's number.
    label = (
        span[2]
        if isinstance(span[2], str)
        else expect(span[2], int, Message("formats:a_label_number"))
    )
    return Entity(start, end, str(label))


def _likeliest_counting(
    records: Sequence[Record], places: Sequence[Message | str], source: Source
) -> str:
    """Where countings differ, take the one whose spans look most like entities."""
    votes, disputed = dict.fromkeys(COUNTINGS, 0.0), []
    for place, record in zip(places, records, strict=True):
        text, given = record.text, record.entities
        readings = {name: recount(given, one.offsets(text)) for name, one in COUNTINGS.items()}
        if all(reading == readings["utf-16"] for reading in readings.values()):
            continue
        for name, reading in readings.items():
            votes[name] += _likeness(text, reading) if reading else -float("inf")
        disputed.append((place, text, readings))
    best = max(votes, key=votes.__getitem__)
    if disputed:
        source.place, text, readings = disputed[0]
        last = max(readings[best] or [Entity(0, 0, "")], key=lambda one: one.end)
        source.note(
            "formats:doccano_guessed",
            len(disputed),
            counting=best,
            text=text[last.start : last.end],
            countings=[*COUNTINGS],
        )
    return best


def _likeness(text: str, entities: Sequence[Entity]) -> int:
    """A point for each edge at the edge of a word, and for a last word that is a noun."""
    import rjieba  # It loads a dictionary, which most files do without.

    words = [one for one in rjieba.tokenize(text, "search") if one[0][0].isalnum()]
    starts, ends = {word[1] for word in words}, {word[2] for word in words}
    classes = (tag for one in entities for _, tag in rjieba.tag(text[one.start : one.end])[-1:])
    edges = sum((one.start in starts) + (one.end in ends) for one in entities)
    return edges + sum(tag.startswith("n") for tag in classes)


def _may_be_unopened(keys: JsonObject, source: Source) -> bool:
    """A row with none of an export's keys was written for doccano, and has never been in it."""
    is_export = source.is_archive or "id" in keys or "Comments" in keys
    return is_export and not (keys.get("is_confirmed") is True or keys.get("annotation_approver"))

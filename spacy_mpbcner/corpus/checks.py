"""What is in a corpus, and what is likely wrong with it."""

import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from ..core.entities import Record, inner_entities, overlapping_pairs
from ..core.languages import CHINESE, reads_by_character
from ..core.messages import Message
from ..core.overlaps import NESTED, overlap_kind
from ..core.partial import complete_labels, is_complete
from ..core.positions import STRAY_WHITESPACE, find_positions, find_words, out_of_reach, splits_word

FEW_MENTIONS = 10
_EXAMPLES = 5
_PART = re.compile(r"[^._-]+")

# A kind of problem, and one case of it.
Case = tuple[Message, Message]
# For each string, the number of each record that labels it, and the label.
Mentions = dict[str, list[tuple[int, str]]]


def check_corpus(
    records: Sequence[Record],
    *,
    max_span: int,
    lang: str = CHINESE,
    other_texts: Container[str] = (),
) -> dict[str, Any]:
    """Records are numbered from 1."""
    labels = _describe_labels(records)
    mentions: Mentions = defaultdict(list)
    for number, record in enumerate(records, 1):
        for entity in record.entities:
            mentions[record.text[entity.start : entity.end]].append((number, entity.label))
    few = (name for name, label in labels.items() if label["mentions"] < FEW_MENTIONS)
    cases = [
        ((Message("check:few_mentions", least=FEW_MENTIONS), _listed(name)) for name in few),
        _similar_labels({name: label["mentions"] for name, label in labels.items()}),
        _bad_spans(records, max_span, whole_words=not reads_by_character(lang)),
        _unlabelled_occurrences(records, mentions),
        _differently_labelled(mentions),
        _rare_nesting(records),
        _repeated_texts(records, other_texts),
    ]
    findings: dict[Message, dict[str, Any]] = {}
    for kind, example in (case for group in cases for case in group):
        finding = findings.setdefault(kind, {"count": 0, "examples": []})
        finding["count"] += 1
        if finding["count"] <= _EXAMPLES:
            finding["examples"].append(example)
    return {
        "texts": len(records),
        "texts_without_entities": sum(not record.entities for record in records),
        "text_length": _spread([len(record.text) for record in records]),
        "labels": labels,
        "findings": findings,
    }


def _listed(*items: str) -> Message:
    return Message("core:list", items=items)


def _describe_labels(records: Sequence[Record]) -> dict[str, dict[str, Any]]:
    lengths = defaultdict(list)
    nested: Counter[str] = Counter()
    for record in records:
        nested.update(entity.label for entity in inner_entities(record.entities))
        for entity in record.entities:
            lengths[entity.label].append(entity.end - entity.start)
    return {
        label: {"mentions": len(own), "nested": nested[label], "length": _spread(own)}
        for label, own in sorted(lengths.items())
    }


def _spread(lengths: Sequence[int]) -> dict[str, int]:
    return {"median": statistics.median_low(lengths or [0]), "max": max(lengths, default=0)}


def _similar_labels(mentions: Mapping[str, int]) -> Iterator[Case]:
    """Sound labels differ by a character too, as 原告 and 被告 do, so a slip must also be rare."""
    spellings = defaultdict(list)
    for label in mentions:
        plain = unicodedata.normalize("NFKC", label).casefold()
        spellings[re.sub(r"[\s\u200b\ufeff]", "", plain)].append(label)
    for group in spellings.values():
        if len(group) > 1:
            yield Message("check:differ_in_case"), _listed(*map(repr, group))
    counts = {plain: sum(mentions[one] for one in group) for plain, group in spellings.items()}
    parts = Counter(part for plain in counts for part in set(_PART.findall(plain)))
    for rare, count in counts.items():
        # GPE.NOM is sound beside GPE.NAM and PER.NOM, however rare.
        if len(own := _PART.findall(rare)) > 1 and all(parts[part] > 1 for part in own):
            continue
        times = 50 if count >= FEW_MENTIONS else 2 if len(rare) > 2 else 5
        for usual in counts:
            if counts[usual] >= times * count and len(usual) > 1 and _is_slip(rare, usual):
                both = Message(
                    "check:slip",
                    rare=spellings[rare][0],
                    rare_count=count,
                    usual=spellings[usual][0],
                    usual_count=counts[usual],
                )
                yield Message("check:one_slip"), both


def _is_slip(one: str, other: str) -> bool:
    """Whether a character was added, dropped or changed, or two were swapped. Numbers are meant."""
    while one and one[0] == other[:1]:
        one, other = one[1:], other[1:]
    while one and one[-1] == other[-1:]:
        one, other = one[:-1], other[:-1]
    is_swap = len(one) == 2 and one == other[::-1]
    return is_swap or (max(len(one), len(other)) == 1 and not (one + other).isdecimal())


def _bad_spans(records: Sequence[Record], max_span: int, *, whole_words: bool) -> Iterator[Case]:
    for number, record in enumerate(records, 1):
        positions = (find_words if whole_words else find_positions)(record.text)
        unreachable = out_of_reach(record, positions, max_span, whole_words=whole_words)
        for (start, end, label, _), reason in unreachable:
            kind = Message("check:out_of_reach", reason=reason)
            if reason == STRAY_WHITESPACE:
                kind = Message("check:stray_whitespace", reason=reason)
            yield (
                kind,
                Message("check:entity", number=number, text=record.text[start:end], label=label),
            )


def _unlabelled_occurrences(records: Sequence[Record], mentions: Mentions) -> Iterator[Case]:
    """Single characters, and parts of Latin words or numbers, recur by chance and are left out."""
    lengths = defaultdict(set)
    for string in mentions:
        if len(string) > 1:
            lengths[string[:2]].add(len(string))
    unlabelled: dict[str, list[int]] = defaultdict(list)
    for number, record in enumerate(records, 1):
        text, complete = record.text, complete_labels(record.extra)
        covered = bytearray(len(text))
        for entity in record.entities:
            covered[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
        for start in range(len(text) - 1):
            for length in () if covered[start] else lengths.get(text[start : start + 2], ()):
                end = start + length
                if end > len(text) or text[start:end] not in mentions or any(covered[start:end]):
                    continue
                is_due = is_complete(mentions[text[start:end]][0][1], complete)
                if is_due and not (splits_word(text, start) or splits_word(text, end)):
                    unlabelled[text[start:end]].append(number)
    # A string that is nearly always labelled is the likeliest slip.
    for string in sorted(unlabelled, key=lambda one: len(unlabelled[one]) / len(mentions[one])):
        number, label = mentions[string][0]
        places = Message(
            "check:labelled_and_not", label=label, number=number, other=unlabelled[string][0]
        )
        yield (
            Message("check:unlabelled_elsewhere"),
            Message("check:string", string=string, places=places),
        )


def _differently_labelled(mentions: Mentions) -> Iterator[Case]:
    for string, own in mentions.items():
        by_record = defaultdict(set)
        for number, label in own:
            by_record[number].add(label)
        firsts: dict[tuple[str, ...], int] = {}
        for number, labels in by_record.items():
            firsts.setdefault(tuple(sorted(labels)), number)
        if len(firsts) > 1:
            places = [
                Message("check:label_in_record", labels=labels, number=number)
                for labels, number in firsts.items()
            ]
            yield (
                Message("check:labelled_differently"),
                Message("check:string", string=string, places=places),
            )


def _rare_nesting(records: Sequence[Record]) -> Iterator[Case]:
    """One such pair lets the model write two readings of any entity. Many must be meant."""
    pairs = (
        Message(
            "check:nested_pair",
            number=number,
            one=record.text[one.start : one.end],
            other=record.text[other.start : other.end],
            label=one.label,
        )
        for number, record in enumerate(records, 1)
        for one, other in overlapping_pairs(record.entities)
        if overlap_kind(one, other) == NESTED
    )
    if len(found := list(islice(pairs, FEW_MENTIONS))) < FEW_MENTIONS:
        kind = Message("check:rare_nesting")
        yield from ((kind, pair) for pair in found)


def _repeated_texts(records: Sequence[Record], other_texts: Container[str]) -> Iterator[Case]:
    firsts: dict[str, int] = {}
    for number, record in enumerate(records, 1):
        if not record.text.strip():
            continue
        if firsts.setdefault(record.text, number) != number:
            yield (
                Message("check:repeated_texts"),
                Message("check:repeats", number=number, first=firsts[record.text]),
            )
        if record.text in other_texts:
            yield (
                Message("check:shared_texts"),
                Message("check:text", number=number, text=record.text[:50]),
            )

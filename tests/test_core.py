import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.core.labels import default_words, read_label_words
from spacy_mpbcner.core.overlaps import WRITABLE, overlap_kinds, resolve_overlaps
from spacy_mpbcner.core.passages import split_passages
from spacy_mpbcner.core.positions import find_positions, out_of_reach
from spacy_mpbcner.core.scoring import Scores
from spacy_mpbcner.core.windows import split_windows

from .strategies import records


@given(st.integers(0, 200), st.integers(1, 12), st.integers(0, 20), st.lists(st.integers(0, 200)))
def test_every_short_span_lies_whole_in_the_one_window_that_owns_its_middle(
    length, overlap, more, stops
):
    size, stops = 2 * overlap + more, sorted(stop for stop in stops if stop <= length)
    windows = split_windows(length, size=size, overlap=overlap, stops=stops)
    assert all(0 <= w.start < w.end <= min(length, w.start + size) for w in windows)
    owners = [w for w in windows for _ in range(w.own_start, w.own_end)]
    assert len(owners) == length
    for first in range(length):
        for last in range(first, min(length, first + overlap)):
            owner = owners[(first + last) // 2]
            crosses = any(first < stop <= last for stop in stops)
            assert crosses or (owner.start <= first and last < owner.end)


def test_windows_that_end_at_stops_read_nothing_twice():
    windows = split_windows(25, size=10, overlap=4, stops=[3, 9, 12, 19])
    assert [window[:2] for window in windows] == [(0, 9), (9, 19), (19, 25)]


@given(records(alphabet="甲乙。\n ", max_length=60), st.integers(1, 12))
def test_passages_keep_the_whole_text_and_every_entity(record, size):
    passages = list(split_passages(record, size))
    assert "".join(passage.text for passage in passages) == record.text
    restored, offset = [], 0
    for passage in passages:
        assert all(entity.end <= len(passage.text) for entity in passage.entities)
        restored += [(e.start + offset, e.end + offset, e.label) for e in passage.entities]
        offset += len(passage.text)
    assert restored == [entity.key for entity in record.entities]


def test_passages_end_at_sentence_ends():
    passages = split_passages(Record("一二。“三四！”五六七八九十一二三。四"), 8)
    assert [one.text for one in passages] == ["一二。“三四！”", "五六七八九十一二三。", "四"]


def test_overlap_rules():
    outer, inner = Entity(0, 4, "ORG", 0.7), Entity(0, 2, "LOC", 0.9)
    twin, crossing = Entity(0, 4, "LOC", 0.6), Entity(3, 6, "ORG", 0.65)
    candidates = [crossing, twin, outer, inner]
    assert resolve_overlaps(candidates, WRITABLE) == [twin, outer, inner]
    assert resolve_overlaps(candidates, {"nested"}) == [outer, inner]
    assert resolve_overlaps(candidates, ()) == [inner, crossing]


def test_an_entity_nests_in_its_own_label_only_if_the_sample_did():
    outer, inner = Entity(0, 6, "ORG", 0.9), Entity(0, 2, "LOC", 0.8)
    shorter = Entity(0, 4, "ORG", 0.7)
    candidates = [outer, shorter, inner]
    assert resolve_overlaps(candidates, overlap_kinds([outer, inner])) == [outer, inner]
    assert resolve_overlaps(candidates, overlap_kinds([outer, shorter])) == candidates


def test_scores_are_exact_matches():
    gold = [Entity(0, 4, "ORG"), Entity(0, 2, "LOC"), Entity(5, 7, "LOC")]
    scores = Scores()
    scores.add(gold, [Entity(0, 2, "LOC", 0.9), Entity(5, 7, "ORG", 0.9)])
    result = scores.to_dict()
    assert (result["precision"], result["recall"]) == (1 / 2, 1 / 3)
    assert result["f1"] == pytest.approx(0.4)
    assert result["labels"]["LOC"]["recall"] == 0.5
    assert (result["nested"]["gold"], result["nested"]["recall"]) == (1, 1)


def test_positions_skip_what_cannot_be_seen():
    assert find_positions("a\u200b 𠮷e\u0301\r\n好") == ([0, 3, 4, 8], [1, 4, 6, 9])


def test_out_of_reach_gives_each_reason():
    entities = [Entity(0, 2, "A"), Entity(1, 3, "B"), Entity(3, 5, "C"), Entity(4, 9, "D")]
    record = Record("一二三 四五六七八", entities)
    unreachable = out_of_reach(record, find_positions(record.text), 4, whole_words=False)
    reasons = {entity.label: str(why) for entity, why in unreachable}
    assert reasons.keys() == {"B", "C", "D"}
    assert "crossing" in reasons["B"] and "whitespace" in reasons["C"] and "longer" in reasons["D"]


def test_labels_without_words_use_built_in_ones_or_their_name():
    given_words = {"PER": None, "loc": "", "罪名": None, "ORG": ["公司", "机关"]}
    filled = [own or default_words(one, "zh") for one, own in read_label_words(given_words).items()]
    assert filled == ["人名", "地名", "罪名", "公司 机关"]
    with pytest.raises(MpbcnerError, match="'PER' has the words 3"):
        read_label_words({"PER": 3})

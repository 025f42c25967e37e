import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.corpus.docs import read_group
from spacy_mpbcner.model.engine.preparing import prepare

from .helpers import BY_HEART, RECORDS, TEXTS, fit_tiny, found, gold, record, scored
from .strategies import AWKWARD


def load(folder, **settings):
    return spacy.load(folder, config={"components": {"mpbcner": settings}})


def test_nested_entities_shared_starts_and_two_labels_are_learned(trained):
    for one, doc in zip(RECORDS, trained.pipe(TEXTS), strict=True):
        group = doc.spans["sc"]
        assert {(span.start_char, span.end_char, span.label_) for span in group} == gold(one)
        assert group.attrs["scores"].shape == (len(group),)
        assert all(0.5 <= score <= 1 for score in group.attrs["scores"])
        assert not doc.ents


AWKWARD_PARTS = [
    "\u3000\u3000",
    "   ",
    "\r\n",
    "😀👨\u200d👩\u200d👧",
    "𠮷",
    "İ",
    "℃",
    "……",
    "\u200b\ufeff",
    "[SEP]",
    "华为 Mate 60",
]


@pytest.fixture(scope="module")
def awkward(encoder):
    def labelled(part):
        text = f"{part}北京在{part}广{part}西{part}"
        return record(text, ("北京", "LOC"), (f"广{part}西", "ORG"))

    records = {part: labelled(part) for part in AWKWARD_PARTS}
    return fit_tiny(encoder, list(records.values()), steps=2 * BY_HEART), records


@pytest.mark.filterwarnings("ignore:The encoder does not know")
@pytest.mark.parametrize("part", AWKWARD_PARTS)
def test_offsets_index_the_untouched_text(awkward, part):
    nlp, records = awkward
    doc = nlp(records[part]["text"])
    assert doc.text == records[part]["text"]
    assert [span.text for span in doc.spans["sc"]] == ["北京", f"广{part}西"]
    assert found(doc) == gold(records[part])


def test_a_result_does_not_depend_on_its_batch(saved):
    nlp = load(saved, threshold=0.01)
    texts = ["", TEXTS[0], " \u3000\r\n", "".join(TEXTS) * 3, "\u200b", TEXTS[1]]
    docs = list(nlp.pipe(texts))
    assert [bool(doc.spans["sc"]) for doc in docs] == [False, True, False, True, False, True]
    for text, doc in zip(texts, docs, strict=True):
        assert scored(doc) == pytest.approx(scored(nlp(text)), abs=1e-4)


def test_entities_on_a_window_edge_come_back_whole_and_once(encoder):
    def document(before):
        text = "今天没有会议去了" * 10
        return record(
            text[:before] + "北京银行" + text[before:], ("北京银行", "ORG"), ("北京", "LOC")
        )

    records = [document(before) for before in range(81)]
    nlp = fit_tiny(encoder, records, steps=2 * BY_HEART)
    for one, doc in zip(records, nlp.pipe(one["text"] for one in records), strict=True):
        assert sorted(entity.key for entity in read_group(doc.spans["sc"])) == sorted(gold(one))


@pytest.mark.parametrize(("entity", "windows"), [("北京", 3), ("北京。", 3), ("京。北", 4)])
def test_windows_end_at_full_stops_unless_entities_run_past_them(encoder, entity, windows):
    nlp = fit_tiny(encoder, [record("北京。北京", (entity, "LOC"))])
    text = prepare(nlp.get_pipe("mpbcner").holder.blueprint, Record(("今" * 28 + "。”") * 3))
    assert len(text.windows) == windows


def test_settings_change_at_load_time(saved):
    nlp = load(saved, spans_key="names", overlaps="flat", set_ents=True)
    doc = nlp(TEXTS[1])
    assert list(doc.spans) == ["names"]
    assert len(doc.spans["names"]) == 1
    assert list(doc.ents) == list(doc.spans["names"])
    low, high = (len(load(saved, threshold=p)(TEXTS[1]).spans["sc"]) for p in (0.0, 1.0))
    assert high <= 3 < low


@pytest.mark.parametrize("settings", [{"threshold": 50}, {"overlaps": "none"}])
def test_bad_settings_are_refused(saved, settings):
    with pytest.raises(MpbcnerError, match=next(iter(settings))):
        load(saved, **settings)


def test_auto_overlaps_follow_the_training_data(encoder):
    nlp = fit_tiny(encoder, [record(TEXTS[0], ("北京", "LOC"))])
    component = nlp.get_pipe("mpbcner")
    component.threshold = 0.0
    flat = nlp(TEXTS[0])
    component.overlaps = "nested"
    nested = nlp(TEXTS[0])
    assert nested.spans["sc"].has_overlap and not flat.spans["sc"].has_overlap


def test_an_entity_that_cuts_a_word_widens_and_keeps_its_offsets(saved):
    nlp = load(saved, set_ents=True)
    doc = Doc(nlp.vocab, words=["北京银行", "在", "广西设立", "分行"], spaces=[False] * 4)
    doc.ents = [Span(doc, 2, 4, "EARLIER")]
    group = nlp(doc).spans["sc"]
    assert [span.text for span in group] == ["北京银行", "北京银行", "广西设立"]
    assert group.attrs["offsets"] == [[0, 4], [0, 2], [5, 7]]
    assert [span.text for span in doc.ents] == ["北京银行", "广西设立分行"]


@pytest.mark.parametrize("order", ["first", "last"])
@pytest.mark.parametrize("pipeline", ["saved", "saved_verified"])
def test_a_ruler_on_the_same_key_keeps_every_span_and_our_scores(request, pipeline, order):
    nlp = spacy.load(request.getfixturevalue(pipeline))
    alone = scored(nlp(TEXTS[0]))
    ruler = nlp.add_pipe(
        "span_ruler", config={"spans_key": "sc", "overwrite": False}, **{order: True}
    )
    ruler.add_patterns(
        [{"label": "LOC", "pattern": "广西", "id": "gx"}, {"label": "SITE", "pattern": "分行"}]
    )
    for doc in (nlp(TEXTS[0]), nlp(nlp(TEXTS[0]))):
        group = doc.spans["sc"]
        assert len(group) == len(json.loads(json.dumps(group.attrs["scores"].tolist()))) == 4
        assert scored(doc) == pytest.approx(alone | {(9, 11, "SITE"): 1.0})
        assert [span.text for span in group if span.id_ == "gx"] == ["广西"]


def test_our_scores_outlive_spans_that_are_added_to_a_restored_doc(trained):
    doc = Doc(trained.vocab).from_bytes(trained(TEXTS[0]).to_bytes())
    before = scored(doc)
    doc.spans["sc"].append(Span(doc, 9, 11, "SITE"))
    assert scored(doc) == before | {(9, 11, "SITE"): None}


def test_a_second_run_replaces_the_first_ones_spans(saved):
    nlp = load(saved, threshold=0.0)
    doc = nlp(TEXTS[0])
    nlp.get_pipe("mpbcner").threshold = 0.5
    assert found(nlp(doc)) == gold(RECORDS[0])


def test_predict_leaves_docs_alone(trained):
    doc = trained.make_doc(TEXTS[0])
    assert len(trained.get_pipe("mpbcner").predict([doc])[0]) == 3
    assert not doc.spans


def test_an_untrained_component_says_so():
    nlp = spacy.blank("zh")
    nlp.add_pipe("mpbcner")
    with pytest.raises(MpbcnerError, match="no weights yet"):
        nlp("北京")


CHINESE = spacy.blank("zh")


@given(st.text(AWKWARD + "\x1c\x85\xa0"))
def test_our_tokens_are_those_of_spacy(trained, text):
    def tokens(doc):
        return [(token.text, token.whitespace_) for token in doc]

    assert tokens(trained.make_doc(text)) == tokens(CHINESE(text))

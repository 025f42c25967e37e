import string

import pytest
import spacy

from spacy_mpbcner import MpbcnerWarning
from spacy_mpbcner.model.graph.embedded import shape_tokens
from spacy_mpbcner.workflow.train.configuration import configure
from spacy_mpbcner.workflow.train.presets import find_preset

from .helpers import (
    BY_HEART,
    examples,
    fit_tiny,
    fit_verified,
    found,
    gold,
    record,
    save_tiny_encoder,
    write_jsonl,
)

RECORDS = [
    record(
        "The Bank of England met in York.",
        ("Bank of England", "ORG"),
        ("England", "LOC"),
        ("York", "LOC"),
    ),
    record("A  York-based firm wrote [SEP] to England.", ("York", "LOC"), ("England", "LOC")),
    record("The firm met."),
]
TEXTS = [one["text"] for one in RECORDS]


@pytest.fixture(scope="module")
def english_encoder(tmp_path_factory):
    words = ["The", "Bank", "of", "Eng", "##land", "met", "in", "York", "##shire", "firm", "based"]
    words += [*string.ascii_uppercase, "##E", "##P", *"-[]"]
    return save_tiny_encoder(tmp_path_factory.mktemp("english"), words=words)


@pytest.fixture(scope="module")
def english(english_encoder):
    return fit_verified(english_encoder, RECORDS, steps=BY_HEART, lang="en")


def test_both_components_learn_nested_english(english, tmp_path):
    english.to_disk(tmp_path)
    for nlp in (english, spacy.load(tmp_path)):
        assert [found(doc) for doc in nlp.pipe(TEXTS)] == [gold(one) for one in RECORDS]
    doc = english(TEXTS[0])
    assert [span.text for span in doc.spans["sc"]] == ["Bank of England", "England", "York"]


def test_a_text_is_read_in_word_pieces_and_special_tokens_are_text(english):
    vocabulary = english.get_pipe("mpbcner").holder.network.blueprint.vocabulary
    text = "England\u200b  [SEP]"
    positions, ids = vocabulary.read(text)
    pieces = [text[start:end] for start, end in zip(*positions, strict=True)]
    assert pieces == ["Eng", "land", "[", "S", "E", "P", "]"] and vocabulary.sep_id not in ids


def test_no_span_cuts_a_word(english_encoder):
    nlp = fit_tiny(
        english_encoder,
        RECORDS,
        lang="en",
        overrides={"components.mpbcner.threshold": 0.0, "components.mpbcner.overlaps": "any"},
    )
    assert {span[:2] for span in found(nlp("Yorkshire England"))} == {(0, 9), (10, 17), (0, 17)}


def test_an_entity_inside_a_word_is_reported(english_encoder, cli, tmp_path):
    records = [*RECORDS, record("Yorkshire met.", ("York", "LOC"))]
    with pytest.warns(MpbcnerWarning, match="1 beginning or ending inside a word"):
        fit_tiny(english_encoder, records, lang="en")
    path = write_jsonl(tmp_path / "train.jsonl", records)
    assert "inside a word" in cli("check", path, "--lang", "en").out


def test_a_blank_pipeline_takes_both_components(english_encoder):
    nlp = spacy.blank("en")
    for name in ("mpbcner", "mpbcner_verifier"):
        nlp.add_pipe(name, config={"model": {"encoder": str(english_encoder)}})
    optimizer = nlp.initialize(lambda: examples(nlp, RECORDS))
    losses = [nlp.update(examples(nlp, RECORDS), sgd=optimizer) for _ in range(30)]
    assert all(losses[-1][name] < losses[0][name] for name in nlp.pipe_names)
    assert nlp.get_pipe("mpbcner").label_data == {"LOC": "location", "ORG": "organization"}


@pytest.mark.parametrize(
    ("lang", "given", "encoder"),
    [
        ("en", None, "google-bert/bert-base-cased"),
        ("de", None, "google-bert/bert-base-multilingual-cased"),
        ("en", "mine", "mine"),
    ],
)
def test_the_language_chooses_the_encoder(lang, given, encoder):
    assert configure(find_preset("verified"), given, lang, None, {})["paths"]["encoder"] == encoder


def test_the_graph_of_other_languages_has_shapes_and_spaces():
    words = shape_tokens(spacy.blank("en")("The NHS paid 40 (H2O)."))
    classes = ["title", "upper", "lower", "number", "symbol+", "+code+", "+symbol+", "+symbol"]
    assert [word.word_class for word in words] == classes

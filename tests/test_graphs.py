import json
import pickle
import shutil
import sys
import venv

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.core.positions import find_positions
from spacy_mpbcner.model.graph.characters import GraphLabels, PlacedWords
from spacy_mpbcner.model.graph.ddparser import PYTHON_VARIABLE, DDParserFile, DDParserWorker
from spacy_mpbcner.model.graph.embedded import tag_words
from spacy_mpbcner.model.graph.spacy_arcs import DocArcs, SpacyParser

from .helpers import BY_HEART, RECORDS, TEXTS, examples, fit_tiny, found, gold, scored, write_jsonl

BLANK = spacy.blank("zh")
SENTENCE = "北京银行在广西设立分行"
TREE = {
    "word": ["北京", "银行", "在", "广西", "设立", "分行"],
    "head": [2, 5, 5, 3, 0, 5],
    "deprel": ["ATT", "SBV", "ADV", "POB", "HED", "VOB"],
}
# From the row's character to the column's. `=` is a self loop, and `w` joins one word. A capital
# goes from dependent to head, and its small letter back: ATT, SBV, aDV, POB and VOB.
MATRIX = """
北 = w A A . . . . . . .
京 w = A A . . . . . . .
银 a a = w . . . S S . .
行 a a w = . . . S S . .
在 . . . . = p p D D . .
广 . . . . P = w . . . .
西 . . . . P w = . . . .
设 . . s s d . . = w v v
立 . . s s d . . w = v v
分 . . . . . . . V V = w
行 . . . . . . . V V w =
"""
EXPECTED = np.array([line.split()[1:] for line in MATRIX.strip().splitlines()])


def matrix(words, text, start, end):
    labels = GraphLabels([], ["ADV", "ATT", "POB", "SBV", "VOB"])
    graph = PlacedWords(words, np.array(find_positions(text).starts), labels).graph(start, end)
    cells = np.full((end - start, end - start), ".")
    for source, target, kind in graph.arcs.T:
        assert cells[source, target] == "."
        cells[source, target] = "=w??DdAaPpSsVv"[kind]
    return cells.tolist()


def from_file(tmp_path, text, *trees):
    return DDParserFile(write_jsonl(tmp_path / "trees.jsonl", trees)).parse([BLANK(text)])[0]


def test_the_papers_sentence_gives_the_written_matrix(tmp_path):
    assert matrix(from_file(tmp_path, SENTENCE, TREE), SENTENCE, 0, 11) == EXPECTED.tolist()
    heads = [(head or 5) - 1 for head in TREE["head"]]
    doc = Doc(BLANK.vocab, TREE["word"], [False] * 6, heads=heads, deps=TREE["deprel"])
    assert matrix(DocArcs().parse([doc])[0], SENTENCE, 0, 11) == EXPECTED.tolist()


def test_arcs_keep_their_characters_across_whitespace_sentences_and_windows(tmp_path):
    first = {"word": ["好", " ", "。"], "head": [0, 1, 1], "deprel": ["HED", "MT", "MT"]}
    text = " 好 。\r\n北京  银\u3000行在广西设立分行\n"
    words = from_file(tmp_path, text, TREE, first)
    assert [text[word.start : word.end] for word in words[3:5]] == ["北京", "银\u3000行"]
    assert matrix(words, text, 2, 13) == EXPECTED.tolist()
    assert matrix(words, text, 5, 10) == EXPECTED[3:8, 3:8].tolist()


def test_a_parse_file_names_what_it_lacks_or_has_wrong(tmp_path):
    with pytest.raises(MpbcnerError, match="no parse of the sentence that starts '别的'"):
        from_file(tmp_path, SENTENCE + "别的", TREE)
    with pytest.raises(MpbcnerError, match="line 2: the head 7 is no word"):
        from_file(tmp_path, SENTENCE, TREE, TREE | {"head": [7] * 6})


def test_embedded_words_cover_the_text_and_have_classes():
    text = "\u3000北京在１９９８年 😀\r\n成立"
    words = [(text[word.start : word.end], word.word_class) for word in tag_words(text)]
    assert "".join(word for word, _ in words) == text
    assert ("北京", "ns") in words and ("１９９８", "m") in words


# It keeps the contract of ddparser 1.0.8: no offsets, heads from 1, None for an empty string.
STAND_IN = """
import os, time
print("noise on standard output")

class DDParser:
    def __init__(self, use_pos=False, model_files_path=None):
        self.log = model_files_path

    def parse(self, inputs):
        if not all(inputs):
            return None
        if self.log:
            with open(self.log, "a", encoding="utf-8") as log:
                log.writelines(text + "\\n" for text in inputs)
        return [self.tree(text) for text in inputs]

    def tree(self, text):
        if text == "hang":
            time.sleep(60)
        if text == "kill":
            os.kill(os.getpid(), 9)
        if text == "fail":
            raise MemoryError("out of memory")
        words = [text[at : at + 2] for at in range(0, len(text), 2)]
        words = ["other"] if text == "wrong" else words
        heads = [*range(2, len(words) + 1), 0]
        return {"word": words, "postag": ["n"] * len(words), "head": heads,
                "deprel": ["ATT" if head else "HED" for head in heads]}
"""


@pytest.fixture
def python(tmp_path):
    venv.create(tmp_path / "env")
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "ddparser.py").write_text(STAND_IN)
    return str(tmp_path / "env" / "bin" / "python")


def test_the_worker_parses_sentence_by_sentence(python):
    text = "\n 北京  银行。 广西"
    blank, words = DDParserWorker(python, None, 30).parse([BLANK(" "), BLANK(text)])
    assert blank == []
    arcs = [(text[word.start : word.end], word.head) for word in words]
    assert arcs == [("北京", 1), ("", 2), ("银行", 3), ("。", None), ("广西", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hang", "no answer in 3 seconds"),
        ("kill", "killed by signal 9"),
        ("fail", "(?s)exited with 1.*MemoryError: out of memory"),
        ("wrong", "do not spell the text"),
    ],
)
def test_a_failing_worker_gives_the_true_cause_and_starts_again(python, text, message):
    source = DDParserWorker(python, None, 3)
    with pytest.raises(MpbcnerError, match=message):
        source.parse([BLANK(text)])
    assert len(source.parse([BLANK("北京")])[0]) == 1


@pytest.mark.parametrize(
    ("interpreter", "message"),
    [
        (None, "has no interpreter.*ddparser-requirements.txt"),
        ("absent/python", "Cannot start DDParser with absent/python: No such file"),
        (sys.executable, "No module named 'ddparser'"),
    ],
)
def test_a_missing_worker_gives_the_true_cause(interpreter, message):
    with pytest.raises(MpbcnerError, match=message):
        DDParserWorker(interpreter, None, 30).parse([BLANK("北京")])


def test_training_parses_each_text_once(encoder, python, tmp_path, monkeypatch):
    log = tmp_path / "parsed"
    graph = {"@misc": "mpbcner.DDParser.v1", "python": "absent", "model": str(log)}
    monkeypatch.setenv(PYTHON_VARIABLE, python)
    dev = [RECORDS[0], RECORDS[0] | {"text": TEXTS[0] + "了"}]
    nlp = fit_tiny(encoder, steps=BY_HEART, settings={"graph": graph}, dev=dev)
    assert sorted(log.read_text(encoding="utf-8").splitlines()) == sorted([*TEXTS, dev[1]["text"]])
    assert found(nlp(TEXTS[1])) == gold(RECORDS[1])
    copy = pickle.loads(pickle.dumps(nlp))
    assert scored(copy(TEXTS[1])) == scored(nlp(TEXTS[1]))
    docs = nlp.pipe(TEXTS, n_process=2, batch_size=1)
    assert [found(doc) for doc in docs] == [gold(one) for one in RECORDS]


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    """A spaCy parser that hangs each character on the next."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("zh")
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    data = []
    for doc in map(nlp.make_doc, TEXTS):
        heads = [*range(1, len(doc)), len(doc) - 1]
        deps = ["next"] * (len(doc) - 1) + ["ROOT"]
        data.append(Example.from_dict(doc, {"heads": heads, "deps": deps}))
    optimizer = nlp.initialize(lambda: data)
    for _ in range(20):
        nlp.update(data, sgd=optimizer)
    folder = tmp_path_factory.mktemp("parser")
    nlp.to_disk(folder)
    return folder


def test_a_spacy_parsers_arcs_follow_the_text(parser):
    source = SpacyParser(str(parser))
    source.initialize()
    text = f"{TEXTS[4]}{TEXTS[2]}"
    empty, words = source.parse([BLANK(""), BLANK(text)])
    assert empty == [] and [text[word.start : word.end] for word in words] == list(text)
    assert [word.head for word in words] == [*range(1, 7), None, *range(8, 17), None]


def test_the_paper_preset_saves_its_parser_inside(encoder, parser, tmp_path):
    own = shutil.copytree(parser, tmp_path / "parser")
    nlp = fit_tiny(encoder, steps=200, preset="paper", overrides={"paths.parser": str(own)})
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(own)
    blueprint = json.loads((tmp_path / "saved" / "mpbcner" / "network.json").read_text())
    assert blueprint["graph_labels"]["relations"] == ["next"]
    for copy in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        assert [found(doc) for doc in copy.pipe(TEXTS)] == [gold(one) for one in RECORDS]


def test_the_paper_preset_says_how_to_get_a_parser(encoder, tmp_path):
    with pytest.raises(MpbcnerError, match="spacy download zh_core_web_sm") as refusal:
        fit_tiny(encoder, preset="paper", overrides={"paths.parser": str(tmp_path / "absent")})
    key, value = str(refusal.value).split("'")[-2].split("=")
    nlp = fit_tiny(encoder, preset="paper", overrides={key: json.loads(value)})
    assert nlp.config["components"]["mpbcner"]["model"]["graph"] == {"@misc": "mpbcner.Words.v1"}
    BLANK.to_disk(tmp_path)
    with pytest.raises(MpbcnerError, match="has no parser"):
        fit_tiny(encoder, preset="paper", overrides={"paths.parser": str(tmp_path)})


def test_a_docs_own_arcs_come_from_a_parser_earlier_in_the_pipeline(encoder, parser):
    nlp = spacy.load(parser)
    model = {"encoder": str(encoder), "graph": {"@misc": "mpbcner.DocArcs.v1"}}
    nlp.add_pipe("mpbcner", config={"model": model})
    with nlp.select_pipes(disable="parser"):
        optimizer = nlp.initialize(lambda: examples(nlp))
    with pytest.raises(MpbcnerError, match="annotating_components"):
        nlp.update(examples(nlp), sgd=optimizer, exclude=["parser"])
    for _ in range(120):
        nlp.update(examples(nlp), sgd=optimizer, exclude=["parser"], annotates=["parser"])
    assert [found(doc) for doc in nlp.pipe([*TEXTS, ""])] == [*map(gold, RECORDS), set()]

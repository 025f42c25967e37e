import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.corpus.opening import read_corpus
from spacy_mpbcner.corpus.picking.coverage import choose_covering
from spacy_mpbcner.corpus.picking.pool import draw_pool, pick_varied
from spacy_mpbcner.corpus.picking.ranking import rank_texts
from spacy_mpbcner.corpus.source import ReadOptions
from spacy_mpbcner.workflow.predict import prediction
from spacy_mpbcner.workflow.suggest.suggesting import pick_doubtful

from .helpers import RECORDS, TEXTS, gold, read_jsonl, record, write_jsonl


def test_a_first_batch_skips_near_repeats_and_ignores_spans(cli, tmp_path):
    near = [record(f"{TEXTS[1]}{number}", ("武汉", "LOC")) for number in range(9)]
    pool = write_jsonl(tmp_path / "pool.jsonl", [*near, *RECORDS[:1], {"text": " "}])
    cli("suggest", pool, "-n", 5, "-o", tmp_path / "out.jsonl")
    picks = read_jsonl(tmp_path / "out.jsonl")
    assert len(picks) == 5 and not any(one["spans"] for one in picks)
    assert TEXTS[0] in [one["text"] for one in picks[:2]]


def test_labelled_texts_may_come_as_records():
    pool = [Record("北京银行"), Record("武汉分行")]
    done = [Record("北京银行", [Entity(0, 2, "LOC")])]
    assert draw_pool(pool, done, 9) == pick_varied(pool, 1, done) == pool[1:]


def test_doubt_about_a_new_string_comes_first(trained, monkeypatch):
    scores = {"北京一": 0.5, "北京二": 0.45, "广西三": 0.75, "武汉四": 0.99}

    def predict(nlp, pool):
        return [Record(one.text, [Entity(0, 2, "LOC", scores[one.text])]) for one in pool]

    monkeypatch.setattr(prediction, "predict_records", predict)
    picks = pick_doubtful(trained, map(Record, scores), 3, [])
    assert [(one.text, len(one.entities)) for one in picks] == [
        ("北京一", 1),
        ("广西三", 1),
        ("北京二", 0),
    ]
    assert trained.get_pipe("mpbcner").threshold == 0.5


def named(text, label, score=None, size=2):
    return Record(text, [Entity(0, size, label, score)])


def ranked(read, done=(), labels=()):
    return [one.text for one in rank_texts(read, labels, done)]


def test_a_rare_label_comes_first_even_below_the_threshold():
    read = [named("北京", "LOC", 0.5), named("张三", "PER", 0.05)]
    assert ranked(read) == ["北京", "张三"]
    assert ranked(read, [named("武汉", "LOC")] * 30) == ["张三", "北京"]


def test_a_label_gives_way_as_its_picks_add_up():
    read = [named(text, "LOC", 0.5) for text in ("北京", "武汉", "广西", "青海")]
    assert ranked([*read, named("张三", "PER", 0.2)]).index("张三") == 2


def test_doubt_is_weighed_by_length_but_a_fragment_gains_nothing():
    long, short, bare = "北京" + "。" * 60, "武汉" + "。" * 18, "广西"
    read = [named(long, "LOC", 0.5), named(short, "LOC", 0.25), named(bare, "LOC", 0.1)]
    assert ranked(read) == [short, bare, long]


@pytest.mark.parametrize(("known", "new"), [("北京", "武汉"), ("listen", "silent"), ("120", "201")])
def test_a_name_that_is_labelled_already_counts_for_less(known, new):
    read = [named(known, "X", 0.5, len(known)), named(new, "X", 0.3, len(new))]
    assert ranked(read) == [known, new]
    assert ranked(read, [named(known, "X", size=len(known))]) == [new, known]


def test_new_wording_is_sought_while_a_label_has_no_example():
    read = [named("广西", "LOC", 0.5), Record("口服阿莫西林胶囊"), Record("口服阿莫西林胶囊。")]
    done = [named("武汉", "LOC")] * 30
    assert ranked(read, done, ["LOC"])[0] == "广西"
    assert ranked(read, done, ["LOC", "DRUG"])[:2] == ["口服阿莫西林胶囊", "广西"]


def test_the_excluded_files_tell_which_label_is_rare(cli, saved, tmp_path, monkeypatch):
    guesses = [named("北京", "LOC", 0.5), named("工行", "ORG", 0.5)]
    monkeypatch.setattr(prediction, "predict_records", lambda nlp, pool: guesses)
    pool = write_jsonl(tmp_path / "pool.jsonl", [{"text": one.text} for one in guesses])
    command = ["suggest", saved, pool, "-n", 1, "-o", "-", "--to", "inline", "--exclude"]
    for common, rare in [("LOC", "ORG"), ("ORG", "LOC")]:
        done = write_jsonl(tmp_path / "done.jsonl", [record("武汉", ("武汉", common))])
        assert rare in cli(*command, done).out
    faulty = [{"text": "武汉", "spans": [{"start": 0, "end": 9, "label": "LOC"}]}]
    assert "do not steer" in cli(*command, write_jsonl(tmp_path / "bad.jsonl", faulty)).err


@pytest.mark.parametrize("to", ["jsonl", "doccano", "label-studio", "inline"])
def test_picks_come_marked_and_go_back_into_exclude(cli, saved, corpus, tmp_path, to):
    first, second = tmp_path / "first", tmp_path / "second"
    cli("suggest", saved, corpus, "-n", 3, "-o", first, "--to", to)
    told = cli("suggest", saved, corpus, "-n", 3, "-o", second, "--to", to, "--exclude", first)
    assert "only 2 texts left" in told.err
    reading = ReadOptions(format=to)
    picks = [one for path in (first, second) for one in read_corpus(path, reading)]
    marked = {one.text: {entity.key for entity in one.entities} for one in picks}
    assert marked == {one["text"]: gold(one) for one in RECORDS}
    rest = ["suggest", corpus, "-n", 1, "-o", "-", "--exclude", corpus]
    assert "no text left" in cli(*rest, status=1).err


def test_earlier_picks_are_excluded_whatever_the_input_needed(cli, tmp_path):
    source, first = tmp_path / "in.csv", tmp_path / "first.txt"
    source.write_text("内容\n根据审[2019]3号办理\n北京银行设立分行\n", encoding="gb18030")
    command = ["suggest", source, "--encoding", "gb18030", "--column", "内容", "--to", "inline"]
    cli(*command, "-n", 2, "-o", first)
    assert "no text left" in cli(*command, "-n", 1, "-o", "-", "--exclude", first, status=1).err
    assert "IN alone" in cli(*command, "-n", 1, "-o", "-", "--exclude", source, status=1).err


def test_a_passage_that_holds_an_excluded_text_is_skipped():
    first, second = "北京银行在广西设立了分行。", "他去了武汉。\n又回来了。"
    document = [Record(f"通知。{first} {second}")]
    assert not draw_pool(document, [first], 9) and not draw_pool(document, [second], 9)
    assert draw_pool(document, ["通知。", f"{first}然后撤销了。"], 9)


def test_a_long_document_is_offered_in_passages_and_each_only_once():
    text = "".join(f"  第{number}条，{'规定' * 40}。\r\n" for number in range(12))
    document = Record(text, [], {"file": "a.txt", "partial": True})
    pool = draw_pool([document], [], 99)
    assert len(pool) == 6 and all(one.extra.keys() == {"file", "passage"} for one in pool)
    assert all(text[int(one.extra["passage"][2:]) :].startswith(one.text) for one in pool)
    assert len(draw_pool([document], [pool[0].text.replace("\r\n", "  ")], 99)) == 5
    assert not draw_pool([document], [text], 99)
    assert draw_pool([document], [], 2) == pool[:2]


@given(st.lists(st.dictionaries(st.integers(0, 5), st.integers(0, 9)), max_size=8))
def test_the_lazy_choice_is_the_plain_greedy_one(items):
    chosen = choose_covering(items, 99)
    for step, index in enumerate(chosen):
        covered = [key for earlier in chosen[:step] for key in items[earlier]]
        rest = sorted(chosen[step:])
        assert rest[choose_covering([items[one] for one in rest], 1, covered)[0]] == index
    assert sorted(chosen) == list(range(len(items)))

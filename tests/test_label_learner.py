"""The labelling page's background work, a turn at a time, in this process."""

import json
from contextlib import contextmanager

import pytest
import spacy

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.project.learner import finishing, turns
from spacy_mpbcner.project.review import showing
from spacy_mpbcner.project.review.results import register_records
from spacy_mpbcner.project.store import documents, passages, types
from spacy_mpbcner.project.store.database import count_up, read_note, write_note
from spacy_mpbcner.workflow.labelling.learner_process import PipelineMaker

from .helpers import MODEL, TINY, found
from .projects import confirm, mentions_in, new_project

pytestmark = pytest.mark.filterwarnings("ignore::spacy_mpbcner.MpbcnerWarning")
TEXTS = [f"{who}{when}去了武汉。" for when in ("今天", "昨天", "", "此") for who in "他她人"]


@contextmanager
def learning(tmp_path, encoder, texts=TEXTS, steps=30, start=None, **overrides):
    overrides |= TINY | {"training.max_steps": steps, f"{MODEL}.start": start and str(start)}
    options = {"encoder": encoder, "overrides": overrides}
    with new_project(tmp_path / "project", texts, ["地名"], **options) as (workers, db):
        yield turns.Learner(db, workers.session.folder, PipelineMaker(options)), db


def guesses(db, number):
    passage, names = showing.opened(db, number), {one.id: one.name for one in types.list_types(db)}
    assert not passage["waiting"]
    return {(passage["text"][s["start"] : s["end"]], names[s["type"]]) for s in passage["spans"]}


def test_it_learns_picks_scores_and_finds_a_slip(tmp_path, encoder):
    with learning(tmp_path, encoder) as (worker, db):
        worker.take_turn()
        status = showing.overview(db, "zh")["model"]
        assert "需要样本" in status["no_names"] and not status["can_guess"]
        for number in range(1, 9):
            confirm(db, number, ("武汉", "地名"))
        confirm(db, 9)
        worker.take_turn()
        [picked] = passages.upcoming(db, 1)
        assert guesses(db, picked) == {("武汉", "地名")}
        assert db.execute("SELECT turn FROM passages WHERE id = ?", [picked]).fetchone()[0] < 0
        score = read_note(db, "score")
        # Held out, it is right but for the slip.
        assert score["interval"][0] < score["f1"] == pytest.approx(16 / 17)
        assert passages.find_passages(db, "disputed") == [9]
        assert read_note(db, "model") == {
            **{"activity": "idle", "progress": None, "trained_on": 9},
            **{"can_guess": True, "no_names": None, "problem": None},
        }


def test_a_type_with_no_example_is_marked_from_its_name(tmp_path, encoder, start):
    eager = {"components.mpbcner.threshold": 0.0}
    with learning(tmp_path, encoder, steps=1, start=start, **eager) as (worker, db):
        worker.take_turn()
        assert {name for _, name in guesses(db, 1)} == {"地名"}
        for number in (1, 2, 3):
            confirm(db, number, ("武汉", "地名"))
        types.add_type(db, "人")
        assert showing.opened(db, 4)["waiting"]
        worker.take_turn()
        assert read_note(db, "model")["trained_on"] == 3
        assert {name for _, name in guesses(db, *passages.upcoming(db, 1))} == {"地名", "人"}


def test_it_learns_from_the_bundled_start_unless_told_otherwise(encoder, start, monkeypatch):
    monkeypatch.setattr("spacy_mpbcner.model.network.pointer.start.BUNDLED", start)
    own, record = [types.Type(1, "地名", "")], Record("武汉", [Entity(0, 2, "地名")])
    warm = {key: value for key, value in TINY.items() if key != f"{MODEL}.start"}
    for given, is_warm in (warm, True), (TINY, False):
        options = {"encoder": encoder, "overrides": given | {"training.max_steps": 1}}
        nlp, _ = PipelineMaker(options).from_examples(own, [record], "fast", lambda _: None)
        assert nlp.get_pipe("mpbcner").holder.network.is_warm == is_warm


def test_a_failure_is_told_once_and_can_be_tried_again(tmp_path, encoder):
    with learning(tmp_path, tmp_path / "encoder", steps=1) as (worker, db):
        (tmp_path / "encoder").mkdir()
        for number in (1, 2, 3):
            confirm(db, number, ("武汉", "地名"))
        write_note(db, "finishing", True)
        worker.take_turn()
        (tmp_path / "encoder").rmdir()
        (tmp_path / "encoder").symlink_to(encoder)
        worker.take_turn()
        overview = showing.overview(db, "zh")
        assert "无法加载编码器" in overview["model"]["problem"] and not overview["finishing"]
        count_up(db, "retries")
        worker.take_turn()
        assert read_note(db, "model")["problem"] is None


def test_a_stopped_final_run_goes_on_without_training_again(tmp_path, encoder, monkeypatch):
    read, guess = [], PipelineMaker.guess

    def read_and_stop(maker, own, texts):
        read.extend(texts)
        write_note(db, "finishing", len(read) != 6)
        return guess(maker, own, texts)

    monkeypatch.setattr(turns, "TICK", -1)
    monkeypatch.setattr(finishing, "_BATCH", 10)
    monkeypatch.setattr(PipelineMaker, "guess", read_and_stop)
    with learning(tmp_path, encoder, [*TEXTS[:6], "\n".join(TEXTS[:3])]) as (worker, db):
        for number in range(1, 7):
            confirm(db, number, ("武汉", "地名"))
        write_note(db, "finishing", True)
        worker.take_turn()
        assert len([*documents.whole_documents(db, unread=True)]) == 1
        monkeypatch.delattr(PipelineMaker, "from_examples")
        write_note(db, "finishing", True)
        worker.take_turn()
        assert len(read) == 9 and not read_note(db, "finishing")
        assert mentions_in([*register_records(db)][-1]) == [("武汉", "地名")] * 3
    saved = spacy.load(tmp_path / "project" / "model")
    assert saved.config["training"]["before_update"] is None
    assert found(saved(TEXTS[0])) == {(5, 7, "地名")}


def test_train_and_evaluate_take_a_project(tmp_path, encoder, cli):
    with learning(tmp_path, encoder) as (_, db):
        types.change_type(db, *types.list_types(db), "地名", "武汉北京")
        types.add_type(db, "没有例子")
        confirm(db, 1, ("武汉", "地名"))
        quick = ["--encoder", encoder, "--set", "training.max_steps=1"]
        cli("train", tmp_path / "project", "-o", tmp_path / "model", *quick)
    assert spacy.load(tmp_path / "model").get_pipe("mpbcner").label_data == {"地名": "武汉北京"}
    scores = cli("evaluate", tmp_path / "model", tmp_path / "project", "--json").out
    assert json.loads(scores)["gold"] == 1


def test_spacys_reader_takes_a_project(tmp_path):
    with new_project(tmp_path / "project", TEXTS, ["地名"]) as (_, db):
        confirm(db, 2, ("武汉", "地名"))
    read = spacy.registry.readers.get("mpbcner.TrainCorpus.v1")(tmp_path / "project")
    [example] = read(spacy.blank("zh"))
    assert (example.text, found(example.reference)) == (TEXTS[1], {(5, 7, "地名")})

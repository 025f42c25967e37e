import json
import subprocess
import sys
import time
from subprocess import PIPE

import pytest

from spacy_mpbcner.workflow.predict import prediction
from spacy_mpbcner.workflow.predict.journal import Journal

from .helpers import TEXTS, fit_tiny, read_jsonl, write_jsonl

INPUT = [{"id": number, "text": text} for number, text in enumerate([*TEXTS, "", "\u2028"] * 3)]


def done_in(folder):
    return (folder / "out.jsonl.partial").read_bytes().count(b"\n")


@pytest.fixture
def predicted(monkeypatch):
    """The ids of the records that reach the model in this process."""
    ids, predict = [], prediction.predict_records

    def noting(nlp, records, *more):
        return predict(nlp, (ids.append(one.extra["id"]) or one for one in records), *more)

    monkeypatch.setattr(prediction, "predict_records", noting)
    return ids


@pytest.fixture
def stopped(cli, saved, tmp_path, monkeypatch):
    """The arguments of a run that stopped at a broken line, which has since been mended."""
    monkeypatch.setattr(prediction, "_BATCH_CHARACTERS", 20)

    def run(*options):
        source = write_jsonl(tmp_path / "in.jsonl", [*INPUT[:12], {"text": 5}])
        arguments = ["predict", saved, source, "-o", tmp_path / "out.jsonl", *options]
        assert "Give --resume" in cli(*arguments, status=1).err
        assert 3 <= done_in(tmp_path) <= 12 < len(INPUT)
        write_jsonl(source, INPUT)
        return arguments

    return run


@pytest.mark.parametrize("torn", [b"", b'{"id": 11, "text": "\xe5', b"\0\0\0\n"])
@pytest.mark.parametrize("to", ["jsonl", "label-studio"])
def test_a_resumed_run_gives_what_an_unbroken_one_does(cli, stopped, predicted, tmp_path, torn, to):
    arguments, done = stopped("--to", to), done_in(tmp_path)
    predicted.clear()
    with open(tmp_path / "out.jsonl.partial", "ab") as partial:
        partial.write(torn)
    assert f": {len(INPUT)}" in cli(*arguments, "--resume").err
    assert predicted == [*range(done, len(INPUT))]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]
    resumed = (tmp_path / "out.jsonl").read_bytes()
    cli(*arguments, "--overwrite")
    assert resumed == (tmp_path / "out.jsonl").read_bytes()


def test_only_the_same_model_and_input_are_resumed(cli, stopped, encoder, tmp_path):
    arguments = stopped()
    kept = (tmp_path / "out.jsonl.partial").read_bytes()
    assert "holds a run that stopped" in cli(*arguments, status=1).err
    assert "another pipeline" in cli(*arguments, "--resume", "--threshold", 0.2, status=1).err
    fit_tiny(encoder).to_disk(tmp_path / "other")
    other = ["predict", tmp_path / "other", *arguments[2:], "--resume"]
    assert "another pipeline" in cli(*other, status=1).err
    for changed in (INPUT[:2], [*INPUT[:2], INPUT[2] | {"id": 99}, *INPUT[3:]]):
        write_jsonl(tmp_path / "in.jsonl", changed)
        assert "Record 3 of" in cli(*arguments, "--resume", status=1).err
    with Journal(tmp_path / "out.jsonl").locked():
        assert "Another run" in cli(*arguments, "--resume", status=1).err
    assert (tmp_path / "out.jsonl.partial").read_bytes() == kept


def test_processes_give_what_one_does(cli, stopped, tmp_path):
    rules = tmp_path / "rules.csv"
    rules.write_text("label,text,rule,name\nSITE,分行,always,广西分行\n", encoding="utf-8")
    arguments = stopped("--rules", rules)
    cli(*arguments, "--resume", "--processes", 2)
    shared = (tmp_path / "out.jsonl").read_bytes()
    cli(*arguments, "--overwrite")
    assert shared == (tmp_path / "out.jsonl").read_bytes() and "广西分行" in shared.decode()
    arguments += ["--overwrite", "--processes", 3]
    assert "A GPU takes one" in cli(*arguments, "--gpu-id", 0, status=1).err


@pytest.mark.parametrize("processes", ["1", "2"])
def test_a_killed_run_loses_and_repeats_nothing(cli, saved, predicted, tmp_path, processes):
    records = [{"id": number, "text": TEXTS[number % 4] * 9} for number in range(600)]
    output, partial = tmp_path / "out.jsonl", tmp_path / "out.jsonl.partial"
    command = [sys.executable, "-m", "spacy_mpbcner", "predict", saved, "-", "-o", output]
    with subprocess.Popen([*command, "--processes", processes], stdin=PIPE, stdout=PIPE) as run:
        # Standard input stays open, so the run cannot end by itself.
        run.stdin.write("".join(json.dumps(one) + "\n" for one in records).encode())
        run.stdin.flush()
        deadline = time.monotonic() + 120
        while not (partial.exists() and done_in(tmp_path)) and time.monotonic() < deadline:
            time.sleep(0.05)
        run.kill()
        run.communicate(timeout=60)  # It ends once no child holds the pipe.
    assert 0 < (done := done_in(tmp_path)) < 600 and not output.exists()
    cli("predict", saved, write_jsonl(tmp_path / "in.jsonl", records), "-o", output, "--resume")
    assert [one["id"] for one in read_jsonl(output)] == list(range(600))
    assert predicted == [*range(done, 600)]


def test_a_stopped_run_is_kept_until_the_new_input_has_been_read(cli, stopped, tmp_path):
    arguments, partial = [*stopped(), "--overwrite"], tmp_path / "out.jsonl.partial"
    kept = partial.read_bytes()
    assert "destroy the input" in cli(*arguments[:2], partial, *arguments[3:], status=1).err
    write_jsonl(tmp_path / "in.jsonl", [*INPUT[3:9], {"text": 5}])
    assert "line 7" in cli(*arguments, status=1).err
    (tmp_path / "in.jsonl").unlink()
    assert "Cannot read" in cli(*arguments, status=1).err
    assert partial.read_bytes() == kept
    write_jsonl(tmp_path / "in.jsonl", INPUT[3:])
    cli(*arguments)
    assert [one["id"] for one in read_jsonl(tmp_path / "out.jsonl")] == [*range(3, len(INPUT))]


def test_a_file_that_only_has_the_journals_name_is_left_alone(cli, saved, corpus, tmp_path):
    (mine := tmp_path / "out.jsonl.partial").write_text("mine")
    cli("predict", saved, corpus, "-o", tmp_path / "out.jsonl", "--overwrite", status=1)
    assert mine.read_text() == "mine"

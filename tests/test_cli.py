import json
import os
import subprocess
import sys

import pytest
import spacy

from spacy_mpbcner.workflow.train import training

from .helpers import (
    BY_HEART,
    RECORDS,
    TEXTS,
    TINY,
    found,
    gold,
    read_jsonl,
    record,
    set_options,
    write_jsonl,
)


def train_arguments(encoder, steps=2):
    settings = TINY | {"training.max_steps": steps}
    return ["--encoder", encoder, *set_options(settings)]


def test_train_takes_several_files_and_writes_a_pipeline(cli, encoder, tmp_path):
    first = write_jsonl(tmp_path / "a.jsonl", RECORDS[:2])
    cli("convert", write_jsonl(tmp_path / "b.jsonl", RECORDS[2:]), "-o", tmp_path / "b.spacy")
    labels = tmp_path / "labels.json"
    labels.write_text('{"LOC": "地点"}', encoding="utf-8-sig")
    output = tmp_path / "new" / "model"
    arguments = ["--labels", labels, *train_arguments(encoder, BY_HEART)]
    messages = cli("train", first, tmp_path / "b.spacy", "-o", output, *arguments).err
    assert "Mentions: LOC 4, ORG 5, PRODUCT 1." in messages
    nlp = spacy.load(output)
    assert [found(doc) for doc in nlp.pipe(TEXTS)] == [gold(one) for one in RECORDS]
    assert nlp.get_pipe("mpbcner").label_data["LOC"] == "地点"
    assert os.listdir(output.parent) == ["model"]


def test_train_replaces_only_a_pipeline_and_only_when_asked(cli, encoder, corpus, tmp_path):
    output = tmp_path / "model"
    arguments = ["train", corpus, *train_arguments(encoder), "-o"]
    cli(*arguments, output)
    (output / "labels.jsonl").touch()
    assert "holds labels.jsonl" in cli(*arguments, output, "--overwrite", status=1).err
    (output / "labels.jsonl").unlink()
    assert "--overwrite" in cli(*arguments, output, status=1).err
    assert "not a pipeline" in cli(*arguments, output / "vocab", "--overwrite", status=1).err
    before = spacy.load(output).to_bytes()
    cli(*arguments, output, "--overwrite", "--seed", 5)
    assert spacy.load(output).to_bytes() != before


def test_a_stopped_run_leaves_the_old_pipeline_whole(cli, encoder, corpus, tmp_path, monkeypatch):
    def interrupt(*args, **kwargs):
        raise KeyboardInterrupt

    arguments = ["train", corpus, *train_arguments(encoder), "-o", tmp_path / "model"]
    cli(*arguments)
    before = spacy.load(tmp_path / "model").to_bytes()
    monkeypatch.setattr(training, "train", interrupt)
    cli(*arguments, "--overwrite", "--seed", 5, status=130)
    assert spacy.load(tmp_path / "model").to_bytes() == before
    assert sorted(os.listdir(tmp_path)) == ["model", "train.jsonl"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "bad.jsonl is empty"), ('{"text": "a", "spans": []}\n{"text": 1}', "bad.jsonl, line 2")],
)
def test_train_names_the_bad_file(cli, corpus, tmp_path, content, message):
    (tmp_path / "bad.jsonl").write_text(content)
    errors = cli("train", corpus, tmp_path / "bad.jsonl", "-o", tmp_path / "model", status=1).err
    assert message in errors and len(errors.splitlines()) == 1
    assert not (tmp_path / "model").exists()


def test_predict_gives_one_record_for_each_and_passes_keys_through(cli, saved, tmp_path):
    records = [{"id": 7, "text": TEXTS[0]}, {"text": ""}, RECORDS[4] | {"meta": {"页": 2}}]
    cli("predict", saved, write_jsonl(tmp_path / "in", records), "-o", tmp_path / "out.jsonl")
    first, *others = read_jsonl(tmp_path / "out.jsonl")
    assert first["id"] == 7 and gold(first) == gold(RECORDS[0])
    assert [span["text"] for span in first["spans"]] == ["北京银行", "北京", "广西"]
    assert all(0.5 <= span["score"] <= 1 for span in first["spans"])
    assert others == [{"text": "", "spans": []}, records[2]]


def test_predict_takes_a_threshold(cli, saved, corpus):
    usual, low = (cli("predict", saved, corpus, "-o", "-", "--threshold", p).out for p in (0.5, 0))
    assert low.count("score") > usual.count("score") == 10


def test_predict_is_a_filter_under_any_locale(saved):
    printed = subprocess.check_output(
        [sys.executable, "-m", "spacy_mpbcner", "predict", saved, "-", "-o", "-"],
        input=f"\ufeff{TEXTS[0]}\r\n\r\n{TEXTS[2]}".encode(),
        env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    )
    records = [json.loads(line) for line in printed.splitlines()]
    assert [one["text"] for one in records] == [TEXTS[0], "", TEXTS[2]]
    assert gold(records[0]) == gold(RECORDS[0])


def test_evaluate_counts_a_label_that_the_model_lacks_as_missed(cli, saved, tmp_path):
    unknown = record(TEXTS[4], ("今天", "时间"), ("会议", "时间"))
    path = write_jsonl(tmp_path / "gold.jsonl", [*RECORDS[:4], unknown])
    output = cli("evaluate", saved, path, "--json")
    scores = json.loads(output.out)
    assert (scores["precision"], scores["recall"]) == (1, 10 / 12)
    assert (scores["nested"]["gold"], scores["labels"]["时间"]["f1"]) == (4, 0)
    assert "lacks the label 时间" in output.err
    assert cli("evaluate", saved, path).out.splitlines()[-1].split()[1:4] == [
        "100.0",
        "83.3",
        "90.9",
    ]


def test_evaluate_shows_no_row_for_what_neither_side_has(cli, saved, tmp_path):
    path = write_jsonl(tmp_path / "gold.jsonl", [record(TEXTS[4], ("今天", "时间"))])
    names = [line.split()[0] for line in cli("evaluate", saved, path).out.splitlines()]
    assert names == ["label", "时间", "(all)"]


def test_a_folder_that_is_no_pipeline_gets_one_message(cli, corpus, tmp_path):
    assert "is not a pipeline" in cli("evaluate", tmp_path, corpus, status=1).err
    spacy.blank("zh").to_disk(tmp_path / "blank")
    assert "one mpbcner component" in cli("evaluate", tmp_path / "blank", corpus, status=1).err
    (tmp_path / "blank" / "meta.json").write_text("{")
    assert "Cannot load the pipeline" in cli("evaluate", tmp_path / "blank", corpus, status=1).err


def test_a_failed_write_leaves_the_old_output_whole(cli, corpus, tmp_path):
    output = write_jsonl(tmp_path / "out.jsonl", RECORDS[:1])
    assert "--overwrite" in cli("convert", corpus, "-o", output, status=1).err
    corpus.write_bytes(corpus.read_bytes() + b'{"text": ')
    assert "line 6" in cli("convert", corpus, "-o", output, "--overwrite", status=1).err
    assert read_jsonl(output) == RECORDS[:1]
    assert sorted(os.listdir(tmp_path)) == ["out.jsonl", "train.jsonl"]


def test_an_output_with_no_known_suffix_asks_for_its_format(cli, corpus, tmp_path):
    assert "--to" in cli("convert", corpus, "-o", tmp_path / "out", status=1).err


def test_sample_takes_the_rarest_label_first_and_stops_at_k(cli, tmp_path):
    common = [record(f"北京{n}", ("北京", "LOC")) for n in range(30)]
    rare = [record(f"北京银行{n}", ("北京银行", "ORG"), ("北京", "LOC")) for n in range(6)]
    path = write_jsonl(tmp_path / "all.jsonl", [*common, *rare, record("没有")])

    def sample(*arguments):
        output = cli("sample", path, "-o", "-", *arguments)
        return [json.loads(line) for line in output.out.splitlines()], output.err

    four, _ = sample("-k", 4)
    assert len(four) == 4 and all(one in rare for one in four)
    assert four == sample("-k", 4, "--seed", 0)[0] != sample("-k", 4, "--seed", 1)[0]
    test_set = write_jsonl(tmp_path / "test.jsonl", rare[:3])
    ten, messages = sample("-k", 10, "--exclude", test_set)
    assert len(ten) == 10 and not any(one in rare[:3] for one in ten)
    assert "ORG has only 3 mentions" in messages and "LOC 10, ORG 3" in messages


def test_sample_excludes_the_texts_of_a_bracket_file_and_misses_their_labels(cli, tmp_path):
    (tmp_path / "all").write_text("[北京](LOC)很大\n[张三](PER)来了\n", encoding="utf-8")
    (tmp_path / "test").write_text("[张三](PER)来了\n没有\n也没有\n", encoding="utf-8")
    output = cli("sample", tmp_path / "all", "-k", 1, "--exclude", tmp_path / "test", "-o", "-")
    assert "张三" not in output.out and "PER has only 0 mentions" in output.err


def test_overwriting_keeps_a_private_file_private(cli, corpus, tmp_path):
    (output := tmp_path / "out.jsonl").touch(0o600)
    cli("convert", corpus, "-o", output, "--overwrite")
    assert output.stat().st_mode & 0o777 == 0o600 and len(read_jsonl(output)) == len(RECORDS)


def test_a_name_that_is_too_long_gets_one_message(cli, corpus, tmp_path):
    long = tmp_path / ("a" * 300 + ".txt")
    assert "Cannot read" in cli("convert", long, "-o", "-", status=1).err
    assert "Cannot write" in cli("convert", corpus, "-o", long, "--to", "bio", status=1).err


def test_files_may_stand_on_both_sides_of_an_option(cli, tmp_path):
    first, second = (write_jsonl(tmp_path / f"{n}.jsonl", [RECORDS[n]]) for n in (0, 1))
    assert cli("check", first, "--lang", "zh", second) == cli("check", first, second)
    for refused in (["check", first, "--no-such-option"], ["--json", "check", first]):
        with pytest.raises(SystemExit):
            cli(*refused)

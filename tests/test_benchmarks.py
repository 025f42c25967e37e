import json
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from benchmarks import (
    accuracy,
    corpora,
    documents,
    grid,
    labelling,
    layout,
    network,
    paper_tables,
    plot,
    repeats,
    report,
    results,
    systems,
    tables,
    verifying,
)
from benchmarks.baselines import cnn
from benchmarks.baselines.bert_crf import flat_levels
from benchmarks.speed import commands, startup
from benchmarks.speed import run as speed
from benchmarks.speed.tables import format_startup
from benchmarks.speed.tables import format_tables as format_speeds
from benchmarks.task import Task
from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.corpus.opening import read_examples
from spacy_mpbcner.corpus.sampling import count_mentions
from spacy_mpbcner.corpus.source import ReadOptions

from .helpers import (
    BY_HEART,
    MODEL,
    RECORDS,
    ROOT,
    TEXTS,
    TINY,
    fit_tiny,
    fit_verified,
    found,
    gold,
    read_jsonl,
    record,
)

SIZES = {"sample_texts": 9, "sample_characters": 1200}
SIZES |= {"train_seconds": 60, "processor": "Z80", "threads": 1}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A corpus in MSRA's layout, whose test sentences also stand in its training file."""
    monkeypatch.setitem(corpora._DEV_SIZES, "msra", 5)
    lines = [f"他去了/o 武汉/ns {number}/o 北京银行/nt\n" for number in range(20)]
    (tmp_path / "msra").mkdir()
    (tmp_path / "msra" / "train.txt").write_text("".join(lines), encoding="utf-8")
    (tmp_path / "msra" / "test_label.txt").write_text("".join(lines[:4]), encoding="utf-8")
    return tmp_path


@pytest.fixture
def measure(folder, encoder):
    def run(*options):
        stored = folder / "results.jsonl"
        command = [folder, "--corpus", "msra", "--system", "cold-fast", "--encoder", encoder]
        accuracy.main(list(map(str, [*command, "--results", stored, *options])))
        return read_jsonl(stored)

    return run


def made_up(f1_by_system):
    return {
        run: {"f1": ({"cold": 0.5} | f1_by_system)[run.system] + run.seed / 100, **SIZES}
        for run in grid.GRIDS["baselines"]
    }


def test_the_pool_holds_no_development_or_test_text(folder):
    pool, dev, test = ({r.text for r in part} for part in corpora.load_corpus(folder, "msra")[:3])
    assert (len(dev), len(test), len(pool | dev | test)) == (5, 4, 20)
    assert not pool & (dev | test)


def test_an_unbalanced_sample_has_ten_of_the_rare_label(folder):
    with (folder / "msra" / "train.txt").open("a", encoding="utf-8") as file:
        file.writelines(f"{number}/o 广西/ns\n" for number in range(60))
    sample = corpora.load_corpus(folder, "msra_unbalanced").sample(40, 0)
    assert count_mentions(sample) == {"ORG": 10, "LOC": 50}


def test_with_no_examples_the_pools_labels_are_named(measure, start):
    settings = json.dumps(TINY | {f"{MODEL}.start": str(start)})
    [result] = measure("-k", 0, "--seeds", 0, "--split", "dev", "--set", settings)
    assert result["sample_texts"] == 0 and result["recall"] > 0 and 0 < result["macro_f1"] <= 1


def test_a_grid_resumes(measure):
    measure("-k", 3, "--seeds", 0)
    stored = measure("-k", 3, "--seeds", 0, 1)
    assert [(one["seed"], one["f1"], one["sample_texts"]) for one in stored] == [
        (0, 1.0, 3),
        (1, 1.0, 3),
    ]


def test_settings_are_tried_on_the_development_set_alone(measure):
    options = ["-k", 3, "--seeds", 0, "--set", json.dumps({"calibration": -30})]
    with pytest.raises(SystemExit):
        measure(*options)
    (trial,) = measure(*options, "--split", "dev")
    assert (trial["scored_texts"], trial["f1"]) == (5, 0)
    assert trial["f1_by_offset"]["3"] == 0


def test_a_grid_refuses_options_that_it_would_ignore(folder, capsys):
    with pytest.raises(SystemExit):
        accuracy.main([str(folder), "--grid", "default", "--split", "dev"])
    assert "leave out split" in capsys.readouterr().err


@pytest.mark.parametrize("system", systems.BASELINES)
def test_a_baseline_learns_nested_entities(encoder, system):
    task = Task(list(read_examples(RECORDS)), None, [], str(encoder), seed=0)
    changes = {"rate": 3e-3, "head_rate": 1e-2, "dropout": 0.0, "base_steps": 200, "calibration": 0}
    decode = systems.train(system, task, changes, None)([*TEXTS, "", " "])
    keys = [{entity.key for entity in entities} for entities in decode(0)]
    assert keys == [*map(gold, RECORDS), set(), set()]
    assert not any(decode(-30))


@pytest.mark.parametrize("system", systems.BASELINES)
def test_a_baseline_takes_a_sentence_longer_than_its_encoder(encoder, system):
    sample = [Record("在" * 700 + "广西", [Entity(700, 702, "LOC")])]
    changes = {"base_steps": 2, "steps_per_1000_characters": 0}
    read = systems.train(system, Task(sample, None, [], str(encoder), seed=0), changes, None)
    [everywhere] = read([sample[0].text])(30)
    assert max(entity.end for entity in everywhere) > 512


def test_a_verifier_on_a_shared_pointer_gives_what_the_whole_preset_gives(encoder):
    task = Task(list(read_examples(RECORDS)), None, [], str(encoder), seed=0)
    whole = {"components.mpbcner_verifier.model.alpha": 0.0, "components.mpbcner_verifier.trust": 1}
    shared, own = (
        [one for entities in systems.train(*system, None)(TEXTS)(3) for one in entities]
        for system in [("no-separation", task, {}), ("cold-verified", task, whole)]
    )
    assert own and [one.key for one in shared] == [one.key for one in own]
    assert [one.score for one in shared] == pytest.approx([one.score for one in own], abs=1e-4)


def test_the_full_data_config_learns(encoder):
    nlp = fit_tiny(encoder, steps=2 * BY_HEART, preset=ROOT / "benchmarks" / "full-data.cfg")
    assert [found(doc) for doc in nlp.pipe(TEXTS)] == [gold(one) for one in RECORDS]


def test_the_full_genia_config_learns(encoder):
    records = [record("il 2 gene acts", ("il 2 gene", "DNA"), ("il 2", "protein"))]
    nlp = fit_verified(
        encoder, records, steps=BY_HEART, preset=ROOT / "benchmarks" / "full-genia.cfg"
    )
    assert nlp.lang == "en" and found(nlp(records[0]["text"])) == gold(records[0])


def test_the_crfs_levels_are_flat_and_innermost_first():
    city, school, hospital, other = (
        Entity(*span, "A") for span in [(0, 2), (0, 4), (0, 8), (8, 14)]
    )
    assert flat_levels([hospital, other, school, city]) == [[city, other], [school], [hospital]]


def test_the_tables_give_means_beside_the_papers():
    printed = tables.format_tables(made_up({"default": 0.7, "bert-crf": 0.6, "spancat": 0.65}))
    ours = "71.0 ± 1.0 | 51.0 ± 1.0 | 61.0 ± 1.0 | 66.0 ± 1.0"
    assert f"| MSRA | 10 | 1,200 | {ours} | 54.3 | 58.3 |" in printed["default"]
    assert "| policy |  | 20 | 71.0 | 51.0 | 66.0 |  |" in printed["headline"]


def test_training_times_are_of_one_machine():
    stored = {run: {"f1": 0.7, **SIZES} for run in grid.GRIDS["default"]}
    stored[results.Run("default", "msra", 500, 0, "test500")]["processor"] = "6502"
    printed = tables.format_tables(stored)["training"]
    assert "time on Z80" in printed and "| MSRA | 100 | 1,200 | 60 s |" in printed
    assert "| 500 |" not in printed


def test_every_stored_result_belongs_to_a_table():
    assert results.read_results().keys() <= {run for runs in grid.GRIDS.values() for run in runs}


def test_the_verifiers_gain_is_taken_sample_by_sample():
    ceiling = dict.fromkeys(verifying.MISTAKES, 0.82) | {"all": 0.9}
    stored = {
        run: {"f1": alone + 0.005, "unverified_f1": alone, "false_hits": [10, 8]}
        | {"ceiling": ceiling, **SIZES}
        for run in grid.GRIDS["verifier"]
        for alone in [0.7 + run.seed / 10]
    }
    printed = paper_tables.format_tables(stored)
    assert "| MSRA | K=50 | +0.5 ± 0.0 | -20% | +10.0 ± 10.0 |" in printed["verifier"]
    assert "| GENIA | 9 sentences | 70.5 |" in printed["papers"]


def test_a_perfect_verifier_mends_each_kind_of_mistake_within_the_candidates():
    right, cut, mislabelled, missed, unproposed = (Entity(n, n + 3, "A") for n in range(0, 25, 5))
    false = {
        "boundary": Entity(5, 7, "A", 0.9),
        "label": Entity(10, 13, "B", 0.9),
        "stray": Entity(30, 32, "A", 0.9),
    }
    true, marked = [right, cut, mislabelled, missed, unproposed], [right, *false.values()]
    candidates = [*marked, cut, missed]
    for kind, added in {"boundary": cut, "label": mislabelled, "missed": missed}.items():
        mended = verifying.mend(true, marked, candidates, [kind])
        assert set(mended) == {*marked, added} - {false.get(kind)}
    assert verifying.mend(true, marked, candidates, ["stray"]) == marked[:3]
    assert set(verifying.mend(true, marked, candidates, verifying.MISTAKES)) == set(true[:4])


def test_false_hits_are_counted_at_the_pointers_recall():
    def spans(*scores):
        return [[Entity(n, n + 1, "A", score) for n, score in enumerate(scores)]]

    record = Record("abcde", [Entity(0, 1, "A"), Entity(1, 2, "A")])
    before, after = spans(0.9, 0.6, 0.7, 0.8, 0.55), spans(0.9, 0.3, 0.4, 0.2, 0.1)
    compared = verifying.compare([record], verifying.Verified(lambda _: after, before, before))
    assert compared["false_hits"] == [3, 1]
    assert (compared["unverified_f1"], compared["ceiling"]["stray"]) == (round(4 / 7, 4), 1)


def test_the_pointer_alone_is_what_default_gives(encoder):
    task = Task(list(read_examples(RECORDS)), None, [], str(encoder), seed=0)
    changes = TINY | {"training.max_steps": 60}
    alone, beside = (systems.train(n, task, changes, None)(TEXTS) for n in ("default", "verified"))
    assert any(alone(0)) and [[one.key for one in own] for own in beside.unverified] == [
        [one.key for one in own] for own in alone(0)
    ]


def test_a_cell_that_lacks_a_sample_shows_no_figure():
    stored = made_up({"default": 0.7, "bert-crf": 0.6, "spancat": 0.65})
    del stored[results.Run("default", "msra", 10, 2, "test500")]
    assert "| MSRA | 10 |  |  | 51.0 ± 1.0 |" in tables.format_tables(stored)["default"]


def test_the_plot_is_drawn(tmp_path):
    plot.draw(made_up({"default": 0.7, "bert-crf": 0.6, "spancat": 0.65}), tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_repeats_are_scored_beside_the_models_own_spans():
    gold = repeats.join([Record("武汉很大", [Entity(0, 2, "LOC")])] * 2)
    scores = dict(repeats.compare([gold], [[Entity(0, 2, "LOC", 0.85)]], nested=False))
    assert [scores[name]["recall"] for name in ("model", "0.8", "0.9")] == [0.5, 1, 0.5]


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is in Linux's unit")
def test_the_documents_benchmark_takes_each_step(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "_NAMES", 10)
    stored = tmp_path / "documents.json"
    documents.main(list(map(str, [saved, "--timed", 4, "--counts", 4, "--results", stored])))
    run = json.loads(stored.read_bytes())
    assert (run["documents"], len(run["seconds"])) == (4, 5) and run["peak_megabytes"]["4"] > 50


def test_the_docs_tables_are_the_stored_results():
    pages = "".join(page.read_text(encoding="utf-8") for page in report.PAGES)
    assert [name for name, table in report.all_tables().items() if table not in pages] == []


def test_the_labelling_loop_is_simulated_once(folder, encoder, monkeypatch):
    sizes = {"_SUGGESTED": (25, 50), "_RANDOM": (70,), "_SCORED_TEXTS": 5, "_THINNING": 1}
    for name, size in sizes.items():
        monkeypatch.setattr(labelling, name, size)
    stored = folder / "labelling.jsonl"
    options = ["--corpus", "msra", "--seeds", 0, "--encoder", encoder, "--results", stored]
    for _ in range(2):
        labelling.main(list(map(str, [folder, *options])))
    [run] = read_jsonl(stored)
    sizes = [(one["picks"], one["texts"]) for one in run["scores"]]
    assert sizes == [("first round", 2), ("suggested", 4), ("random", 6)]
    assert "| MSRA | 3 | suggested |" in labelling.format_table([run] * 3)


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
@pytest.mark.filterwarnings("ignore:.*(fewer than K|starts cold)")
def test_the_speed_benchmark_times_us_and_our_peers(cli, folder, encoder, monkeypatch):
    names, stored = ["ner", "spancat", "bare", "default"], folder / "speed.json"
    # A process takes seconds to start, and one shows that the work can be handed to it.
    pools = iter([lambda *_: ThreadPoolExecutor(1)] * 3 + [ProcessPoolExecutor])
    monkeypatch.setattr(speed, "ProcessPoolExecutor", lambda *given: next(pools)(*given))
    options = ["--encoder", encoder, "--models", folder / "models", "--results", stored]
    speed.main(list(map(str, [folder, *options, "--only", *names, "--repeats", 1])))
    timings = json.loads(stored.read_bytes())["timings"]
    assert list(timings) == names and timings["default"]["f1"] == 1
    assert all(len(own["sentences"]) == len(own["document"]) == 1 for own in timings.values())
    startup.main(list(map(str, [folder, *options, "--only", "default", "--repeats", 1])))
    assert [len(own) for own in json.loads(stored.read_bytes())["seconds"].values()] == [1]
    # `startup` has just shown that a command runs in a process of its own.
    monkeypatch.setattr(commands, "run_command", lambda *words: cli(*words) and 1.0)
    commands.main(list(map(str, [folder, *options, "--only", "default"])))
    run = json.loads(stored.read_bytes())
    assert len(run["training"]) == 3 and "one core" in run["cores"]["default"]


def test_the_fastest_passes_count_in_speeds_and_ratios():
    ours = {"sentences": [150, 250], "document": [190, 120], "batch_size": 16}
    ours |= {"f1": 0.8, "disk_bytes": 2e6}
    theirs = {"sentences": [100, 50], "document": [80, 100], "batch_size": 4}
    printed = format_speeds({"timings": {"default": ours, "ner": theirs}})
    assert "| `default` | 250 | 190 | 16 |" in printed["speeds"]
    assert "| trained | 250 | 2.5 | 80.0 | 2 MB |" in printed["choices"]
    assert "| `default` | 2.5 s |" in format_startup({"seconds": {"default": [3.0, 2.5]}})


def test_each_layout_holds_the_same_entities():
    def names(record):
        return [record.text[one.start : one.end] for one in record.entities]

    spans = [(0, 4, "ORG"), (0, 2, "LOC"), (5, 7, "LOC"), (8, 9, "LOC"), (9, 11, "LOC")]
    record = Record("北京银行在广西和美武汉", [Entity(*span) for span in spans])
    lists = dict(layout.draw_lists([record]))
    assert {*lists["LOC"]} == {"广西", "武汉"} and lists["ORG"] == ["北京银行"]
    for parts in layout.LISTS.values():
        assert names(layout.lay_out("LOC", lists["LOC"], *parts)) == lists["LOC"]
    assert names(layout.wrap(record, 3)) == ["北京银\n行", "北京", "广\n西", "美", "武汉"]


def test_the_layouts_are_scored(trained):
    scores = layout.measure(trained, list(read_examples(RECORDS)))
    assert scores["sentences as they are"]["f1"] == 1
    assert len({own["gold"] for name, own in scores.items() if name.startswith("names")}) == 1


def test_the_network_is_timed_with_no_checkpoint(capsys):
    network.main(["--device", "cpu", "--layers", "1", "--texts", "3", "--steps", "1"])
    assert capsys.readouterr().out.count("characters a second") == 2


def test_the_cnn_learns_a_teachers_labels():
    lessons = list(read_examples(RECORDS[:2] * 15, ReadOptions(), "lessons"))
    assert found(cnn.train(lessons, 20_000)(TEXTS[0])) == gold(RECORDS[0])

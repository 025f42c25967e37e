import json

import pytest

from .helpers import record, write_jsonl

FAULTY = [
    record("北京银行在广西", ("北京银行", "ORG"), ("北京", "LOC"), ("广西", "LOC")),
    record("广西的北京银行", ("北京银行", "org")),
    record("去 南宁市青秀区", (" 南宁", "LOC"), ("南宁市青秀区", "LOC")),
    record("IT和SUIT", ("IT", "ORG")),
    record("没有"),
    record("没有"),
]


def test_check_finds_each_kind_of_problem(cli, tmp_path):
    path, other = write_jsonl(tmp_path / "a", FAULTY), write_jsonl(tmp_path / "b", FAULTY[3:4])
    report = json.loads(cli("check", path, other, "--max-span", 5, "--json").out)
    assert (report["texts"], report["texts_without_entities"]) == (6, 2)
    assert report["labels"]["LOC"] == {
        "mentions": 4,
        "nested": 1,
        "length": {"median": 2, "max": 6},
    }
    assert {kind: finding["examples"] for kind, finding in report["findings"].items()} == {
        "labels with fewer than 10 mentions": ["LOC", "ORG", "org"],
        "labels that differ only in case or spaces": ["'ORG', 'org'"],
        "spans with whitespace or an invisible character at an edge": ["record 3: ' 南宁' (LOC)"],
        "entities out of reach, longer than max_span, 5 characters": [
            "record 3: '南宁市青秀区' (LOC)"
        ],
        "strings labelled in one place and not in another": [
            "'广西': LOC in record 1, nothing in record 2"
        ],
        "strings with different labels in different texts": [
            "'北京银行': ORG in record 1, org in record 2"
        ],
        "repeated texts": ["record 6 repeats record 5"],
        "texts shared with the other file": ["record 4: 'IT和SUIT'"],
    }
    assert "Repeated texts: 1\n  record 6" in cli("check", path).out


def test_a_clean_corpus_has_no_finding(cli, tmp_path):
    path = write_jsonl(tmp_path / "a", [record(f"北京{n}", ("北京", "LOC")) for n in range(10)])
    assert cli("check", path).out.endswith("No problem found.\n")


@pytest.mark.parametrize(("count", "reported"), [(9, True), (10, False)])
def test_nesting_within_a_label_is_reported_only_if_rare(cli, tmp_path, count, reported):
    records = [
        record(f"武汉大学医院{n}", ("武汉大学医院", "ORG"), ("武汉大学", "ORG"))
        for n in range(count)
    ]
    output = cli("check", write_jsonl(tmp_path / "a", records)).out
    assert ("record 1: '武汉大学医院' and '武汉大学' (ORG)" in output) == reported


def test_every_file_is_described(cli, tmp_path):
    paths = [write_jsonl(tmp_path / str(n), FAULTY[n : n + 2]) for n in (0, 2, 3)]
    report = json.loads(cli("check", *paths, "--json").out)
    reports = [report, *report["others"]]
    assert [[*one["labels"]] for one in reports] == [["LOC", "ORG", "org"], ["LOC", "ORG"], ["ORG"]]
    shared = ["texts shared with the other file" in one["findings"] for one in reports]
    assert shared == [False, True, True]
    assert cli("check", *paths).out.count("Texts: 2,") == 3


@pytest.mark.parametrize(
    ("mentions", "flagged"),
    [
        ({"LOC": 2, "LCO": 1}, True),
        ({"PERSON": 20, "PERSN": 2}, True),
        ({"LOC": 20, "ＬＯＣ": 20}, True),
        ({"审计单位": 20, "审计 单位": 1}, True),
        ({"人名": 20, "人明": 1}, True),
        ({"人名": 40, "地名": 12, "原告": 9, "被告": 4}, False),
        ({"PER.NAM": 50, "PER.NOM": 30, "GPE.NAM": 20, "GPE.NOM": 1}, False),
        ({"PER": 20, "GPE": 1, "T1": 20, "T2": 1}, False),
    ],
)
def test_a_label_that_is_one_slip_from_another_is_flagged(cli, tmp_path, mentions, flagged):
    records = [record("北京", ("北京", name)) for name, n in mentions.items() for _ in range(n)]
    output = cli("check", write_jsonl(tmp_path / "a", records)).out
    assert ("one slip" in output or "differ only" in output) == flagged


def test_a_table_lines_up_chinese_and_shows_labels_as_typed(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    monkeypatch.setenv("FORCE_COLOR", "1")
    typed = ["被审计单位", "[red]A[/b]", ":smile:", "长" * 60]
    shown = dict(zip(typed, typed, strict=True)) | {"a\u2028b": "a b", "\x07c": "\\u0007c"}
    records = [record("北京。", ("北京", label)) for label in shown]
    table = cli("check", write_jsonl(tmp_path / "a", records)).out.split("\n\n")[1].split("\n")
    assert {line.split("  ")[0] for line in table} == {"label", *shown.values()}
    assert len({len(line.encode("gbk")) for line in table}) == 1

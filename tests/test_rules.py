import csv
import json
import pickle
import random
from datetime import date

import openpyxl
import pytest

from spacy_mpbcner.core.entities import Entity, overlapping_pairs
from spacy_mpbcner.core.errors import MpbcnerError
from spacy_mpbcner.core.matching import Matcher
from spacy_mpbcner.core.messages import Message
from spacy_mpbcner.register.marking import patterns
from spacy_mpbcner.register.marking.index import crosses
from spacy_mpbcner.register.marking.rule_set import Rule, RuleSet
from spacy_mpbcner.register.marking.rule_table import read_rules
from spacy_mpbcner.register.mentions import Mention
from spacy_mpbcner.workflow.files.rule_file import read_rule_file

HEADER = "label,text,rule,name"


def read(*lines):
    return read_rules(
        ((Message(f"row {n}"), row) for n, row in enumerate(csv.reader(lines), 1)), "rules.csv"
    )


def apply(rules, text, *found):
    """`found` and the result hold spans as text/LABEL. A rule's end in !."""
    entities = []
    for span, label in (one.split("/") for one in found):
        entities.append(Entity(text.index(span), text.index(span) + len(span), label, 0.9))
    return [
        f"{one.text_in(text)}/{one.entity.label}{'!' * (one.source == 'rule')}"
        for one in read(HEADER, *rules.split(";")).apply(text, entities)
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["label,text,rule", "ORG,北京银行,always"],
        ["\ufeff Rule ,TEXT,Label,备注", "Always , 北京银行\u3000,ORG ,已核对"],
        ["名单,,", "", ",标签,文本,规则（可选）", ",,,", ",ORG,北京银行,总是"],
        ["序号,名称,类别", "1,北京银行,ORG"],
        [HEADER, HEADER, "ORG,北京银行"],
    ],
)
def test_the_header_is_found(lines):
    assert read(*lines).rules == [
        Rule("ORG", "北京银行", "always", "", Message(f"row {len(lines)}"))
    ]


def test_a_workbook_gives_the_rules_of_every_sheet_that_has_the_header(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["说明"])
    sheets = {
        "甲": [["名单"], ["label", "text", None], ["代码", 600519.0, date(2023, 5, 1)]],
        "乙": [["名单"], ["名称", "类别"], [1.10105194912310e17, "证件"]],
    }
    for name, rows in sheets.items():
        list(map(book.create_sheet(name).append, rows))
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(UserWarning) as caught:
        first, second = read_rule_file(tmp_path / "a.xlsx").rules
    assert (*first[:2], str(first.row), second.label) == (
        "代码",
        "600519",
        "sheet 甲, row 3",
        "证件",
    )
    skipped, rounded = (str(one.message) for one in caught)
    assert "sheet Sheet was skipped" in skipped and "乙, row 3: a spreadsheet may have" in rounded


@pytest.mark.parametrize("mark", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_csv_may_have_any_encoding(tmp_path, mark, encoding):
    content = '名单\r\n"标签"|"文本"\r\nORG|"甲,乙"\r\n'.replace("|", mark)
    (tmp_path / "a.csv").write_bytes(content.encode(encoding))
    [rule] = read_rule_file(tmp_path / "a.csv").rules
    assert (*rule[:2], str(rule.row)) == ("ORG", "甲,乙", "row 3")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["ORG,北京银行,always"], "has no header"),
        ([HEADER], "has no rules"),
        (["label,text,类别"], "row 1: the columns label and 类别"),
        ([HEADER, "ORG,北京银行,alwys"], "row 2: the rule alwys"),
        ([HEADER, ",北京银行,always"], "row 2: the label is empty"),
        ([HEADER, "ORG,,never"], "row 2: the text is empty"),
        ([HEADER, 'ORG,"甲公司\n乙公司"'], "row 2: the text has a line break"),
        ([HEADER, "ORG," + "长" * 1001], "row 2: the text has over 1,000"),
        ([HEADER, r"文号,\d+号"], "row 2: .* looks like a pattern"),
        ([HEADER, "文号,审(发,pattern"], "row 2: .* not a regular expression"),
        ([HEADER, "文号,((a{999}){999}){999},pattern"], "row 2: .* repeats"),
        (["rule,label,text", r"pattern,文号,\d{1,3}号"], "row 2 has more cells"),
        ([HEADER, "ORG,甲（集团）", "ORG,甲(集团),never"], "row 2: .* row 3 says never"),
        ([HEADER, ",甲公司,never", "ORG,甲公司"], "row 3: .* row 2 says never"),
        ([HEADER, "ORG,北行,,北京银行", "ORG,北行,,北海银行"], "row 3: .* row 2 under 北京银行"),
    ],
)
def test_a_fault_names_its_row(lines, message):
    with pytest.raises(MpbcnerError, match=rf"^rules\.csv,? {message}"):
        read(*lines)


@pytest.mark.parametrize(
    ("rules", "found", "expected"),
    [
        ("ORG,北京银行", "", "北京银行/ORG!"),
        ("ORG,北京银行", "北京银行/ORG", "北京银行/ORG!"),
        ("ORG,北京银行", "北京银行/LOC", "北京银行/ORG!"),
        ("ORG,北京银行", "向北京/LOC 银行广西分行/ORG", "北京银行/ORG!"),
        ("ORG,北京银行", "北京/LOC 银行/ORG", "北京银行/ORG! 北京/LOC"),
        ("LOC,北京", "北京银行/ORG", "北京银行/ORG 北京/LOC!"),
        ("ORG,北京银行", "北京银行广西分行/ORG", "北京银行广西分行/ORG 北京银行/ORG!"),
        ("ORG,北京银行;LOC,北京", "", "北京银行/ORG! 北京/LOC!"),
        ("ORG,北京银行;ORG,北京银行广西分行;ORG,分行", "", "北京银行广西分行/ORG!"),
        ("ORG,北京银行;LOC,银行广西分行", "", "北京银行/ORG!"),
        ("ORG,北京银行;贷方,北京银行;ORG,北京银行", "", "北京银行/ORG! 北京银行/贷方!"),
        ("LOC,北京,never", "北京/LOC 北京/ORG 北京银行/LOC", "北京银行/LOC 北京/ORG"),
        (",北京,从不", "北京/LOC 北京/ORG", ""),
        ("LOC,北京|广西,正则;LOC,北京,never", "", "广西/LOC!"),
        ("ORG,北京银行;ORG,北京银行广西分行,never", "北京银行广西分行/ORG", "北京银行/ORG!"),
        (r"金额,\d+万元,pattern", "约300万元/金额", "约300万元/金额"),
        (r"金额,\d+万元,pattern", "借约300万元/金额", "借约300万元/金额 300万元/金额!"),
        (r"金额,(?<=借约)\d*,pattern;金额,\d*万?元?,pattern", "00万/金额", "300万元/金额!"),
    ],
)
def test_rules_beat_the_model(rules, found, expected):
    assert apply(rules, "向北京银行广西分行借约300万元", *found.split()) == expected.split()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("望江(上海)公司", "由望江（上海）公司承建", "望江（上海）公司"),
        ("审[2019]3号", "据审〔２０１９〕 3 号文", "审〔２０１９〕 3 号"),
        ("人民医院", "😀 \n人民 \r\n  医\u200b院 ", "人民 \r\n  医\u200b院"),
        ("Bank of China", "the Bank of\nChina said", "Bank of\nChina"),
        ("张\u3000三", "张三一直在", "张三"),
        ("万科", "2023万科年报", "万科"),
        ("京", "北京", "京"),
        ("人民医院", "人民\t医院，人民\n \n医院，人民 医院", None),
        ("ABC", "ABCD xABC ABC1", None),
        ("5万元", "15万元，1.5万元，3亿5万元", None),
        ("500", "1,500，500.5，500万", None),
        ("三中", "第十三中学", None),
    ],
)
def test_a_name_is_found_whole_however_it_is_written(name, text, expected):
    mentions = RuleSet([Rule("X", name)]).apply(text, [])
    found = [(text[one.entity.start : one.entity.end], one.name) for one in mentions]
    assert found == ([(expected, name)] if expected else [])


def test_a_pattern_cuts_no_number_and_takes_no_edge_spaces():
    text = "电话 13800138000 证件 110105194912310021"
    assert apply(r"电话,\s?1\d{10}\s?,pattern", text) == ["13800138000/电话!"]


def test_a_pattern_that_would_hang_names_its_row(monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS", 0.05)
    with pytest.raises(MpbcnerError, match=r"rules\.csv, row 3: .* did not finish"):
        apply("ORG,北京银行;X,(a|aa)+$,pattern", "a" * 100 + "!")


def test_saved_rules_file_spans_under_the_same_names():
    rules = read(HEADER, "ORG,北行", "ORG,北行,,北京银行", r"文号,\d+号,pattern", ",该行,never")
    for copy in (
        pickle.loads(pickle.dumps(rules)),
        RuleSet.from_json(json.loads(json.dumps(rules.to_json()))),
    ):
        entities = [Entity(5, 7, "ORG"), Entity(8, 11, "LOC", 0.5)]
        assert copy.apply("北行3号，该行在广\n西", entities) == [
            Mention(Entity(0, 2, "ORG"), "rule", "北京银行"),
            Mention(Entity(2, 4, "文号"), "rule", "3号"),
            Mention(Entity(8, 11, "LOC", 0.5), "model", "广西"),
        ]


def test_every_occurrence_is_found_and_no_two_mentions_cross():
    rng = random.Random(0)
    for _ in range(200):
        text = "".join(rng.choices("甲乙丙\n", k=20)).replace("\n\n", "\t")
        names = {"".join(rng.choices("甲乙丙", k=rng.randint(1, 4))) for _ in range(6)}
        assert list(Matcher(names).find(text)) == [
            (start, end, name)
            for start in range(len(text))
            for end in range(len(text), start, -1)
            if (name := text[start:end].replace("\n", "")) in names
            if text[start:end] == text[start:end].strip()
        ]
        rules = RuleSet(Rule(rng.choice("AB"), name) for name in sorted(names))
        mentions = rules.apply(text, [Entity(2, 7, "A"), Entity(9, 12, "B")])
        assert not any(crosses(*pair) for pair in overlapping_pairs(one.entity for one in mentions))

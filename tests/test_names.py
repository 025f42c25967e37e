import pytest

from spacy_mpbcner.core.entities import Entity
from spacy_mpbcner.register.marking.rule_set import Rule, RuleSet
from spacy_mpbcner.register.marking.steps import find_mentions
from spacy_mpbcner.register.values.figures import Figures

from .helpers import ROOT

FULL = "云川市远岫精密机械有限公司"


def mentions(marked, **options):
    """In `marked`, <text/LABEL/score> is the model's, and may nest."""
    text, starts, entities = "", [], []
    pieces = iter(marked)
    for character in pieces:
        if character == "<":
            starts.append(len(text))
        elif character == "/":
            label, _, score = "".join(iter(pieces.__next__, ">")).partition("/")
            entities.append(Entity(starts.pop(), len(text), label, float(score or 0.95)))
        else:
            text += character
    return [
        (one.text_in(text), one.entity.label, one.source, one.name)
        for one in find_mentions(Figures(text), entities, **options)
    ]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("水利局已整改。<水利局/ORG>称，水利\n局无误。", ["水利局", "水利\n局"]),
        ("<水利局/ORG/0.6>称，水利局已整改。", []),
        ("<甲公司/ORG>称，其后由甲公司承担。", ["甲公司"]),
        ("<华为/ORG>称，中华为之自豪。", []),
        ("<北京银行/ORG>称，北京<银行大厦/LOC>已建成。", []),
        ("<北京银行/ORG>称，<北京银行/LOC/0.6>已整改。", []),
        ("<北京银行/ORG>称，<北京银行广西分行/ORG/0.6>已整改。", []),
        ("<广西/LOC>称，<北京银行广西分行/ORG>已整改。", ["广西"]),
        ("<北京银行/ORG>称，<北京/LOC/0.6>银行已整改。", ["北京银行"]),
        ("<京/LOC>，京。<3万元/A>，3万元。<2023年/T>，2023年。", []),
        ("<同年6月/T>，同年6月。<去年/T>，去年。<500/A>，500。<数万元/A>，数万元。", []),
        ("<周明/PER>，周明。<3M/ORG>，3M，3MB。", ["周明", "3M"]),
    ],
)
def test_a_confident_name_is_found_again(marked, expected):
    found = mentions(marked, confidence=0.9)
    assert [text for text, _, source, _ in found if source == "repeat"] == expected
    assert all(source == "model" for _, _, source, _ in mentions(marked))


def test_a_repeat_takes_the_best_label_and_replaces_a_doubtful_piece():
    marked = "<县水利局/LOC/0.91>，<县水利局/ORG/0.99>，县<水利局/ORG/0.5>"
    assert mentions(marked, confidence=0.9)[2:] == [("县水利局", "ORG", "repeat", "县水利局")]


def test_flat_entities_stay_flat():
    marked = "<广西/LOC>，<广西 银行/ORG>，<北京银行/ORG>，<北京/LOC>银行"
    assert mentions(marked, confidence=0.9, nested=False) == mentions(marked)


@pytest.mark.parametrize(
    "definition",
    [
        "（以下简称远岫公司）",
        "(下称远岫公司)",
        "（简称：“远岫公司”）",
        " （以下称「远岫公司」）",
        "（以下简称为 '远岫公司'）",
        "（以下简\n称远岫\n公司）",
        "（以下简称甲方或远岫公司）",
        "（以下简称“甲方”、“卖方”或“远岫公司”）",
        "（统一社会信用代码：91110000MA01，以下简称远岫公司）",
        "（统一社会信用代码：91110000MA01）（以下简称远岫公司）",
        "，统一社会信用代码91110000MA01（以下简称远岫公司）",
        "（原名<望江（上海）厂/LOC>，以下简称远岫公司）",
        "（以下简称远岫公司，与买方合称双方）",
        "，以下简称远岫公司，",
    ],
)
def test_a_short_name_is_tied_to_the_full_one(definition):
    found = mentions(f"<{FULL}/ORG>{definition}中标。<远岫公司/ORG>称，款项已付给远岫公司。")
    assert found[-2:] == [
        ("远岫公司", "ORG", "model", FULL),
        ("远岫公司", "ORG", "short_name", FULL),
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "<甲厂/ORG>、<乙厂/ORG>（以下统称卖方）。卖方",
        "<甲厂/ORG>、<乙厂/ORG>（以下合并简称卖方）。卖方",
        "<甲厂/ORG>、<乙厂/ORG>（以下简称两被告）。两被告",
        "<甲厂/ORG>的子公司（以下简称卖方）。卖方",
        "<甲厂/ORG>\t（以下简称卖方）。卖方",
        "<甲厂/ORG>（名称卖方）。卖方",
        "卖方是<甲厂/ORG>（以下简称卖方）。",
        "<甲厂/ORG>（以下简称本公司）。日本公司",
        "<北京银行/ORG>（以下简称银行）。<广西 银行/ORG>，北京 银行业，北京银行",
        "（以下简称卖方）。卖方",
        "<甲厂/ORG>（以下简称北京）。<<北京/LOC>银行/ORG>",
    ],
)
def test_nothing_else_is_tied(marked):
    assert all((source, name) == ("model", text) for text, _, source, name in mentions(marked))


@pytest.mark.parametrize(
    "other",
    [
        "该公司",
        "该<公司/ORG>",
        "本公司、贵公司和各子公司",
        "两家公司",
        "其控制的公司",
        "青岚电网公司",
        "青岚电网<公司/ORG>",
        "<青岚电网/LOC>公司",
        "<青岚电网公司/LOC>",
        "<青岚电网<公司/ORG>/ORG>",
        "青岚电网\n公司",
        "云浦开发公司",
        "ABC公司",
        "公司法",
    ],
)
def test_a_short_name_is_a_word_of_its_own(other):
    found = mentions(f"<{FULL}/ORG>（以下简称“公司”）中标。招标人为{other}。")
    assert [text for text, _, _, name in found if name == FULL] == [FULL]


@pytest.mark.parametrize(
    "own",
    [
        "公司",
        "他与公司",
        "他担任公司董事",
        "2023年公司",
        "报告期内公司",
        "目前<公司/ORG>",
        "甲\t公司",
    ],
)
def test_a_common_noun_on_its_own_is_the_short_name(own):
    found = mentions(f"<{FULL}/ORG>（以下简称“公司”）中标。{own}。")
    assert [text for text, _, _, name in found if name == FULL] == [FULL, "公司"]


def test_only_the_last_company_of_the_sample_is_the_short_name():
    text = (ROOT / "tests/amounts/short-name.txt").read_text("utf-8")
    found = find_mentions(Figures(text), [Entity(0, text.index("（"), "ORG", 0.9)])
    assert [one.entity.start for one in found] == [0, text.rindex("公司")]


def test_the_longest_entity_is_the_full_name():
    found = mentions("<北京银行<广西分行/ORG>（有限合伙）/ORG>（下称分行）。分行")
    assert found[-1] == ("分行", "ORG", "short_name", "北京银行广西分行（有限合伙）")


def test_a_title_keeps_its_marks():
    found = mentions("《<水库管理办法/LAW>》（以下简称《办法》）。《办法》，《<办法/LAW>》，想办法")
    assert [(text, name) for text, _, _, name in found[1:]] == [
        ("《办法》", "水库管理办法"),
        ("办法", "水库管理办法"),
    ]


def test_a_second_definition_holds_from_there_on():
    found = mentions("<甲厂/ORG>（下称卖方）。卖方。<乙厂/ORG>（下称<卖方/ORG>）。卖方。")
    assert [name for text, _, _, name in found if text == "卖方"] == ["甲厂", "乙厂", "乙厂"]


def test_rules_beat_short_names():
    rules = [
        Rule("ORG", "甲厂", name="甲厂总部"),
        Rule("ORG", "卖方"),
        Rule("ORG", "厂方", name="厂务处"),
        Rule("", "公司", "never"),
    ]
    found = mentions("甲厂（下称卖方、厂方或公司）。公司", rules=RuleSet(rules))
    assert [name for *_, name in found] == ["甲厂总部", "甲厂总部", "厂务处"]

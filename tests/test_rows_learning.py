"""Learning a user's table, with a stand-in for the model's spans."""

import json
import random
import re
from dataclasses import replace
from decimal import Decimal

import pytest

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.register.marking.rule_set import RuleSet
from spacy_mpbcner.register.rows.candidates import Edges, find_candidates
from spacy_mpbcner.register.rows.contests import Contests, score
from spacy_mpbcner.register.rows.filled import FilledRows
from spacy_mpbcner.register.rows.filler import RowFiller
from spacy_mpbcner.register.rows.judging import judge
from spacy_mpbcner.register.rows.learning import Taught, learn_rows
from spacy_mpbcner.register.rows.locating import stands_as
from spacy_mpbcner.register.rows.scoring import RowScores
from spacy_mpbcner.register.rows.user_table import UserColumn, answer_of
from spacy_mpbcner.register.values.figures import Figures

from .row_samples import TABLE, answers, lease, names_in, taught

RENT = "租金（万元）"


@pytest.fixture(scope="module")
def learned():
    return learn_rows(TABLE, taught(12))


def fill(filler, text, entities=None):
    return judge(filler, filler.offers(Figures(text), entities or names_in(text), RuleSet()))


def without_remarks(rows):
    return [{name: one for name, one in row.items() if name != "备注"} for row in rows]


@pytest.mark.parametrize(
    ("typed", "unit", "text", "expected"),
    [
        ("1605940", "", "预算170万元，成交160.594000万元。", ["160.594000万元"]),
        ("86", "万元", "押金86元，租金860,000.00元。", ["860,000.00元"]),
        ("86", "万元", "租金捌拾陆万元整，押金86元。", ["捌拾陆万元整"]),
        ("2023/5/12", "", "二〇二三年五月十二日签订。", ["二〇二三年五月十二日"]),
        ("2023-05-20", "", "自2023年5月12日至20日。", ["20日"]),
        ("0571", "", "编号：0571\n\n共571件", ["0571"]),
        ("青财采〔2023〕12号", "", "文号为，青财采[2023]12号。", ["青财采[2023]12号"]),
        ("AB-2023-01(2)", "", "见AB-2023-01（2）所列。", ["AB-2023-01（2）"]),
        ("青岚二期工程", "", "名称：青岚 二期工程\n\n地点：河西", ["青岚 二期工程"]),
    ],
)
def test_an_answer_is_found_by_its_text_or_its_value(typed, unit, text, expected):
    answer = answer_of(typed, UserColumn("列", unit))
    found = stands_as(answer, text, find_candidates(Figures(text), [], Edges()))
    assert [text[one.start : one.end] for one in found] == expected


def test_a_short_name_stands_for_its_full_name():
    text = "青岚河有限公司（以下简称“青岚”）来函。青岚是承租人。"
    candidates = find_candidates(Figures(text), names_in(text), Edges())
    found = stands_as(answer_of("青岚河有限公司", UserColumn("列")), text, candidates)
    assert text.rindex("青岚") in [one.start for one in found]


def test_an_answer_longer_than_any_span_of_the_model_is_learned():
    def notice(number):
        name = f"第{number}区" + "沿河道路、桥梁和管网" * 9 + "改造工程"
        text = f"本局现已批准{name}的立项申请。请各单位配合本次工程。"
        return Taught(Record(text), [], [{"名称": answer_of(name, UserColumn("名称"))}])

    table = TABLE._replace(columns=[UserColumn("名称")])
    filler, _ = learn_rows(table, [*map(notice, range(5))])
    record, _, [right] = notice(7)
    [row] = fill(filler, record.text).rows
    assert row["名称"].mention.name == right["名称"].text


def test_of_an_answers_places_the_one_that_explains_it_gets_the_weight():
    contests = Contests()
    for number in range(10):
        reason, chance, other = (
            contests.add_option(number, {name: 1}) for name in ("reason", "common", "common")
        )
        contests.add(number, [reason, chance], [other])
    weights = contests.fit({}, lambda *_: 1)
    assert score(weights, {"reason": 1}) > 1 > 0 > score(weights, {"common": 1})


@pytest.mark.parametrize("number", [100, 101])
@pytest.mark.parametrize("tenants", [1, 5])
def test_new_documents_get_their_rows_in_prose_and_in_tables(learned, number, tenants):
    record, right = lease(number, tenants)
    scores, rows = RowScores(), fill(learned[0], record.text).rows
    scores.add(rows, without_remarks(right), record.text)
    assert scores.rows_right == scores.rows_found == tenants
    assert [row["承租方"].mention.name for row in rows] == [one["承租方"].text for one in right]
    for row in rows:  # A date that two rows share is shown where each has it.
        assert (
            "\n"
            not in record.text[row["承租方"].mention.entity.end : row["到期日"].mention.entity.end]
        )


def test_columns_that_are_not_in_the_text_are_named_and_left_empty(learned):
    filler, lessons = learned
    assert lessons.absent_columns == ["序号", "备注"] and not lessons.not_found
    assert "序号, 备注" in str(lessons.messages()[0])
    assert not {"序号", "备注"} & {*fill(filler, lease(100)[0].text).rows[0]}


def test_a_mistyped_answer_is_reported_with_the_nearest_text_and_the_rest_is_learned():
    documents = taught(6)
    [row] = documents[0].rows
    right, rent = row["出租方"].text, row[RENT].text
    row |= answers({"出租方": right.replace("有限", "有线"), RENT: rent + "0"})
    filler, lessons = learn_rows(TABLE, documents)
    assert [(one.document, one.column, one.nearest) for one in lessons.not_found] == [
        ("0.txt", "出租方", right),
        ("0.txt", RENT, f"{rent}万元"),
    ]
    assert fill(filler, documents[0].record.text).rows[0]["出租方"].mention.name == right


def test_what_to_expect_comes_from_documents_that_were_held_out():
    """Answers that nothing explains can be learned by heart, and must not look learnable."""
    documents, chance = [], random.Random(0)
    for _ in range(12):
        codes = [f"K-{chance.randrange(1000, 9999)}" for _ in range(8)]
        row = {"合同编号": answer_of(chance.choice(codes), UserColumn("合同编号"))}
        documents.append(Taught(Record("、".join(codes)), [], [row]))
    filler, lessons = learn_rows(TABLE, documents)
    assert lessons.expected.cell_f1() < 0.5 and not lessons.expected.unflagged
    rows = fill(filler, documents[0].record.text).rows
    assert all(one.mention.checks for row in rows for one in row.values())


def test_a_plain_document_has_no_flag(learned):
    filled = fill(learned[0], lease(100, 1)[0].text)
    assert not filled.gaps and not any(one.mention.checks for one in filled.rows[0].values())


def test_a_document_that_says_two_things_is_flagged_with_both(learned):
    text = lease(100, 1)[0].text.replace("经办机构", "出租人")
    cell = fill(learned[0], text).rows[0]["出租方"]
    assert cell.mention.checks == ("two statements",)
    assert {cell.mention.entity[:2], cell.rivals[0].entity[:2]} == {
        one[:2] for one in names_in(text)[:2]
    }


def test_rows_that_differ_only_in_a_figure_are_flagged_unless_the_users_do(learned):
    text = lease(100, 1)[0].text
    [line] = [one for one in text.splitlines() if one.startswith("租给")]
    text = text.replace(line, line + "\n" + re.sub(r"年租金\d+", "年租金150", line))
    documents = taught(6)
    documents[1].rows.append(documents[1].rows[0] | answers({RENT: "1"}))
    for filler, is_flagged in [(learned[0], True), (learn_rows(TABLE, documents)[0], False)]:
        checks = [row[RENT].mention.checks for row in fill(filler, text).rows]
        assert ["two statements" in one for one in checks] == [is_flagged] * 2


def test_an_empty_cell_in_a_column_that_is_usually_filled_is_a_gap(learned):
    filled = fill(learned[0], lease(100, 1)[0].text.partition("\n\n")[2])
    assert [gap[:3] for gap in filled.gaps] == [(0, "合同编号", "usually filled")]


def test_a_figure_with_no_unit_or_in_another_currency_is_flagged(learned):
    text = lease(101, 2)[0].text
    for words, check in [("年租金", "no unit"), ("年租金（美元）", "unit unclear")]:
        rows = fill(learned[0], text.replace("年租金（元）", words)).rows
        assert [check in row[RENT].mention.checks for row in rows] == [True, True]


@pytest.mark.parametrize("text", ["", " \n", "今天下雨。"])
def test_a_document_with_nothing_in_it_has_no_rows(learned, text):
    assert not fill(learned[0], text).rows


def test_names_alone_give_a_draft_with_every_cell_flagged():
    filler, lessons = learn_rows(TABLE, [])
    text = "承租方：青岚河有限公司\n\n押金：3万元\n\n租金：86万元"
    [row] = fill(filler, text, [Entity(4, 11, "承租方", 0.9)]).rows
    assert row["承租方"].mention.name == "青岚河有限公司" and "序号" not in filler.columns
    assert row[RENT].mention.value.value == Decimal(860000)
    assert all(one.mention.checks for one in row.values()) and lessons.expected is None


def test_the_filler_and_its_rows_come_back_from_json(learned):
    text = lease(100, 1)[0].text.replace("经办机构", "出租人").partition("\n\n")[2]
    filled = fill(RowFiller.from_json(json.loads(json.dumps(learned[0].to_json()))), text)
    assert filled == fill(learned[0], text) and filled.gaps
    assert FilledRows.from_json(json.loads(json.dumps(filled.to_json(text))), text) == filled


def test_what_is_saved_holds_no_name_figure_or_stray_word():
    documents = taught(6)
    record = documents[0].record
    record.text += "。另附图样一份，上有饕餮纹。"
    saved = json.dumps(learn_rows(TABLE, documents)[0].to_json(), ensure_ascii=False)
    typed = {one.text for own in documents for row in own.rows for one in row.values()}
    assert "租金" in saved and "饕" not in saved
    assert not [one for one in typed if not one[0].isascii() and one[:3] in saved]


def test_two_rows_of_a_table_with_the_same_figure_are_both_counted():
    documents = taught(8)
    for one in documents:
        one.rows[:] = [{name: row[name] for name in (RENT, "到期日")} for row in one.rows]
    filler, _ = learn_rows(TABLE, documents)
    text = lease(101, 1)[0].text
    line = text.splitlines()[-3]
    rows = fill(filler, text.replace(line, f"{line}\n{line.replace('2033', '2034')}")).rows
    assert filler.anchors[0] == RENT and len({row[RENT].mention.value for row in rows}) == 1
    assert [row["到期日"].mention.value.value[:4] for row in rows] == ["2033", "2034"]


@pytest.mark.parametrize(
    "cases",
    [
        [("岚澄沐", 50), ("珩栩骁", 50)],
        [("岚澄沐", 50), ("岚澄沐", 60)],
        [("岚澄沐", 50), ("岚澄沐", 60), ("珩栩骁", 60)],
    ],
)
@pytest.mark.parametrize("anchors", [(RENT, "承租方"), ("承租方", RENT)])
def test_rows_that_share_their_opening_value_stay_apart(learned, cases, anchors):
    lines = [f"租给{name}有限公司，押金2万元，年租金{rent}万元。" for name, rent in cases]
    text = re.sub("租给.*", "\n".join(lines), lease(100, 1)[0].text)
    rows = fill(replace(learned[0], anchors=anchors), text).rows
    found = [(row["承租方"].mention.name[:3], row[RENT].mention.yuan / 10000) for row in rows]
    assert found == cases
    assert len({row[RENT].mention.entity.start for row in rows}) == len(cases)


@pytest.mark.parametrize("anchors", [(RENT, "承租方"), ("承租方", RENT)])
def test_a_restated_sum_opens_one_row_and_one_that_two_rows_share_is_flagged(learned, anchors):
    filler, line = replace(learned[0], anchors=anchors), "租给岚澄沐有限公司，"
    rent, text = "押金2万元，年租金50万元。", lease(100, 1)[0].text
    assert len(fill(filler, re.sub("租给.*", f"{line}{rent}\n{line}{rent}", text)).rows) == 1
    rows = fill(filler, re.sub("租给.*", f"{line}租给珩栩骁有限公司，{rent}", text)).rows
    assert ["may be counted twice" in row[RENT].mention.checks for row in rows] == [True, True]


def test_a_figure_of_a_table_that_equals_the_sum_of_others_keeps_its_row(learned):
    rents = iter(["100000", "200000", "300000", "100000"])
    text = re.sub(r"\d\d0000(?=\t2033)", lambda _: next(rents), lease(101, 4)[0].text)
    rows = fill(replace(learned[0], anchors=[RENT]), text).rows
    assert [row[RENT].mention.yuan / 10000 for row in rows] == [10, 20, 30, 10]


def test_slips_in_the_users_rows_do_not_get_every_cell_flagged():
    documents = taught(12)
    for one in documents[::3]:
        one.rows[-1] |= answers({"到期日": "2030/12/2", "出租方": one.rows[0]["承租方"].text})
    [row] = fill(learn_rows(TABLE, documents)[0], lease(100, 1)[0].text).rows
    assert row["到期日"].mention.checks and not row["合同编号"].mention.checks


@pytest.mark.parametrize("count", [1, 2, 4])
def test_a_table_of_which_nothing_is_in_the_text_gives_no_rows(count):
    documents = [one._replace(rows=[answers({"备注": "已复核"})]) for one in taught(count)]
    filler, lessons = learn_rows(TABLE, documents)
    assert "备注" in lessons.absent_columns and lessons.messages()
    assert not fill(filler, documents[0].record.text).rows


def test_a_document_with_only_a_remark_teaches_nothing():
    documents = taught(9)
    listed = [one._replace(rows=[answers({"备注": "待录入"})]) for one in documents[4:]]
    assert learn_rows(TABLE, documents[:4] + listed) == learn_rows(TABLE, documents[:4])

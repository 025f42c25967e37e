from itertools import combinations, pairwise

import pytest
from hypothesis import given

from spacy_mpbcner import show
from spacy_mpbcner.view.lanes import lay_out

from .helpers import RECORDS, TEXTS, record, write_jsonl
from .strategies import records

SCRIPT = "</script><script>document.title='run'</script>"
LABEL = '"><img src=x onerror="document.title=\'run\'">'
CHARACTER_LEFTS = """node => {
    const lefts = [], walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        for (let index = 0; index < walker.currentNode.length; index++) {
            const range = new Range();
            range.setStart(walker.currentNode, index);
            range.setEnd(walker.currentNode, index + 1);
            const box = range.getBoundingClientRect();
            lefts.push([box.left, box.right]);
        }
    }
    return lefts;
}"""


@pytest.fixture
def page(browser):
    """It fails a test whose page asks for anything else, or has an error in its script."""
    with browser.new_context(offline=True) as context:
        page, requests, errors = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert len(requests) <= 1 and not errors


@given(records())
def test_the_lines_cover_their_entities_and_never_meet(one):
    stretches = lay_out(one.text, one.entities)
    assert "".join(stretch.text for stretch in stretches) == one.text
    for entity in one.entities:
        own = [(s.text, line) for s in stretches for line in s.lines if line.entity == entity]
        assert "".join(text for text, _ in own) == one.text[entity.start : entity.end]
        assert [line.opens for _, line in own] == [True] + [False] * (len(own) - 1)
    assert all(a.lane != b.lane for s in stretches for a, b in combinations(s.lines, 2))


def test_the_report_filters_by_label_and_kind_and_keeps_text_text(cli, saved, page, tmp_path):
    gold = [
        record(TEXTS[0], ("北京银", "ORG"), ("北京", "LOC"), ("广西", "LOC")),
        RECORDS[1],
        record(TEXTS[2], ("白宫", "LOC"), ("白宫", "PRODUCT")),
        record(TEXTS[3], ("华为", "ORG")),
        record(SCRIPT, ("<script>", LABEL)) | {"id": SCRIPT, "partial": True},
    ]
    path = tmp_path / "report.html"
    cli("evaluate", saved, write_jsonl(tmp_path / "gold.jsonl", gold), "--html", path)
    page.goto(path.as_uri())

    def shown(label, kind):
        page.select_option("[name=label]", label)
        page.select_option("[name=kind]", kind)
        return page.locator("article:visible .mpbcner:first-of-type").all_text_contents()

    assert shown("", "") == [*TEXTS[:4], SCRIPT]
    assert shown("", "wrong boundary") == shown("ORG", "wrong boundary") == [TEXTS[0]]
    assert shown("", "wrong label") == [TEXTS[2]]
    assert shown("", "spurious") == [TEXTS[3]]
    assert shown(LABEL, "") == shown("", "missed") == [SCRIPT]
    assert (shown("LOC", ""), shown("LOC", "*")) == (TEXTS[:3], [])
    totals = page.locator("table").nth(1).locator("tr:last-child td").all_inner_texts()
    assert totals == ["1", "1", "1", "1"]
    assert page.title() == "pipeline on gold.jsonl" and not page.locator("img").count()
    assert page.locator("polyline").count() == 3


def test_nested_entities_leave_no_gap_between_characters(cli, saved, corpus, page, tmp_path):
    cli("predict", saved, corpus, "-o", tmp_path / "out.html")
    page.goto((tmp_path / "out.html").as_uri())
    text = page.locator(".mpbcner").nth(1)
    assert text.locator("[data-label]").count() == 3
    boxes = text.evaluate(CHARACTER_LEFTS)
    assert len(boxes) == len(TEXTS[1])
    assert all(abs(right - left) < 0.1 for (_, right), (left, _) in pairwise(boxes))


def test_a_notebook_gets_the_same_view(trained):
    html = show(trained(TEXTS[0]))._repr_html_()
    assert html.count("data-label=") == 3 and "<style>" in html
    assert "<script" not in show([record(SCRIPT, ("<script>", SCRIPT))])

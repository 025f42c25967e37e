"""Serve the labelling page, and use it in a browser."""

from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from spacy_mpbcner.project.store.records import confirmed_records
from spacy_mpbcner.web import hosting
from spacy_mpbcner.web.page.app import make_app
from spacy_mpbcner.workflow.labelling.opener import Opener
from spacy_mpbcner.workflow.labelling.workers import Workers

from .helpers import TEXTS
from .projects import mentions_in, new_project

PATIENCE = 240_000  # The learner imports torch, perhaps on a busy machine.
expect.set_options(timeout=PATIENCE)
# The box of a string's first or last character, among the passage's lines.
EDGE = """([found, last, within = "#text"]) => {
  const node = [...document.querySelectorAll(`${within} p`)].map((p) => p.firstChild)
    .find((one) => one.data.includes(found));
  node.parentElement.scrollIntoView({ block: "nearest" });
  const letter = [...found].at(last ? -1 : 0), range = new Range();
  const at = node.data.indexOf(found) + (last ? found.length - letter.length : 0);
  range.setStart(node, at);
  range.setEnd(node, at + letter.length);
  const box = range.getBoundingClientRect();
  return [last ? box.right - 2 : box.left + 2, box.top + box.height / 2];
}"""


@pytest.fixture
def visit(browser):
    """Open a tab. A script's error fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 720}, locale="zh-CN") as context:
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda found: errors.append(found.error))

        def open_tab(url):
            page = context.new_page()
            page.goto(url)
            return page

        yield open_tab
    assert not errors, [one.stack for one in errors]


@contextmanager
def serving(opener, port=0):
    with hosting.listen("127.0.0.1", port) as site, hosting.running(make_app(site, opener), site):
        yield site


@pytest.fixture
def serve(tmp_path):
    """Give a new project's address and database."""
    with ExitStack() as stack:

        def start(texts=TEXTS, names=("单位", "地点")):
            workers, db = stack.enter_context(new_project(tmp_path / "project", texts, names))
            return stack.enter_context(serving(Opener(workers))), db

        yield start


@pytest.fixture
def no_learner(monkeypatch):
    monkeypatch.setattr(Workers, "learn", lambda self: None)


def select(page, first, last=None, within="#text"):
    expect(page.locator(within)).to_contain_text(first)
    page.mouse.move(*page.evaluate(EDGE, [first, False, within]))
    page.mouse.down()
    page.mouse.move(*page.evaluate(EDGE, [last or first, True, within]), steps=2)
    page.mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def see_marks(page, *marks):
    for mark in marks:
        expect(page.get_by_label(mark, exact=True)).to_be_visible()
    expect(page.locator(".tag")).to_have_count(len(marks))


def labels(db):
    return [mentions_in(record) for record in confirmed_records(db).values()]

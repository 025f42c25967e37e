"""How long the labelling page takes to draw a passage of 200 marks, in prose and in a table.

    python -m benchmarks.drawing [--chromium PROGRAM]

Each round draws the text and its marks from nothing, as opening the passage does. The clock stops
after layout. The processor's time is that of the page's main thread, with painting too.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from spacy_mpbcner.core.entities import Record
from spacy_mpbcner.project.session import Session
from spacy_mpbcner.project.store import documents, passages, types
from spacy_mpbcner.project.store.database import Database, connected
from spacy_mpbcner.web import hosting
from spacy_mpbcner.web.page.app import make_app
from spacy_mpbcner.workflow.labelling.opener import Opener
from spacy_mpbcner.workflow.labelling.workers import open_project

ROUNDS = 20
NAME = "北京银行分行"
# Each name has two marks, one inside the other.
TEXTS = {"prose": f"{NAME}，" * 100, "table": ("\t".join([NAME] * 5) + "\n") * 20}
_ROUND = """async () => {
  const names = ["editor", "text", "pointer"].map((name) => import(`./${name}.js`));
  const [{ editor }, { showText }, { draw }] = await Promise.all(names);
  const begun = performance.now();
  showText(editor.passage.text, editor.passage.layout);
  draw();
  document.body.offsetHeight;
  const taken = performance.now() - begun;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return taken;
}"""


def add_passage(db: Database, name: str, text: str) -> int:
    document = documents.insert_document(db, name.encode(), "benchmark", name, Record(text))
    number = documents.insert_passage(db, document, 0, text, {})
    starts = range(0, len(text), len(NAME) + 1)
    marks = [passages.Mark(at, at + n, kind) for at in starts for n, kind in ((6, 1), (2, 2))]
    passages.save_passage(db, number, 0, "new", marks)
    return number


def time_rounds(page: Page) -> tuple[float, float]:
    """The clock's median, and the processor's mean, in milliseconds."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(one["value"] for one in metrics if one["name"] == "TaskDuration")

    begun, times = busy(), [page.evaluate(_ROUND) for _ in range(ROUNDS)]
    return statistics.median(times), (busy() - begun) / ROUNDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chromium", default=shutil.which("chromium"), metavar="PROGRAM")
    program = parser.parse_args().chromium
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_project(Session(Path(scratch)), is_new=True) as workers,
        connected(Path(scratch)) as db,
        hosting.listen("127.0.0.1", 0) as site,
        hosting.running(make_app(site, Opener(workers)), site),
        sync_playwright() as playwright,
    ):
        for name in ("单位", "地点"):
            types.add_type(db, name)
        browser = playwright.chromium.launch(executable_path=program)
        print("| passage | marks | clock, ms | processor, ms |\n| --- | --- | --- | --- |")
        for name, text in TEXTS.items():
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{site.url}#{add_passage(db, name, text)}", timeout=0)
            page.locator(".tag").first.wait_for(timeout=0)
            clock, processor = time_rounds(page)
            print(f"| {name} | {page.locator('.tag').count()} | {clock:.0f} | {processor:.0f} |")
            page.close()


if __name__ == "__main__":
    main()

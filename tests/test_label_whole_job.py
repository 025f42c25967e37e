"""In a browser: from the first screen to the results, and work that outlives restarts and runs."""

import shutil
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect

from spacy_mpbcner.project import locations
from spacy_mpbcner.project.intake.scanning import read_documents
from spacy_mpbcner.project.learner.turns import Learner
from spacy_mpbcner.project.session import Session
from spacy_mpbcner.project.store import passages, types
from spacy_mpbcner.project.store.database import connected, read_note
from spacy_mpbcner.web.page import app
from spacy_mpbcner.workflow.labelling.opener import Opener
from spacy_mpbcner.workflow.labelling.workers import open_project

from .browsing import click, press, see_marks, select, serving
from .projects import LEDGER, Marker, confirm, put_guesses
from .test_hosting import call

pytestmark = pytest.mark.usefixtures("no_learner")
DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    for name in ("XDG_DOCUMENTS_DIR", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def run(page, db, learner, button="开始运行"):
    click(page, "结果")
    click(page, button)
    expect(page.get_by_role("button", name="停止")).to_be_visible()
    learner.take_turn()
    assert not read_note(db, "model").get("problem")


def see_results(page, *rows):
    """Each is a text and its source."""
    expect(page.locator(".mentions td .link")).to_have_text([text for text, _ in rows])
    expect(page.locator(".mentions td:last-child")).to_have_text([source for _, source in rows])


def test_from_the_first_screen_to_a_results_passage(visit, browser, tmp_path):
    files = {"台账.txt": LEDGER, "坏.docx": "PK\3\4", "~$坏.docx": "?"}
    with closing(Opener()) as opener, serving(opener) as site:
        page = visit(site.url)
        page.get_by_label("项目名称").fill("../审计")
        click(page, "新建")
        expect(page.get_by_role("alert")).to_contain_text("不能含有")
        page.get_by_label("项目名称").fill("审计")
        click(page, "新建")
        expect(page.get_by_text("把文件或文件夹拖到这里")).to_be_visible()
        if browser.browser_type.name == "chromium":
            page.locator("[webkitdirectory]").set_input_files(write(tmp_path / "材料", files))
        else:  # Firefox's driver cannot choose a folder.
            page.evaluate(DROP, {f"材料/{name}": text for name, text in files.items()})
        states = page.locator("#documents .badge")
        expect(states).to_have_text(["未能读取", "已读取"])
        expect(page.locator("#documents tr").first).to_contain_text("损坏")
        page.get_by_role("button", name="移除").first.click()
        page.evaluate(DROP, {"台账.txt": LEDGER + "补记。"})
        click(page, "只留后加入的")
        expect(states).to_have_text(["已读取", "已移除", "已移除"])

        click(page, "前往标注")
        click(page, "+ 金额")
        click(page, "开始标注")
        click(page, "查看全文")
        expect(page.locator(".whole tr")).to_have_count(31)
        page.locator(".whole").get_by_text("第29局").click()
        expect(page.locator("#text thead th")).to_have_text(["收款单位", "金额（万元）"])
        select(page, "129.00")
        press(page, "1", "Enter")
        expect(page.locator("#text")).to_contain_text("第0局")
        with connected(folder := locations.projects_folder() / "审计") as db:
            run(page, db, Learner(db, folder, Marker()))
        page.get_by_label("搜索名称").fill("第29局")
        see_results(page, ("129.00", "已确认"))
        expect(page.locator(".mentions tbody")).to_contain_text("1,290,000 元")
        click(page, "129.00")
        see_marks(page, "129.00: 金额")
        expect(page.locator("#selection i")).to_be_in_viewport()

        click(other := visit(site.url), "项目列表")
        expect(other.locator("#projects > button b")).to_have_text(["审计"])
        other.get_by_label("项目名称").fill("另一个")
        click(other, "新建")
        expect(page.locator("#alerts")).to_contain_text("另一个项目")
        click(other, "项目列表")
        other.get_by_role("button", name="审计").click()
        expect(page.locator("#alerts")).to_be_empty()


def test_nothing_is_listed_read_or_written_for_another_site_or_elsewhere(tmp_path, monkeypatch):
    def upload(content=b"text", name="a.txt", **headers):
        return call(site.port, f"/api/upload?name={name}", content, "PUT", **headers).status

    monkeypatch.setitem(app._LARGER, "/api/upload", 9)
    with open_project(Session(elsewhere := tmp_path / "elsewhere"), is_new=True):
        pass
    with closing(Opener()) as opener, serving(opener) as site:
        assert call(site.port, "/api/projects/open", {"folder": str(elsewhere)}).status == 400
        for name in ("", "..", ".a", "a/b", "a\\b", "nul", "a.", "\ud800", "长" * 51):
            assert 400 <= call(site.port, "/api/projects", {"name": name}).status < 500
        statuses = [call(site.port, "/api/projects", {"name": "新"}).status for _ in range(2)]
        assert statuses == [200, 400]
        for foreign in {"origin": "http://other.example"}, {"sec_fetch_site": "cross-site"}:
            assert upload(**foreign) == call(site.port, "/api/projects", **foreign).status == 403
        assert (upload(name="..%2Fa.txt"), upload(b"ten bytes.")) == (400, 413)
        unlisted = {"origin": ascii(str(elsewhere)), "name": "a.txt"}
        assert call(site.port, "/api/files/again", unlisted).value["code"] == "no_file"
        assert not [*tmp_path.rglob("a.txt")]
        assert upload() == 200
        assert [*tmp_path.rglob("a.txt")] == [tmp_path / "home/mpbcner/新/added-documents/a.txt"]
        locations.remember(elsewhere)
        assert call(site.port, "/api/projects/open", {"folder": str(elsewhere)}).status == 200


def test_work_follows_a_file_that_is_edited_renamed_moved_and_copied(visit, tmp_path):
    @contextmanager
    def started(documents):
        with open_project(session := Session(folder, documents)) as workers:
            read_documents(session)
            with connected(folder) as db, serving(Opener(workers)) as site:
                yield (page := visit(site.url)), db
                page.close()

    def go_to(words):
        click(page, "段落")
        page.locator(".found .card", has_text=words).click()
        expect(page.locator("#text")).to_be_visible()

    folder, maker, paid = tmp_path / "项目", Marker(), "今日付给甲公司的款项已经结清。"
    first = write(tmp_path / "一", {"a.txt": paid, "b.txt": "乙公司未付。", "c.txt": "别的事。"})
    with open_project(Session(folder, first)), connected(folder) as db:
        types.add_type(db, "单位")
    with started(first) as (page, db):
        for name, key in ("甲公司", "Enter"), ("乙公司", "s"):
            go_to(name)
            select(page, name)
            press(page, "1", key)
            expect(page.locator("#text")).not_to_contain_text(name)

    (first / "b.txt").rename(first / "新名.txt")
    moved = write(first.rename(tmp_path / "二"), {"a.txt": paid.replace("已经", "尚未")})
    with started(moved) as (page, db):
        go_to("新名.txt")
        expect(page.locator("#source")).to_contain_text("已跳过")
        see_marks(page, "乙公司: 单位")
        run(page, db, Learner(db, folder, maker))
        see_results(page, ("别的", "模型"), ("今日", "模型"), ("乙公", "模型"))
        page.locator(".gaps").get_by_text("原文有改动").click()
        page.locator(".found .card", has_text="尚未").click()
        see_marks(page, "甲公司: 单位")
        press(page, "Enter")
        expect(page.locator("#text")).to_have_text("别的事。")

    copy = write(shutil.copytree(moved, tmp_path / "三"), {"c.txt": "别的事。又及。"})
    with started(copy) as (page, db):
        run(page, db, Learner(db, folder, maker))
        see_results(page, ("甲公司", "已确认"), ("乙公", "模型"), ("别的", "模型"))


def test_merges_rules_and_a_stopped_run_keep_what_was_there(serve, visit, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_mpbcner.project.learner.turns.TICK", -1)
    site, db = serve(["甲公司付款。", "乙局收款。", "乙局开票。", "其余不详。" * 401], ["单位"])
    put_guesses(db, 1, ("甲公司", "单位"), ("付款", "单位"))
    page = visit(site.url)
    page.get_by_label("付款: 单位").click()
    press(page, "Delete", "Enter")
    expect(page.locator("#text")).to_have_text("乙局收款。")
    press(page, "s")
    select(page, "乙局开")
    press(page, "1", "Shift+ArrowLeft")
    click(page, "总是标注")
    expect(page.locator("#toast")).to_contain_text("已设为规则")
    press(page, "b")
    expect(page.locator("#source")).to_contain_text("已跳过")
    see_marks(page, "乙局: 单位 (模型建议)")

    page.locator("#types").get_by_label("新类型").fill("机构")
    press(page, "Enter")
    expect(page.locator("#model")).to_contain_text("1 段需补标")
    click(page, "编辑“机构”")
    page.get_by_label("合并到").select_option(label="单位")
    click(page, "合并")
    expect(page.locator("#model")).not_to_contain_text("需补标")
    press(page, "b")
    expect(page.locator("#source")).to_contain_text("已确认")
    see_marks(page, "甲公司: 单位")

    run(page, db, learner := Learner(db, tmp_path, maker := Marker()))
    page.get_by_label("搜索名称").fill("3.txt")
    see_results(page, *[("其余", "模型")] * 2)
    confirm(db, passages.find_passages(db, "skipped")[0], ("乙局", "单位"))

    def stop(texts):
        if len(texts[0]) > 1000:
            click(page, "停止")
            expect(page.get_by_role("button", name="继续运行")).to_be_visible()

    maker.length, maker.interrupt = 4, stop
    run(page, db, learner, "重新运行")
    expect(page.get_by_role("button", name="下载台账")).to_be_enabled()
    see_results(page, *[("其余", "模型")] * 2)
    maker.interrupt = None
    run(page, db, learner, "继续运行")
    see_results(page, *[("其余不详", "模型")] * 2)

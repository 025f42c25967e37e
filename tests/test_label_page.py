"""The labelling page, in a browser. Only the last test runs a model."""

import re
import resource
import subprocess
import sys
from contextlib import contextmanager

import openpyxl
from playwright.sync_api import expect

from spacy_mpbcner.core.messages import Message
from spacy_mpbcner.project.as_corpus import read_input
from spacy_mpbcner.project.store import corrections, guesses, passages, types
from spacy_mpbcner.project.store.database import read_stamp, write_note

from .browsing import EDGE, click, labels, press, see_marks, select
from .helpers import TEXTS, TINY, set_options, write_jsonl
from .projects import confirm, mentions_in, put_documents, put_guesses, spans_of
from .test_hosting import call


def test_marking_with_the_mouse_and_keys(serve, visit):
    site, db = serve(["👨‍👩‍👧𠮷野说：\r\n北京银行在广\n西设分行，北京也有。", "下一段。"])
    put_guesses(db, 1, ("分行", "单位"), ("说", "地点"))
    page = visit(site.url)
    see_marks(page, "分行: 单位 (模型建议)", "说: 地点 (模型建议)")
    expect(page.locator(".guess .stroke").first).to_have_css("border-bottom-style", "dashed")
    page.get_by_label("说: 地点").click()
    press(page, "Delete")
    select(page, "𠮷野")
    page.locator("#picker").get_by_text("单位").click()
    select(page, "北京银")
    press(page, "1", "Shift+ArrowRight")
    select(page, "北京")
    # As an input method sends it.
    page.dispatch_event("body", "keydown", {"key": "Process", "code": "Digit2", "keyCode": 229})
    press(page, "a")
    select(page, "在广", "西")
    page.locator("#types").get_by_text("地点").click()
    page.locator(".handle.start").hover()
    page.mouse.down()
    page.mouse.move(*page.evaluate(EDGE, ["广", False]))
    page.mouse.up()
    boxes = [
        page.get_by_label(one).first.bounding_box() for one in ("北京: 地点", "北京银行: 单位")
    ]
    assert boxes[0]["y"] + boxes[0]["height"] <= boxes[1]["y"]
    assert labels(db) == []
    press(page, "Enter")
    expect(page.locator("#text")).to_have_text("下一段。")
    assert labels(db) == [
        [
            ("𠮷野", "单位"),
            ("北京银行", "单位"),
            ("北京", "地点"),
            ("广\n西", "地点"),
            ("分行", "单位"),
            ("北京", "地点"),
        ]
    ]
    press(page, "Control+z")
    expect(page.locator("#source")).to_contain_text("待确认")
    expect(page.get_by_label("分行: 单位 (模型建议)")).to_be_visible()
    assert labels(db) == []


def test_an_edit_touches_only_the_marks_that_it_means(serve, visit):
    text = "A厂和Ａ\n厂，A厂分部，BA厂，A\t厂。甲乙丙丁。"
    site, db = serve([text, *(f"第{n}段有Ａ厂。" for n in range(20))], names=())
    page = visit(site.url)
    page.locator("#welcome input").fill("单位、地点，金额")
    click(page, "开始标注")
    expect(page.locator("#types li")).to_have_count(3)

    select(page, "甲乙")
    put_guesses(db, 1, ("丙丁", "地点"))
    for _ in range(2):
        with page.expect_response("**/api/open"):
            pass
    see_marks(page)
    press(page, "Escape")
    see_marks(page, "丙丁: 地点 (模型建议)")

    for key in "21":
        select(page, "甲乙")
        press(page, key)
    press(page, "Shift+ArrowRight")
    see_marks(page, "甲乙丙: 单位", "丙丁: 地点 (模型建议)")
    select(page, "A厂分部")
    press(page, "Delete", "1")
    select(page, "A厂")
    press(page, "1", "a", "Enter")
    expect(page.locator("#text")).to_contain_text("第0段")
    names = ["A厂", "Ａ\n厂", "A厂分部", "甲乙丙"]
    assert labels(db) == [[*((name, "单位") for name in names), ("丙丁", "地点")]]

    click(page, "段落")
    page.get_by_label("搜索文字或文件名").fill("a厂")
    expect(page.locator(".found .card").last.locator(".match")).to_have_text("Ａ厂")
    expect(page.locator(".found .card")).to_have_count(21)
    page.locator(".found .card").last.click()
    expect(page.locator("#text")).to_contain_text("第19段")
    click(page, "段落")
    expect(page.locator(".found .card").last).to_be_in_viewport()


def test_skipping_rules_search_and_a_disagreement(serve, visit):
    site, db = serve(["广西很远。", "他在广西。", "武汉很近。"])
    confirm(db, 3, ("武汉", "单位"))
    db.execute("INSERT INTO disputes VALUES (3, '[[0, 2, 2]]')")
    page = visit(site.url)
    select(page, "广西")
    press(page, "2")
    click(page, "总是标注")
    expect(page.locator("#toast")).to_contain_text("已设为规则")
    press(page, "s")
    see_marks(page, "广西: 地点 (模型建议)")
    press(page, "b")
    expect(page.locator("#source")).to_contain_text("已跳过")
    click(page, "1 段与模型有分歧 ›")
    page.get_by_role("button", name="全部").click()
    expect(page.locator(".found .card")).to_have_count(3)
    page.get_by_label("搜索文字或文件名").fill("很近")
    expect(page.locator(".found .card")).to_have_count(1)
    page.locator(".found .card").click()
    page.locator("#dispute").get_by_role("button", name="添加").click()
    press(page, "Enter")
    expect(page.locator("#text")).to_have_text("他在广西。")
    assert (labels(db), passages.count_passages(db)["disputed"]) == ([[("武汉", "地点")]], 0)


def test_types_change_at_any_time_and_all_words_stay_text(serve, visit, browser):
    tag = "<img src=x onerror=alert(1)>"
    site, db = serve({f"{tag}.txt": f"甲{tag}乙"}, names=())
    page = visit(site.url)
    click(page, "+ 单位")
    page.locator("#welcome input").focus()
    if browser.browser_type.name == "chromium":  # Firefox offers no way to imitate an input method.
        ime = page.context.new_cdp_session(page)
        ime.send("Input.imeSetComposition", {"text": "ren", "selectionStart": 3, "selectionEnd": 3})
        key = {"type": "keyDown", "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}
        ime.send("Input.dispatchKeyEvent", key)
        ime.send("Input.insertText", {"text": tag})
    else:
        page.locator("#welcome input").fill(tag)
    press(page, "Enter")
    expect(page.locator(".chosen button")).to_have_count(2)
    click(page, "开始标注")
    select(page, "甲")
    press(page, "2")
    see_marks(page, f"甲: {tag}")
    expect(page.locator("#source")).to_contain_text(tag)
    click(page, "English")
    click(page, "Edit 单位")
    page.get_by_label("Name", exact=True).fill("机构")
    page.get_by_label("Description").fill("公司或机关")
    click(page, "Save")
    click(page, f"Edit {tag}")
    page.get_by_label("Merge into").select_option(label="机构")
    expect(page.locator("dialog")).to_contain_text(tag)
    assert page.locator("img").count() == 0
    click(page, "Merge")
    see_marks(page, "甲: 机构")
    assert [one[1:] for one in types.list_types(db)] == [("机构", "公司或机关")]
    click(page, "Edit 机构")
    for _ in ("ask", "answer"):
        page.locator("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_text("What do you want to find?")).to_be_visible()


def test_two_tabs_cannot_overwrite_each_other_in_silence(serve, visit):
    site, db = serve()
    put_guesses(db, 1)
    one, other = visit(site.url), visit(site.url)
    select(other, "北京")
    select(one, "广西")
    press(one, "2", "Enter")
    expect(one.locator("#text")).to_have_text(TEXTS[1])
    press(other, "2")
    expect(other.locator("#alerts")).to_contain_text("未保存")
    assert labels(db) == [[("广西", "地点")]]
    expect(other.locator(".ways span")).to_have_text(
        ["会丢失：“北京”（地点）", "会丢失：“广西”（地点）、本段的确认"]
    )
    click(other, "载入最新的")
    see_marks(other, "广西: 地点")
    press(other, "ArrowRight", "1")
    expect(other.locator(".saved")).to_be_visible()
    # Having seen their work does not make an older step safe.
    press(one, "b")
    see_marks(one, "广西: 单位")
    press(one, "Control+z")
    expect(one.locator(".ways")).to_contain_text("会丢失：“广西”（单位）")
    assert labels(db) == [[("广西", "单位")]]
    click(one, "保留本页的")
    see_marks(one, "广西: 地点")
    assert labels(db) == []


def test_rules_merges_and_the_register_say_what_they_leave(serve, visit):
    texts = ["本局很远。", "他在本局。", "本局很近。", "第四段。", "第五段。"]
    site, db = serve(texts)
    for number in (2, 3):
        confirm(db, number, ("本局", "单位"))
    page = visit(site.url)

    def kinds():
        return [one["kind"] for one in corrections.list_rules(db)]

    select(page, "本局")
    press(page, "1")
    click(page, "总是标注")
    expect(page.locator("#toast")).to_contain_text("都标为")
    click(page, "从不标注")
    expect(page.locator("dialog")).to_contain_text("还有 2 处“本局”")
    click(page, "保留")
    press(page, "Control+z")
    see_marks(page, "本局: 单位")
    assert kinds() == ["always"]
    press(page, "Control+y")
    see_marks(page)
    assert kinds() == ["never"]

    page.get_by_role("button", name="确认本段").dblclick(delay=250)
    expect(page.locator("#text")).to_have_text(texts[3])
    press(page, "Control+z")
    expect(page.locator("#text")).to_have_text(texts[0])
    press(page, "Control+y")
    expect(page.locator("#source")).to_contain_text("已确认")
    assert (len(labels(db)), passages.find_passages(db, "unchecked")) == (3, [])

    corrections.set_rule(db, "always", 2, "本局")
    click(page, "编辑“地点”")
    page.get_by_label("合并到").select_option(label="单位")
    click(page, "合并")
    expect(page.locator("dialog")).to_contain_text("规则相反")
    click(page, "保留“单位”的规则")
    expect(page.locator("#types li")).to_have_count(1)
    assert kinds() == ["never"]

    confirm(db, 4, ("第四", "单位"))
    passages.save_passage(db, 5, 0, "new", spans_of(db, 5, [("第五", "单位")]))
    put_documents(db, [*texts[:3], "第四段改了。", texts[4]])
    db.execute("INSERT INTO run_findings SELECT id, '[]' FROM documents")
    guesses.finish_run(db, read_stamp(db), [1])
    types.add_type(db, "人名")
    guesses.begin_run(db, read_stamp(db))
    click(page, "结果")
    expect(page.locator(".gaps li")).to_contain_text(["人名", "原文有改动", "1 段中尚未确认"])
    for name in ("继续运行", "下载台账"):
        expect(page.get_by_role("button", name=name)).to_be_enabled()
    click(page, "仍有 2 处已确认")
    click(page, "删除这 2 处")
    expect(page.get_by_text("仍有 2 处已确认")).to_have_count(0)
    assert labels(db) == [[], [], []]
    page.locator(".gaps").get_by_text("原文有改动").click()
    expect(page.locator(".found .card")).to_have_count(1)
    page.locator(".found .card").click()
    expect(page.locator("#notice")).to_contain_text("文字有改动")
    see_marks(page, "第四: 单位")


def test_the_servers_messages_follow_the_page_and_name_its_controls(serve, visit, tmp_path):
    site, db = serve()
    stored = Message("corpus:bad_encoding", encoding="utf-8").to_json()
    write_note(db, "reading", [stored, "old.doc: a release stored this."])
    (tmp_path / "旧.txt").write_text("见[通知](https://example.org)和[北京](LOC)。\n", "utf-8")
    page = visit(site.url)
    dialog = page.locator("dialog")
    page.get_by_text("读取提示").click()
    expect(page.locator(".notes")).to_contain_text(re.compile("请另存为 UTF-8。.*a release stored"))
    click(page, "结果")
    click(page, "导入标注")
    page.get_by_label("文件", exact=True).set_input_files(tmp_path / "旧.txt")
    click(page, "导入")
    expect(dialog).to_contain_text(re.compile("导入失败：旧.txt，.*请在“格式”中选定"))
    assert "--" not in dialog.inner_text()
    click(page, "取消")
    click(page, "English")
    page.reload()
    page.get_by_text("Reading notes").click()
    expect(page.locator(".notes")).to_contain_text("Save it again as UTF-8.")


def test_other_sites_and_other_projects_are_refused(serve):
    site, db = serve()
    assert call(site.port, "/api/overview").status == 200
    assert call(site.port, "/api/overview", host="other.example").status == 403
    assert (
        call(site.port, "/api/types", {"name": "新"}, origin="http://other.example").status == 403
    )
    assert call(site.port, "/api/types", {"name": "新"}, x_project="another").status == 409
    for name in ("", "\ud800", "\0", "长" * 51):
        assert 400 <= call(site.port, "/api/types", {"name": name}).status < 500
    # A command that names a project shares no other.
    assert call(site.port, "/api/projects").value["code"] == "only_one"
    assert call(site.port, "/api/projects", {"name": "新"}).value["code"] == "only_one"
    assert call(site.port, "/../app.py").status == 404
    assert len(types.list_types(db)) == 2


@contextmanager
def command(*arguments):
    """Give the process and its address. It ends by `kill -9`."""
    words = [sys.executable, "-m", "spacy_mpbcner", "label", "--no-browser", *map(str, arguments)]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.kill()


def test_from_documents_to_the_register_past_a_full_disk_and_a_kill(
    visit, encoder, start, tmp_path
):
    (documents := tmp_path / "文档").mkdir()
    (documents / "报告.txt").write_text(TEXTS[0] + "。", encoding="gbk")
    settings = TINY | {"training.max_steps": 5, "components.mpbcner.model.start": start}
    options = ["--project", tmp_path / "项目", "--encoder", encoder]
    options += set_options(settings)
    with command(documents, *options, "--port", 0) as (process, url):
        page = visit(url)
        click(page, "+ 地名")
        click(page, "开始标注")
        expect(page.locator(".guess .tag").first).to_have_text("地名?")
        select(page, "分行")
        usual = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        press(page, "1", "Enter")
        expect(page.locator("#alerts")).to_contain_text("未保存：无法写入")
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, usual)
        page.locator("#alerts").get_by_text("重试").click()
        expect(page.get_by_text("所有段落都看完了")).to_be_visible()
    expect(page.locator("#alerts")).to_contain_text("连接不上")
    [record] = read_input(tmp_path / "项目")
    assert ("分行", "地名") in mentions_in(record)

    with command(*options, "--port", url.strip("/").rpartition(":")[2]):
        expect(page.locator("#alerts")).to_be_empty()
        click(page, "前往结果")
        click(page, "导入标注")
        old = write_jsonl(tmp_path / "old.jsonl")
        old.write_bytes(old.read_text("utf-8").encode("gbk"))
        page.get_by_label("文件", exact=True).set_input_files(old)
        click(page, "导入")
        expect(page.locator("dialog")).to_contain_text("已导入 5 段")
        click(page, "关闭")
        click(page, "开始运行")
        with page.expect_download() as download:
            click(page, "下载台账")
        download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    head, *rows = openpyxl.load_workbook(saved).active.values
    cells = [[row[head.index(key)] for key in ("文件", "原文", "来源", "位置")] for row in rows]
    assert ["报告.txt", "分行", "已确认", "第1行"] in cells
    assert saved.name == "项目-台账.xlsx"

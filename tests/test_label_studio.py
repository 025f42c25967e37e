"""Files and the service, in a real Label Studio. Name its program in LABEL_STUDIO to run this."""

import json
import os
import re
import socket
import subprocess
import time

import pytest

from spacy_mpbcner.corpus.opening import read_corpus

from .helpers import RECORDS, ROOT, gold, record, write_jsonl
from .test_hosting import TOKEN
from .test_service import command

pytestmark = pytest.mark.skipif("LABEL_STUDIO" not in os.environ, reason="needs LABEL_STUDIO")

EMAIL, PASSWORD = "test@example.com", "a-local-test-1"
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
LOCAL_BACKEND = {"ML_BLOCK_LOCAL_IP": "false", "SSRF_PROTECTION_ENABLED": "false"}
SENTENCES = [
    RECORDS[0],
    RECORDS[2],
    record("😀𠮷在北京银行和广西。", ("北京银行", "ORG"), ("北京", "LOC"), ("广西", "LOC")),
    record("今天\r\n 在北京\n和广西。", ("北京", "LOC"), ("广西", "LOC")),
]


@pytest.fixture
def address(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {"--internal-host": "127.0.0.1", "--port": port, "--data-dir": tmp_path / "data"}
    options |= {"--username": EMAIL, "--password": PASSWORD}
    words = [os.environ["LABEL_STUDIO"], "start", "--no-browser"]
    words += [str(word) for pair in options.items() for word in pair]
    environment = os.environ | QUIET | LOCAL_BACKEND
    with subprocess.Popen(words, env=environment, cwd=tmp_path) as server:
        try:
            while socket.socket().connect_ex(("127.0.0.1", port)):
                assert server.poll() is None
                time.sleep(1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture
def page(address, browser):
    page = browser.new_page(base_url=address)
    page.set_default_timeout(300_000)
    page.route(lambda url: not url.startswith(address), lambda route: route.abort())
    page.goto("/user/login")
    page.fill("[name=email]", EMAIL)
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.wait_for_url(lambda url: "login" not in url)
    yield page
    page.close()


def make_project(page, config, tasks):
    project = page.request.post("/api/projects", data={"title": "test", "label_config": config})
    number, json_type = project.json()["id"], {"content-type": "application/json"}
    assert page.request.post(f"/api/projects/{number}/import", data=tasks, headers=json_type).ok
    # The first visit makes the project's tab, and forgets which task was asked for.
    page.goto(f"/projects/{number}/data")
    page.wait_for_url(lambda url: "tab=" in url)
    return number


def drawn_in(page, project, task):
    page.goto(f"/projects/{project}/data?task={task}")
    page.wait_for_selector(".htx-highlight")
    return "".join(page.locator(".htx-highlight:not(.htx-highlight *)").all_inner_texts())


def test_guesses_are_drawn_in_place_and_come_back_as_labels(cli, page, tmp_path):
    tasks, export = tmp_path / "tasks.json", tmp_path / "export.json"
    source = write_jsonl(tmp_path / "in.jsonl", [*SENTENCES, RECORDS[1]])
    cli("convert", source, "-o", tasks, "--to", "label-studio")
    [config] = re.findall(r"```xml(.*?)```", (ROOT / "docs/training.md").read_text("utf-8"), re.S)
    project, drawn = make_project(page, config, tasks.read_bytes()), []
    for task in range(1, len(SENTENCES) + 1):
        drawn.append(drawn_in(page, project, task))
        with page.expect_response(lambda response: "/annotations" in response.url):
            page.get_by_role("button", name=re.compile("submit", re.I)).first.click()
    path = f"/api/projects/{project}/export?download_all_tasks=true"
    export.write_bytes(page.request.get(path).body())
    assert drawn == ["北京银行广西", "白宫", "北京银行广西", "北京广西"]
    with pytest.warns(UserWarning, match="no submitted annotation"):
        back = {one.text: {entity.key for entity in one.entities} for one in read_corpus(export)}
    assert back == {one["text"]: gold(one) for one in SENTENCES}


def test_the_service_pre_annotates_tasks(page):
    config = """<View><Text name="passage" value="$body"/><Labels name="kinds" toName="passage">
      <Label value="地点" alias="LOC"/><Label value="机构" predicted_values="ORG"/>
    </Labels></View>"""
    texts = [RECORDS[0]["text"], "😀" + RECORDS[0]["text"], ""]
    project = make_project(page, config, json.dumps([{"body": text} for text in texts]))
    with command() as service:
        backend = {"project": project, "title": "test", "url": f"http://127.0.0.1:{service.port}"}
        assert "authentication" in page.request.post("/api/ml", data=backend).text()
        backend |= {"auth_method": "BASIC_AUTH", "basic_auth_user": "a", "basic_auth_pass": TOKEN}
        assert page.request.post("/api/ml", data=backend).json()["state"] == "CO"
        records = service.ask("/entities", {"texts": texts}).value["records"]
        for _ in range(2):  # The second time, it knows the model's version and stores no more.
            action = f"/api/dm/actions?id=retrieve_tasks_predictions&project={project}"
            assert page.request.post(action, data={"selectedItems": {"all": True}}).ok
        stored = page.request.get(f"/api/predictions?project={project}").json()
        assert [
            [(one["value"]["start"], one["value"]["end"], *one["value"]["labels"]) for one in own]
            for own in (one["result"] for one in sorted(stored, key=lambda one: one["task"]))
        ] == [
            [(one["start"], one["end"], one["label"].replace("ORG", "机构")) for one in own]
            for own in (one["spans"] for one in records)
        ]
        assert drawn_in(page, project, 1) == "北京银行广西"

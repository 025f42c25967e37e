"""The round trip through a real Label Studio. Name its program in LABEL_STUDIO to run this."""

import os
import re
import socket
import subprocess
import time

import pytest

from spacy_mpbcner.corpus.reading import read_corpus

from .helpers import RECORDS, ROOT, gold, record, write_jsonl

pytestmark = pytest.mark.skipif("LABEL_STUDIO" not in os.environ, reason="needs LABEL_STUDIO")

EMAIL, PASSWORD = "test@example.com", "a-local-test-1"
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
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
    command = [os.environ["LABEL_STUDIO"], "start", "--no-browser"]
    command += [str(word) for pair in options.items() for word in pair]
    with subprocess.Popen(command, env=os.environ | QUIET, cwd=tmp_path) as server:
        try:
            while socket.socket().connect_ex(("127.0.0.1", port)):
                assert server.poll() is None
                time.sleep(1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def test_guesses_are_drawn_in_place_and_come_back_as_labels(cli, address, browser, tmp_path):
    tasks, export = tmp_path / "tasks.json", tmp_path / "export.json"
    source = write_jsonl(tmp_path / "in.jsonl", [*SENTENCES, RECORDS[1]])
    cli("convert", source, "-o", tasks, "--to", "label-studio")
    page = browser.new_page(base_url=address)
    page.route(lambda url: not url.startswith(address), lambda route: route.abort())
    page.goto("/user/login")
    page.fill("[name=email]", EMAIL)
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.wait_for_url(lambda url: "login" not in url)
    [config] = re.findall(r"```xml(.*?)```", (ROOT / "docs/labelling.md").read_text("utf-8"), re.S)
    made = page.request.post("/api/projects", data={"title": "test", "label_config": config})
    project = made.json()["id"]
    json_type = {"content-type": "application/json"}
    path = f"/api/projects/{project}"
    assert page.request.post(f"{path}/import", data=tasks.read_bytes(), headers=json_type).ok
    # The first visit makes the project's tab, and forgets which task was asked for.
    page.goto(f"/projects/{project}/data")
    page.wait_for_url(lambda url: "tab=" in url)
    drawn = []
    for task in range(1, len(SENTENCES) + 1):
        page.goto(f"/projects/{project}/data?task={task}")
        page.wait_for_selector(".htx-highlight")
        drawn.append(
            "".join(page.locator(".htx-highlight:not(.htx-highlight *)").all_inner_texts())
        )
        with page.expect_response(lambda response: "/annotations" in response.url):
            page.get_by_role("button", name=re.compile("submit", re.I)).first.click()
    export.write_bytes(page.request.get(f"{path}/export?download_all_tasks=true").body())
    assert drawn == ["北京银行广西", "白宫", "北京银行广西", "北京广西"]
    with pytest.warns(UserWarning, match="no submitted annotation"):
        back = {one.text: {entity.key for entity in one.entities} for one in read_corpus(export)}
    assert back == {one["text"]: gold(one) for one in SENTENCES}

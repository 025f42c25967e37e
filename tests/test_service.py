"""`mpbcner serve`: the real command on a saved export, and its queue around a stand-in model."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest

from benchmarks import serving
from spacy_mpbcner import MpbcnerError, MpbcnerWarning
from spacy_mpbcner.core.entities import Entity
from spacy_mpbcner.web import TOKEN_VARIABLE, hosting
from spacy_mpbcner.web.service import batching
from spacy_mpbcner.web.service.app import make_app

from .helpers import ROOT, TEXTS, read_jsonl, write_jsonl
from .test_hosting import TOKEN, basic, call

EXPORT = ROOT / "tests" / "saved" / "format-4" / "export"
# A test run in the background hands down an ignored Ctrl-C.
LAUNCHER = """
import signal, sys
sys.modules["torch"] = None  # An export is served without it.
from spacy_mpbcner.cli.main import main
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main())
"""
CONFIG = """<View>
  <Labels name="kinds" toName="passage">
    <Label value="LOC"/><Label value="机构" predicted_values="UNIT, ORG"/>
  </Labels>
  <Text name="note" value="Mark every name."/>
  <Text name="passage" value="$正文"/>
</View>"""


@contextmanager
def command(*arguments):
    words = [sys.executable, "-c", LAUNCHER, "serve", EXPORT, "--port", "0", *arguments]
    environment = os.environ | {TOKEN_VARIABLE: TOKEN}
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            line = process.stderr.readline()
            address = re.fullmatch(r"Serving at http://127\.0\.0\.1:(\d+)/ until .*\n", line)
            assert address, line
            ask = partial(call, port := int(address[1]), authorization=basic(TOKEN))
            yield SimpleNamespace(process=process, port=port, ask=ask)
        finally:
            process.kill()


@pytest.fixture
def service(monkeypatch):
    """Its model marks 北京 and 北京银行, and waits while `gate` is clear."""
    gate, batches = threading.Event(), []

    def predict(records):
        batches.append([record.text for record in records])
        assert gate.wait(60)
        if "refused" in batches[-1]:
            raise MpbcnerError("That text is refused.")
        if "crash" in batches[-1]:
            raise RuntimeError("a secret")
        for record in records:
            entities = [
                Entity(*match.span(), label, score)
                for name, label, score in [("北京银行", "ORG", 1.0), ("北京", "LOC", 0.5)]
                for match in re.finditer(name, record.text)
            ]
            details = {entity.key: {"source": "model"} for entity in entities}
            yield replace(record, entities=entities, details=details)

    gate.set()
    batcher = batching.Batcher(predict)
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)
    with (
        ThreadPoolExecutor(20) as pool,
        hosting.listen("127.0.0.1", 0) as site,
        hosting.running(make_app(site, batcher, "v1"), site) as server,
    ):
        pool.submit(batcher.work, server.is_alive)
        ask = partial(call, site.port)

        def queue(*requests):
            """The model is held on the first, and the others wait behind it, in order."""
            gate.clear()
            answers = []
            for texts in requests:
                answers.append(pool.submit(ask, "/entities", {"texts": texts}))
                until(lambda: batches and ask("/health").value["requests"] == len(answers))
            return answers

        yield SimpleNamespace(port=site.port, ask=ask, queue=queue, gate=gate, batches=batches)
        gate.set()


def until(is_so):
    for _ in range(6000):
        if is_so():
            return
        time.sleep(0.01)
    pytest.fail("It never came about.")


def texts_of(answer):
    return [record["text"] for record in answer.result().value["records"]]


def test_an_export_answers_as_predict_writes_with_no_torch(cli, tmp_path):
    texts = [*TEXTS, "", " \r\n", "😀" + TEXTS[0], "青岚县拨付了1,250.5万元。"]
    rules = tmp_path / "rules.csv"
    rules.write_text("label,text,rule\nLOC,青岚县,always\nSUM,[0-9].*元,pattern\n", "utf-8")
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    cli("predict", EXPORT, source, "--rules", rules, "-o", tmp_path / "out.jsonl")
    written = read_jsonl(tmp_path / "out.jsonl")
    assert {span["source"] for span in written[0]["spans"]} == {"model"}
    assert 12_505_000 in [span.get("value") for span in written[-1]["spans"]]
    with command("--rules", rules) as service:
        process, ask = service.process, service.ask
        assert ask("/entities", {"texts": texts}).value == {"records": written}
        assert ask("/entities", {"texts": texts}, authorization="").status == 401
        assert ask(f"/health?token={TOKEN}").status == 303
        setup = ask("/setup", {"schema": CONFIG, "access_token": "theirs"}).value
        assert setup["model_version"] == ask("/health").value["model_version"]
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("Stopped.\n", 130)


def test_a_stop_tells_the_request_that_is_being_read():
    with command() as service, ThreadPoolExecutor() as pool:
        process, ask = service.process, service.ask
        answer = pool.submit(ask, "/entities", {"texts": [TEXTS[0] * 4] * 10_000})
        until(lambda: ask("/health").value["requests"])
        process.terminate()
        assert (process.stderr.read(), process.wait()) == ("Stopped.\n", 143)
        assert answer.result().status == 503


def test_a_busy_port_is_told_before_any_loading(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert cli("serve", "nowhere", "--port", port, status=1).err == (
            f"error: Port {port} is in use. Stop the program that has it, or give another --port.\n"
        )


def test_requests_that_wait_share_one_batch_and_get_their_own_records(service):
    requests = [[f"{number}a", f"{number}b"] for number in range(16)]
    answers = service.queue(*requests)
    service.gate.set()
    assert [*map(texts_of, answers)] == requests
    assert [*map(len, service.batches)] == [2, 30]


def test_a_client_that_comes_straight_back_joins_those_that_wait(service, monkeypatch):
    monkeypatch.setattr(batching, "_SECONDS_TO_COME_BACK", 60)
    first, _ = service.queue(["a"], ["b"])
    service.gate.set()
    assert first.result().status == service.ask("/entities", {"texts": ["c"]}).status == 200
    assert service.batches == [["a"], ["b", "c"]]


def test_a_text_that_fails_fails_only_its_own_request(service):
    answers = service.queue(["a"], ["b"], ["c", "refused"], ["crash"], ["d"])
    service.gate.set()
    assert [answer.result().status for answer in answers] == [200, 200, 400, 500, 200]
    assert [texts_of(answers[1]), texts_of(answers[4])] == [["b"], ["d"]]
    assert answers[2].result().value == {"detail": "That text is refused."}
    assert "secret" not in answers[3].result().text


def test_a_short_request_does_not_wait_for_a_long_one_to_end(service):
    long = [f"{number:1000}" for number in range(9)]
    answers = service.queue(long, ["short"])
    service.gate.set()
    assert [*map(texts_of, answers)] == [long, ["short"]]
    assert service.batches[1][0] == "short"


def test_the_texts_of_a_client_that_left_are_not_read(service):
    [first] = service.queue(["a"])
    body = json.dumps({"texts": ["abandoned"]})
    with socket.create_connection(("127.0.0.1", service.port)) as client:
        head = "POST /entities HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
        client.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        until(lambda: service.ask("/health").value["requests"] == 2)
    until(lambda: service.ask("/health").value["requests"] == 1)
    service.gate.set()
    assert first.result().status == service.ask("/entities", {"texts": ["b"]}).status == 200
    assert service.batches == [["a"], ["b"]]


@pytest.mark.parametrize("limit", ["MOST_WAITING_REQUESTS", "MOST_WAITING_CHARACTERS"])
def test_a_full_queue_refuses_while_the_model_is_busy_and_then_recovers(
    service, monkeypatch, limit
):
    monkeypatch.setattr(batching, limit, 2)
    answers = service.queue(["a"], ["b"])
    refusal = service.ask("/entities", {"texts": ["c"]})
    assert refusal.status == 429 and refusal.getheader("retry-after")
    assert service.ask("/setup", {"schema": CONFIG}).status == 200
    service.gate.set()
    assert [*map(texts_of, answers)] == [["a"], ["b"]]
    assert service.ask("/entities", {"texts": ["c"]}).status == 200


def test_a_bad_body_is_told_why_and_never_reaches_the_model(service):
    for body, status, cause in [
        ({"text": "北京"}, 422, "body.texts: Field required"),
        ({"texts": "北京"}, 422, "body.texts: Input should be a valid list"),
        ({"texts": ["北京", None]}, 422, "body.texts.1: Input should be a valid string"),
        ({"texts": [], "rules": "rules.csv"}, 422, "body.rules: Extra inputs"),
        ({"texts": ["北京", "\ud83d"]}, 400, "texts, item 1: it holds half of a surrogate pair"),
        ({"texts": [""] * 10_001}, 413, "10,000 texts"),
        ({"texts": ["北" * 250_000, "京" * 250_001]}, 413, "500,000 characters"),
    ]:
        response = service.ask("/entities", body)
        assert response.status == status and cause in response.value["detail"]
    assert service.ask("/entities", {"texts": []}).value == {"records": []}
    assert not service.batches
    assert service.ask("/entities", {"texts": ["😀" * 50] * 10_000}).status == 200


def test_the_description_fits_the_answers_and_no_page_needs_a_cdn(service):
    assert "/openapi.json" in service.ask("/").value["usage"]
    description = service.ask("/openapi.json").value
    assert {*description["paths"]} == {"/health", "/entities", "/setup", "/predict", "/webhook"}
    assert {*description["paths"]["/entities"]["post"]["responses"]} == {"200", "4XX"}
    [record] = service.ask("/entities", {"texts": ["北京"]}).value["records"]
    schemas = description["components"]["schemas"]
    assert {"Texts", "Span", "Record", "Records", "Health", "Refusal"} <= {*schemas}
    assert {*schemas["Record"]["required"]} <= {*record}
    assert {*schemas["Span"]["required"]} <= {*record["spans"][0]}
    assert service.ask("/docs").status == service.ask("/redoc").status == 404


def tasks(*data, config=CONFIG):
    listed = [{"id": number, "data": one, "annotations": []} for number, one in enumerate(data)]
    return {"tasks": listed, "label_config": config, "project": "1.2", "params": {"context": None}}


def region(start, end, text, label, score, names=("kinds", "passage")):
    value = {"start": start, "end": end, "text": text, "labels": [label]}
    place = {"from_name": names[0], "to_name": names[1], "type": "labels"}
    return place | {"value": value, "score": score}


def test_label_studio_gets_one_result_for_each_task_in_its_projects_names(service):
    assert service.ask("/setup", {"schema": CONFIG}).value == {"model_version": "v1"}
    body = tasks({"正文": "😀北京银行", "text": "北京"}, {"正文": None}, {"$undefined$": "北京"})
    nested = [region(1, 5, "北京银行", "机构", 1.0), region(1, 3, "北京", "LOC", 0.5)]
    assert service.ask("/predict", body).value["results"] == [
        {"result": nested, "score": 0.75, "model_version": "v1"},
        {"result": [], "score": 0.0, "model_version": "v1"},
        {"result": [region(0, 2, "北京", "LOC", 0.5)], "score": 0.5, "model_version": "v1"},
    ]
    assert service.ask("/webhook", {"action": "ANNOTATION_CREATED"}).status == 200


def test_each_text_gets_its_own_labels_and_a_missing_one_is_told_once(service):
    config = """<View><Text name="a" value="$title"/><Text name="b" value="$body"/>
      <Labels name="x" toName="a"><Label value="LOC" alias="地"/></Labels>
      <Labels name="y" toName="b"><Label value="地名" alias="LOC"/></Labels></View>"""
    body = tasks(*[{"title": "在北京", "body": "北京银行"}] * 2, config=config)
    with pytest.warns(MpbcnerWarning, match="gets no ORG spans") as told:
        results = service.ask("/predict", body).value["results"]
    assert [one.category for one in told].count(MpbcnerWarning) == 1
    assert results[1]["result"] == [
        region(1, 3, "北京", "地", 0.5, "xa"),
        region(0, 2, "北京", "LOC", 0.5, "yb"),
    ]


def test_a_project_that_cannot_take_spans_is_refused(service):
    for config, cause in [
        ("<View>", "cannot be read: no element found"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><View/>', "DOCTYPE"),
        (CONFIG.replace('toName="passage"', 'toName="other"'), "needs <Labels>"),
        (CONFIG.replace('value="$', 'valueType="url" value="$'), "the text itself"),
    ]:
        assert cause in service.ask("/predict", tasks({}, config=config)).value["detail"]
    with pytest.warns(MpbcnerWarning, match="needs <Labels>"):
        assert service.ask("/setup", {"schema": "<View/>"}).status == 400
    assert "under '正文'" in service.ask("/predict", tasks({"text": "北京"})).value["detail"]


def test_the_benchmark_compares_the_same_work(corpus, capsys):
    serving.main([str(EXPORT), str(corpus), "--passes", "1"])
    assert "5 of 5 sentences got the same spans" in capsys.readouterr().out

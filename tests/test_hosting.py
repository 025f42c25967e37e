"""The guard and the server that the web commands share. Every server here is on loopback."""

import json
import logging
import socket
import sys
from base64 import b64encode
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest

from spacy_mpbcner import MpbcnerError
from spacy_mpbcner.web import TOKEN_VARIABLE, hosting, require_extra

TOKEN = "a-long:enough/token"
MOST_BYTES = 10_000


def call(port, path, body=None, method=None, **headers):
    """A dict is sent as JSON. Give the response, with its JSON as `value`."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    content = json.dumps(body).encode() if isinstance(body, dict) else body
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        method = method or ("GET" if body is None else "POST")
        connection.request(method, path, content, {"content-type": "application/json"} | headers)
        response = connection.getresponse()
        response.text = response.read().decode()
    if response.getheader("content-type") == "application/json":
        response.value = json.loads(response.text)
    return response


def basic(password):
    return "Basic " + b64encode(f"anyone:{password}".encode()).decode()


@contextmanager
def hosted(token=""):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(TOKEN_VARIABLE, token)
        with hosting.listen("127.0.0.1", 0) as site:
            patch.undo()
            app = hosting.guarded_app(site, title="test", most_bytes=MOST_BYTES)
            app.get("/")(lambda: "page")

            @app.post("/echo")
            def echo(body: dict[str, str]):
                if "fault" in body:
                    raise MpbcnerError(body["fault"])
                return body

            with hosting.running(app, site):
                yield site


@pytest.fixture(scope="module")
def port():
    with hosted() as site:
        yield site.port


@pytest.fixture(scope="module")
def locked():
    with hosted(TOKEN) as site:
        yield site.port


@pytest.mark.parametrize("host", ["127.0.0.1:80", "localhost", "LocalHost:8", "[::1]:8"])
def test_this_machines_names_are_served(port, host):
    assert call(port, "/echo", {}, host=host, origin=f"http://{host.lower()}").status == 200


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "127.0.0.1.test", "[", ""])
def test_another_name_for_this_machine_is_refused(port, host):
    assert call(port, "/", host=host).status == 403
    assert call(port, "/echo", {}, host=host, origin=f"http://{host}").status == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec_fetch_site": "cross-site", "sec_fetch_dest": "script"},
        {"sec_fetch_site": "same-site", "sec_fetch_dest": "iframe"},
    ],
)
def test_another_site_reads_and_changes_nothing(port, locked, headers):
    for one in (port, locked):
        for path, body in [("/", None), ("/echo", {})]:
            assert call(one, path, body, authorization=basic(TOKEN), **headers).status == 403


def test_a_link_from_another_site_opens_but_its_form_does_not_post(port):
    headers = {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"}
    assert call(port, "/", **headers).status == 200
    assert call(port, "/echo", {}, **headers).status == 403


def test_answers_and_refusals_have_the_security_headers(port):
    for response in call(port, "/"), call(port, "/none"), call(port, "/", host="other.test"):
        assert "frame-ancestors 'none'" in response.getheader("content-security-policy")
        assert response.getheader("x-content-type-options") == "nosniff"
        assert response.getheader("cache-control") == "no-store"


@pytest.mark.parametrize("authorization", [f"Bearer {TOKEN}", f"bearer {TOKEN}", basic(TOKEN)])
def test_the_token_opens_any_name(locked, authorization):
    assert call(locked, "/", authorization=authorization, host="office.test").value == "page"


@pytest.mark.parametrize(
    "wrong",
    ["", TOKEN, "Bearer", f"Bearer {TOKEN}x", "Bearer é", "Basic é", "Basic /w==", basic("")],
)
def test_anything_but_the_token_is_refused(locked, wrong):
    for path in ("/", "/openapi.json", "/?token=wrong", "/?token=%E5%8C%97"):
        response = call(locked, path, authorization=wrong, cookie=f"mpbcner-{locked}={wrong}")
        assert response.status == 401
        assert response.getheader("www-authenticate").startswith("Basic")


def test_a_token_in_the_address_becomes_a_cookie_and_is_not_logged(locked, caplog):
    caplog.set_level(logging.DEBUG)
    response = call(locked, f"/?lang=zh&token={TOKEN}")
    assert (response.status, response.getheader("location")) == (303, "/?lang=zh")
    cookie, *flags = response.getheader("set-cookie").split("; ")
    assert {"HttpOnly", "SameSite=lax"} <= set(flags)
    assert call(locked, "/echo", {}, cookie=cookie).status == 200
    assert call(locked, f"/echo?token={TOKEN}", {}).status == 401
    assert TOKEN not in cookie + caplog.text


@pytest.mark.parametrize(("path", "back"), [("//a.test", "/a.test"), ("/\\a.test", "/%5Ca.test")])
def test_that_redirect_stays_on_this_site(locked, path, back):
    assert call(locked, f"{path}?token={TOKEN}").getheader("location") == back


def test_off_loopback_a_token_is_made_up_unless_one_is_given(monkeypatch):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)
    with hosting.listen("localhost", 0) as site:
        assert site.token is None
    assert not any(map(hosting._is_loopback, ["0.0.0.0", "::", "192.0.2.1"]))
    monkeypatch.setattr(hosting, "_is_loopback", lambda _: False)
    with hosting.listen("127.0.0.1", 0) as one, hosting.listen("127.0.0.1", 0) as other:
        assert len(one.token) > 30 and one.token != other.token
        assert one.invitation == f"http://127.0.0.1:{one.port}/?token={one.token}"
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    with hosting.listen("127.0.0.1", 0) as site:
        assert site.token == TOKEN and TOKEN not in site.invitation + repr(site)


@pytest.mark.parametrize("token", ["short", "has a space in the middle", "口令" * 10])
def test_a_weak_or_unsendable_token_is_refused(token):
    with pytest.raises(MpbcnerError, match="16 or more ASCII"), hosted(token):
        pass


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_body_past_the_limit_is_refused(port, is_chunked):
    for size, status in [(MOST_BYTES, 200), (MOST_BYTES + 1, 413)]:
        body = b"{}".ljust(size)
        response = call(port, "/echo", iter([body[:9000], body[9000:]]) if is_chunked else body)
        assert response.status == status
    assert "10,000 bytes" in response.value["detail"]


def test_a_declared_size_is_refused_before_the_body_comes(port):
    assert call(port, "/echo", b"", content_length=str(10**12)).status == 413


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"fault": "北京 \ud83d is wrong."}, 400, "北京 \ud83d is wrong."),
        ({"name": 1}, 422, "body.name: Input should be a valid string"),
        (b'{"name" 1}', 422, "not JSON: Expecting ':' delimiter, at character 8"),
        (b"", 422, "body: Field required"),
        ('{"name": "北京"}'.encode("gb18030"), 400, "not UTF-8"),
        (b"[" * MOST_BYTES, 400, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:12].encode("ascii", "replace").decode(),
)
def test_a_refusal_names_its_cause(port, body, status, cause):
    response = call(port, "/echo", body)
    assert response.status == status and cause in response.value["detail"]


def test_json_under_another_content_type_is_told_so(port):
    response = call(port, "/echo", {}, content_type="application/x-www-form-urlencoded")
    assert response.status == 415 and "application/json" in response.value["detail"]


def test_a_busy_or_impossible_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port, cause in [(taken.getsockname()[1], "Port {} is in use"), (65536, "no port {}")]:
            with pytest.raises(MpbcnerError, match=cause.format(port)):
                hosting.listen("127.0.0.1", port).__enter__()


def test_a_missing_extra_is_named(monkeypatch):
    require_extra()
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(MpbcnerError, match=r"needs uvicorn\. Install the `web` extra"):
        require_extra()

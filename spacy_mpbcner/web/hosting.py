"""Listening, and keeping everyone but the user out.

with listen(host, port) as site:
    app = guarded_app(site, title="...", most_bytes=1_000_000)
    ...  # Add routes, and show `site.invitation`.
    run(app, site)
"""

import errno
import hashlib
import ipaddress
import json
import os
import re
import secrets
import socket
from asyncio import CancelledError
from base64 import b64decode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from threading import Thread
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException as AnyHTTPException
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from .. import __version__
from ..core.errors import MpbcnerError
from ..core.messages import Message, as_message
from . import TOKEN_VARIABLE

_SECONDS_TO_FINISH = 5
# A route may set one of these itself, and then its value stands.
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# For these, FastAPI says only that it could not parse the body.
_UNREADABLE: dict[type, Message] = {
    UnicodeDecodeError: Message("web:not_utf8"),
    RecursionError: Message("web:too_deep"),
}


@dataclass(frozen=True)
class Site:
    listener: socket.socket
    token: str | None = field(repr=False)
    is_token_new: bool = False

    @property
    def port(self) -> int:
        return self.listener.getsockname()[1]

    @property
    def url(self) -> str:
        address = ipaddress.ip_address(self.listener.getsockname()[0])
        host = f"[{address}]" if address.version == 6 else address
        return f"http://{socket.gethostname() if address.is_unspecified else host}:{self.port}/"

    @property
    def invitation(self) -> str:
        """The address to print. It holds the token only if the user cannot know it otherwise."""
        return f"{self.url}?token={self.token}" if self.is_token_new else self.url


@contextmanager
def listen(host: str, port: int) -> Iterator[Site]:
    """Take the port before any slow loading, so that a busy one is told at once. 0 is any port."""
    token = os.environ.get(TOKEN_VARIABLE) or None
    if token and not re.fullmatch("[!-~]{16,}", token):
        raise MpbcnerError("web:bad_token", variable=TOKEN_VARIABLE)
    if not 0 <= port <= 65535:
        raise MpbcnerError("web:no_such_port", port=port)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family)
    except (OSError, TypeError) as error:  # A name that cannot be encoded is a TypeError.
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = Message("web:port_in_use", port=port)
        else:
            message = Message("web:cannot_listen", host=host, port=port, error=error)
        raise MpbcnerError(message) from None
    with listener:
        # asyncio leaves this out on a socket that it is given, and each answer then waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        is_new = token is None and not _is_loopback(listener.getsockname()[0])
        yield Site(listener, secrets.token_urlsafe(24) if is_new else token, is_new)


def guarded_app(
    site: Site, *, title: str, most_bytes: int, larger: Mapping[str, int] = {}, **options: Any
) -> FastAPI:
    """Every refusal is `{"detail": "one message"}`. `options` go to FastAPI.

    `larger` holds the paths that take more than `most_bytes`, with their own limits.
    """
    # FastAPI's own pages fetch their scripts from a CDN, and its telemetry can quote a request.
    app = FastAPI(
        title=title,
        version=__version__,
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "logs": False, "metrics": False},
        **options,
    )
    app.add_middleware(_Guard, site=site, most_bytes=most_bytes, larger=larger)
    for kind in (MpbcnerError, RequestValidationError, AnyHTTPException):
        app.add_exception_handler(kind, _explain)
    return app


def make_server(app: FastAPI) -> uvicorn.Server:
    # The access log, which is below this level, would show a token in an address.
    config = uvicorn.Config(
        app,
        ws="none",
        log_config=None,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)


def run(app: FastAPI, site: Site) -> None:
    """On Ctrl-C or SIGTERM, requests get a moment to finish, and then the signal takes effect."""
    make_server(app).run([site.listener])


@contextmanager
def running(app: FastAPI, site: Site) -> Iterator[Thread]:
    """Serve from another thread, which leaves this one, and its Ctrl-C, to the caller's work."""
    server = make_server(app)
    # uvicorn closes the socket that it is given.
    thread = Thread(target=server.run, args=([site.listener.dup()],), daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
        thread.join()


def json_response(
    value: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """Half a surrogate pair, which a request can hold, goes out as JSON's escape for it."""
    body = json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace")
    return Response(body, status, headers, "application/json")


def language_of(request: Request) -> str:
    """The page asks for its own. A program that asks for none gets English on any machine."""
    return "zh" if request.headers.get("accept-language", "").lower().startswith("zh") else "en"


def words_for(request: Request, message: Message) -> str:
    return message.words(language_of(request), on_page=True)


async def _explain(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, AnyHTTPException):
        detail = _UNREADABLE.get(type(error.__cause__)) or as_message(error.detail)
        status, headers = error.status_code, error.headers
    elif not isinstance(error, RequestValidationError):
        detail, status = error.args[0], 400
    elif isinstance(error.body, bytes):
        detail, status = Message("web:send_json"), 415
    else:
        detail, status = _describe_invalid(error.errors()[0]), 422
    return json_response({"detail": words_for(request, detail)}, status, headers)


def _describe_invalid(fault: Mapping[str, Any]) -> Message:
    if fault["type"] == "json_invalid":
        return Message("web:not_json", cause=fault["ctx"]["error"], at=fault["loc"][1])
    return Message("web:bad_field", place=".".join(map(str, fault["loc"])), cause=fault["msg"])


class _Guard:
    def __init__(
        self, app: ASGIApp, site: Site, most_bytes: int, larger: Mapping[str, int]
    ) -> None:
        self._app, self._token, self._most_bytes, self._larger = app, site.token, most_bytes, larger
        # A browser shares cookies between a host's ports.
        self._cookie = f"mpbcner-{site.port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, received, has_answered = Request(scope), 0, False

        async def receive_within_limit() -> Event:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            self._check_size(request, received)
            return message

        async def send_with_headers(message: Event) -> None:
            nonlocal has_answered
            if message["type"] == "http.response.start":
                has_answered, headers = True, MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            self._check_source(request)
            answer = self._check_token(request) or self._app
            self._check_size(request, int(request.headers.get("content-length", 0)))
        except HTTPException as refusal:
            answer = await _explain(request, refusal)
        try:
            return await answer(scope, receive_within_limit, send_with_headers)
        except CancelledError:  # The server is stopping, and would log a traceback.
            if not has_answered:
                stopping = json_response(
                    {"detail": words_for(request, Message("web:stopping"))}, 503
                )
                await stopping(scope, receive, send_with_headers)

    def _check_source(self, request: Request) -> None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        # Any site can point its own name at this machine. It cannot learn a token that way.
        if self._token is None and not _is_loopback(_name_in(host)):
            raise HTTPException(403, Message("web:other_host", variable=TOKEN_VARIABLE))
        is_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if origin not in (None, f"http://{host}", f"https://{host}") or (
            is_foreign and not is_link
        ):
            raise HTTPException(403, Message("web:other_site"))

    def _check_token(self, request: Request) -> Response | None:
        """A token in the address is traded for a cookie, so that it leaves the address bar."""
        if self._token is None:
            return None
        digest, query = _digest(self._token), request.query_params
        if request.method == "GET" and _same(_digest(query.get("token", "")), digest):
            rest = urlencode([pair for pair in query.multi_items() if pair[0] != "token"])
            path = "/" + quote(request.scope["path"].lstrip("/"))
            response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
            response.set_cookie(self._cookie, digest, httponly=True, samesite="lax")
            return response
        offered = _digest(_token_in(request.headers.get("authorization", "")))
        if _same(offered, digest) or _same(request.cookies.get(self._cookie, ""), digest):
            return None
        raise HTTPException(
            401,
            Message("web:send_token"),
            {"WWW-Authenticate": 'Basic realm="mpbcner"'},
        )

    def _check_size(self, request: Request, size: int) -> None:
        if size > (limit := self._larger.get(request.scope["path"], self._most_bytes)):
            raise HTTPException(413, Message("web:too_large", limit=limit))


def _name_in(host: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{host}").hostname or ""
    return ""


def _is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(name).is_loopback
    return name == "localhost"


def _token_in(authorization: str) -> str:
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(value).decode().partition(":")[2]
    return value.strip() if scheme.lower() == "bearer" else ""


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _same(one: str, other: str) -> bool:
    return secrets.compare_digest(one.encode(), other.encode())

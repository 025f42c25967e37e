"""What is served over HTTP. Call `require_extra` before importing any module of this package."""

from importlib.util import find_spec

from ..core.errors import MpbcnerError

DEFAULT_HOST = "127.0.0.1"
TOKEN_VARIABLE = "MPBCNER_TOKEN"


def require_extra() -> None:
    if missing := [name for name in ("fastapi", "uvicorn") if find_spec(name) is None]:
        raise MpbcnerError("web:needs_extra", missing=missing)

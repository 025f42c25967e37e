"""How the package tells users about problems. Each takes a message, or a code and parameters."""

import warnings
from importlib.util import find_spec

from .messages import Message, as_message


class Problem(Exception):
    """`str` gives the message in the user's language."""

    def __init__(self, message: Message | str, /, **parameters: object) -> None:
        self.message = as_message(message, **parameters)
        super().__init__(self.message)


class MpbcnerError(Problem, ValueError):
    """A problem with the user's input or settings. The message names the remedy."""


class MpbcnerWarning(Problem, UserWarning):
    """Something was repaired, skipped or is out of reach, and the work goes on."""


def warn(message: Message | str, /, **parameters: object) -> None:
    warnings.warn(MpbcnerWarning(message, **parameters), stacklevel=2)


def require_torch(what: Message | str) -> None:
    if find_spec("torch") is None:
        raise MpbcnerError("core:needs_torch", what=as_message(what))

"""How the package tells users about problems."""

import warnings


class MpbcnerError(ValueError):
    """A problem with the user's input or settings. The message names the remedy."""


class MpbcnerWarning(UserWarning):
    """Something was repaired, skipped or is out of reach, and the work goes on."""


def warn(message: str) -> None:
    warnings.warn(message, MpbcnerWarning, stacklevel=2)

"""The language in which the user is told things, which need not be that of the texts."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
LANGUAGE_VARIABLE = "MPBCNER_LANGUAGE"
# Ours, and then gettext's in its own order.
_VARIABLES = (LANGUAGE_VARIABLE, "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def user_language() -> str:
    name = next(filter(None, map(os.environ.get, _VARIABLES)), None) or _desktop_language()
    return "zh" if name.lower().startswith("zh") else "en"


@cache
def _desktop_language() -> str:
    """Windows sets none of the variables, and macOS only in a terminal."""
    if sys.platform == "win32":
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    if sys.platform == "darwin":
        import plistlib

        with suppress(OSError, LookupError, RuntimeError, ValueError):
            settings = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
            return plistlib.loads(settings.read_bytes())["AppleLanguages"][0]
    return ""

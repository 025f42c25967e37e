"""The config files that the wheel carries."""

from pathlib import Path

from ...core.errors import MpbcnerError

PRESETS = ("default", "fast", "verified", "paper", "listener")
_PACKAGE = Path(__file__).parents[2]
# A wheel holds the files inside the package. A checkout holds them beside it.
_FOLDER = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


def find_preset(preset: str | Path) -> Path:
    """Take a preset's name, or the path of a config like theirs."""
    if preset in PRESETS:
        return _FOLDER / f"{preset}.cfg"
    if not Path(preset).is_file():
        raise MpbcnerError("workflow:unknown_preset", name=preset, presets=PRESETS)
    return Path(preset)

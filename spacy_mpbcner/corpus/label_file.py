"""The JSON file that maps each label to its words."""

import json
from pathlib import Path

from ..core.errors import MpbcnerError
from ..core.labels import read_label_words


def read_label_file(path: str | Path) -> dict[str, str]:
    try:
        return read_label_words(json.loads(Path(path).read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise MpbcnerError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise MpbcnerError(f"{path} is not valid UTF-8. Save it again as UTF-8.") from None
    except (json.JSONDecodeError, RecursionError) as error:
        raise MpbcnerError(
            f'{path} is not valid JSON ({error}). It should look like {{"LOC": "地点"}}.'
        ) from None
    except MpbcnerError as error:
        raise MpbcnerError(f"{path}: {error}") from None

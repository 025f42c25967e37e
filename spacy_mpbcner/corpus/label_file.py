"""The JSON file that maps each label to its words."""

import json
from pathlib import Path

from ..core.errors import MpbcnerError
from ..core.labels import read_label_words
from .source import ReadOptions, open_source


def read_label_file(path: str | Path) -> dict[str, str]:
    with open_source(Path(path), ReadOptions()) as source:
        content = source.whole()
    try:
        return read_label_words(json.loads(content))
    except (json.JSONDecodeError, RecursionError) as error:
        raise MpbcnerError("corpus:labels_not_json", path=path, error=error) from None
    except MpbcnerError as error:
        raise MpbcnerError("core:at", place=path, cause=error) from None

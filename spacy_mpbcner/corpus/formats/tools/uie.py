"""PaddleNLP's UIE training files: a row for each text and prompt, in any order."""

import re
from collections.abc import Iterable, Iterator

from ....core.entities import Record
from ...source import Source
from ..json_values import JsonObject, field, group_rows, items, other_keys
from ..offsets import locate, read_claim

# A relation's prompt names its subject, and a classification's lists its choices.
_SUBJECT = re.compile(r"(.+)的|.+? of (.+)")


def read(rows: Iterable[JsonObject], source: Source) -> Iterator[Record]:
    for own in group_rows(rows, lambda row: row.get("content"), source):
        text, claims = field(own[0], "content", str), []
        for row in own:
            prompt, results = field(row, "prompt", str), items(row, "result_list")
            subject = _SUBJECT.match(prompt)
            if prompt.endswith("]") or (subject and (subject[1] or subject[2]) in text):
                source.note("formats:classes_skipped", len(results))
            else:
                claims += [read_claim(result, prompt) for result in results]
        extra = other_keys(own[0], "content", "prompt", "result_list")
        yield Record(text, locate(text, claims, source), extra)

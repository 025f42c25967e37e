"""Work out a file's format from its first lines."""

from collections.abc import Callable

from .formats import docbin, inline, json_values
from .formats.research import by_character
from .formats.tagged import ontonotes, sentences, slashes, token_rows
from .formats.texts import table
from .formats.tools import brat, yedda
from .source import FileSource, RecordError

#: The name of all the JSON formats, whose reader tells them apart row by row.
JSON = "jsonl"
# Each counts the marks of its format in a line.
_LINE_FORMATS: dict[str, Callable[[str], int]] = {
    "ontonotes": ontonotes.matches_line,
    "chip": by_character.count_chip_marks,
    "msra": slashes.count_marks,
    "yedda": lambda line: len(yedda.CLOSING.findall(line)),
    "inline": inline.matches_line,
}


def detect(source: FileSource) -> str:
    """A line format wins on half of the lines, so that a broken line gets its own error."""
    if source.starts_with(docbin.ZLIB_HEADER):
        return "docbin"
    head, options = source.head, source.options
    if json_values.looks_like_json(head):
        return JSON
    if options.column or table.is_label_studio(head):
        return "csv"
    if tagged := detect_tags(source):
        return tagged
    if source.path.suffix.lower() in table.SUFFIXES:
        return "csv"
    if head and brat.SPAN.fullmatch(head[0]):
        raise RecordError("formats:brat_spans")
    marks = {name: [*filter(None, map(count, head))] for name, count in _LINE_FORMATS.items()}
    if marks["yedda"]:
        return "yedda"  # No prose looks like it, and lines with no entity are usual.
    some = [name for name, counts in marks.items() if counts]
    common = [name for name in some if 2 * len(marks[name]) >= len(head)]
    if not options.uses_spans:
        common = [n for n in common if n == "inline" or sum(marks[n]) >= token_rows.ENOUGH_MARKS]
        some = [name for name in some if name == "inline" and options.labelled]
    candidates = common or some
    if not candidates:
        return "text"
    sure = len(common) == 1
    if candidates == ["inline"]:
        # Lines with no entity are usual here. Markdown's links and legal citations look alike.
        sure = options.labelled and not any(map(inline.has_link, head))
    if "msra" in candidates and sure and slashes.has_parts_of_speech(head):
        return "peoples-daily"
    if not sure:
        choices = [f"--format {name}" for name in [*candidates, "text"]]
        raise RecordError("formats:ambiguous", choices=choices)
    return candidates[0]


def detect_tags(source: FileSource) -> str | None:
    """Where texts are all that is wanted, or a column holds some, a few tags are not enough."""
    head = source.head
    surely = not source.options.uses_spans or table.has_texts(source)
    counts = [*filter(None, map(sentences.count_marks, head))]
    is_common = 2 * len(counts) >= len(head) and sum(counts) >= (
        token_rows.ENOUGH_MARKS if surely else 1
    )
    # A token with two layers of tags is no sentence.
    if is_common and not (set(counts) == {2} and all(len(line.split()) == 3 for line in head)):
        return "tagged-lines"
    return token_rows.detect(head, surely=surely)

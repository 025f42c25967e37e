"""Work out a file's format from its first lines."""

from .formats import brat, cmeee, columns, docbin, inline, json_values, msra, ontonotes, table
from .source import FileSource, RecordError

#: The name of all the JSON formats, whose reader tells them apart record by record.
JSON = "jsonl"
_LINE_FORMATS = {
    "ontonotes": ontonotes.matches_line,
    "chip": cmeee.matches_line,
    "msra": msra.matches_line,
    "inline": inline.matches_line,
}
_BINARY_STARTS = {b"PK\3\4": "a zip or Office", b"\xd0\xcf\x11\xe0": "an Office", b"%PDF-": "a PDF"}


def detect(source: FileSource) -> str:
    """A line format wins on half of the lines, so that a broken line gets its own error."""
    for start, kind in _BINARY_STARTS.items():
        if source.stream.peek(len(start)).startswith(start):
            raise RecordError(f"this is {kind} file. Save it as plain text or as CSV.")
    if docbin.matches(source):
        return "docbin"
    head = source.head
    if json_values.looks_like_json(head):
        return JSON
    if columns.matches(head) and not source.options.column:
        return "weibo" if columns.has_positions(head) else "columns"
    if source.options.column or source.path.suffix.lower() in table.SUFFIXES:
        return "csv"
    if head and brat.matches_line(head[0]):
        raise RecordError("these are brat's spans. Name the file .ann, and put its .txt beside it.")
    counts = {name: sum(map(matches, head)) for name, matches in _LINE_FORMATS.items()}
    common = [name for name, count in counts.items() if count and 2 * count >= len(head)]
    some = [name for name, count in counts.items() if count]
    if not common and not (some and source.options.labelled):
        return "text"
    candidates = common or some
    sure = len(common) == 1
    if candidates == ["inline"]:
        # Lines with no entity are usual here. Markdown's links and legal citations look alike.
        sure = source.options.labelled and not any(map(inline.has_link, head))
    if not sure:
        choices = " or ".join(f"--format {name}" for name in [*candidates, "text"])
        raise RecordError(f"the format is ambiguous. Choose {choices}.")
    return candidates[0]

"""Work out a file's format from its first lines."""

from .formats import docbin, json_values, msra
from .source import FileSource


def detect(source: FileSource) -> str:
    """A line format wins on half of the lines, so that a broken line gets its own error."""
    if docbin.matches(source):
        return "docbin"
    head = source.head
    if json_values.looks_like_json(head):
        return "jsonl"
    if head and 2 * sum(map(msra.matches_line, head)) >= len(head):
        return "msra"
    return "text"

"""Unlabelled text."""

from collections.abc import Iterator

from ...core.entities import Record
from ..source import FileSource


def read_lines(source: FileSource) -> Iterator[Record]:
    """Blank lines are records too, so that output lines up with input."""
    return (Record(line) for line in source.lines())

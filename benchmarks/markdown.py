"""Rows of cells as a Markdown table."""

from collections.abc import Iterable


def format_markdown(rows: Iterable[list[str]]) -> str:
    head, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *body])

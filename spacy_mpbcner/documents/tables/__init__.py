"""What each cell and line of a document is: its headings or key, its row's name and its unit."""

from .interpreting import interpret

__all__ = ["interpret"]

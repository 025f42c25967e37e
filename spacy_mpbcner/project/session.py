"""A project, with what one run of `mpbcner label` was told about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..core.long_paths import unlimited
from ..corpus.source import ReadOptions


@dataclass
class Session:
    """`training` holds keywords for `fit`."""

    folder: Path
    documents: Path | None = None
    reading: ReadOptions = field(default_factory=lambda: ReadOptions(labelled=False))
    training: Mapping[str, Any] = field(default_factory=dict)

    @property
    def scratch(self) -> Path:
        """Temporary files hold the user's texts, so they stay in the project."""
        return self.folder.absolute() / ".scratch"

    @property
    def added(self) -> Path:
        """The copies of the files that were added in the page."""
        return unlimited(self.folder.absolute()) / "added-documents"

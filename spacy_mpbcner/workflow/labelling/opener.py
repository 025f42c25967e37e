"""The one project that a page's server has open."""

import threading
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ...core.errors import MpbcnerError
from ...project.locations import folder_for, known_projects, remember
from ...project.session import Session
from ...project.store.database import connected
from ...project.store.sources import unfinished
from .workers import Workers, open_project


class Opener:
    """Given a project it keeps to that one, so that sharing it shares no other."""

    def __init__(self, only: Workers | None = None, training: Mapping[str, Any] = {}) -> None:
        self.current, self.can_switch = only, only is None
        self._training, self._lock, self._held = training, threading.Lock(), ExitStack()

    def create(self, name: str) -> None:
        self._switch(folder_for(name.strip()), is_new=True)

    def open(self, folder: Path) -> None:
        if folder not in known_projects():
            raise MpbcnerError("project:unknown")
        self._switch(folder, is_new=False)

    def close(self) -> None:
        self._held.close()

    def _switch(self, folder: Path, *, is_new: bool) -> None:
        """If the new one cannot be opened, the old one stays."""
        with self._lock:
            if self.current and self.current.session.folder == folder.resolve():
                return
            held, session = ExitStack(), Session(folder.resolve(), training=self._training)
            self.current = held.enter_context(open_project(session, is_new=is_new))
            self._held, earlier = held, self._held
            earlier.close()
            set_to_work(self.current)


def set_to_work(workers: Workers) -> None:
    session = workers.session
    remember(session.folder)
    with connected(session.folder) as db:
        if session.documents or unfinished(db):
            workers.read()
    workers.learn()

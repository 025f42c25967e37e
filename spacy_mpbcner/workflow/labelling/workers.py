"""Hold a project open, with one process that reads its documents and one that learns."""

import os
import shutil
import signal
import sys
import tempfile
import threading
import warnings
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from filelock import FileLock, Timeout

from ...core.children import Child, start_child
from ...core.errors import MpbcnerError
from ...core.project_folder import is_project
from ...project.intake.pairing import pair_across_origins
from ...project.intake.scanning import read_documents
from ...project.review.mention_list import MentionList
from ...project.session import Session
from ...project.store.database import connected, in_use, read_note, write_note
from ..files.outputs import writing

Work = Callable[[Session], None]


class Workers:
    """The "intake" and the "learner", which talk through the store alone."""

    def __init__(self, session: Session, identity: str) -> None:
        self.session = session
        #: What a tab knows it by. A copy of the project has another.
        self.identity = identity
        self.mentions = MentionList()
        self._children: dict[str, Child] = {}
        self._lock, self._is_stopped = threading.Lock(), False
        self._reader = ThreadPoolExecutor(1)
        self._last_reading: Future[None] | None = None

    def learn(self) -> None:
        with self._lock:
            if not self.is_running("learner"):
                self._start("learner", _keep_learning)

    def read(self, work: Work = read_documents) -> None:
        """After the readings that were asked for before."""
        self._last_reading = self._reader.submit(self._read, work)

    def is_running(self, name: str) -> bool:
        if name == "intake":
            return self._last_reading is not None and not self._last_reading.done()
        return name in self._children and self._children[name].is_running

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
        for child in self._children.values():
            child.stop()
        self._reader.shutdown()

    def _read(self, work: Work) -> None:
        with self._lock:
            self._start("intake", work)
        if child := self._children.get("intake"):
            child.process.wait()

    def _start(self, name: str, work: Work) -> None:
        if not self._is_stopped:
            self._children[name] = start_child(partial(_run, work), self.session)


@contextmanager
def open_project(session: Session, *, is_new: bool = False) -> Iterator[Workers]:
    folder, documents = session.folder, session.documents
    if documents is None and not (is_new or is_project(folder)):
        raise MpbcnerError("workflow:no_project_yet", folder=folder)
    if documents is not None and not os.path.exists(documents):
        raise MpbcnerError("workflow:no_documents", path=documents)
    if documents is not None and documents.resolve() == folder.resolve():
        raise MpbcnerError("workflow:project_among_documents", folder=folder)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise MpbcnerError("workflow:project_open", folder=folder) from None
    try:
        with in_use(folder):
            shutil.rmtree(session.scratch, ignore_errors=True)
            with writing(folder):
                session.scratch.mkdir(exist_ok=True)
            with connected(folder) as db:
                write_note(db, "model", {})
                pair_across_origins(db)
                place = zlib.crc32(os.fsencode(folder.resolve()))
                workers = Workers(session, f"{read_note(db, 'project')}-{place}")
            try:
                yield workers
            finally:
                workers.stop()
                shutil.rmtree(session.scratch, ignore_errors=True)
    finally:
        lock.release()


def _run(work: Work, session: Session) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    tempfile.tempdir = str(session.scratch)
    warnings.simplefilter("ignore")
    work(session)


def _keep_learning(session: Session) -> None:
    from .learner_process import keep_learning  # No other process needs torch.

    keep_learning(session)

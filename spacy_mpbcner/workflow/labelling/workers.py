"""Hold a project open, with one process that reads its documents and one that learns."""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from filelock import FileLock, Timeout

from ...core.errors import MpbcnerError
from ...core.project_folder import is_project
from ...project.intake.files import read_documents
from ...project.session import Session
from ...project.store.database import connected, in_use, write_note
from ..children import leave_with_parent
from ..files.outputs import writing

_SECONDS_TO_STOP = 3


class Workers:
    """The "intake" and the "learner", which talk through the store alone."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._processes: dict[str, BaseProcess] = {}
        self._lock = threading.Lock()

    def start(self, name: str) -> None:
        with self._lock:
            if not self.is_running(name):
                context = multiprocessing.get_context("spawn")
                process = context.Process(target=_run, args=(name, self.session), daemon=True)
                process.start()
                self._processes[name] = process

    def is_running(self, name: str) -> bool:
        return name in self._processes and self._processes[name].is_alive()

    def stop(self) -> None:
        for process in self._processes.values():
            process.terminate()
        for process in self._processes.values():
            process.join(_SECONDS_TO_STOP)
            process.kill()
            process.join()


@contextmanager
def open_project(session: Session) -> Iterator[Workers]:
    folder, documents = session.folder, session.documents
    if documents is None and not is_project(folder):
        raise MpbcnerError(f"{folder} is not a project yet. Name the documents to begin it with.")
    if documents is not None and not os.path.exists(documents):
        raise MpbcnerError(f"{documents} does not exist. Name a folder of documents, or a file.")
    if documents is not None and documents.resolve() == folder.resolve():
        raise MpbcnerError(f"{folder} holds the documents. Name a new folder for the project.")
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise MpbcnerError(f"{folder} is open already. Use that page, or stop it.") from None
    workers = Workers(session)
    try:
        with in_use(folder):
            shutil.rmtree(session.scratch, ignore_errors=True)
            with writing(folder):
                session.scratch.mkdir(exist_ok=True)
            with connected(folder) as db:
                write_note(db, "model", {})
            try:
                yield workers
            finally:
                workers.stop()
                shutil.rmtree(session.scratch, ignore_errors=True)
    finally:
        lock.release()


def _run(name: str, session: Session) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    leave_with_parent()
    tempfile.tempdir = str(session.scratch)
    warnings.simplefilter("ignore")
    if name == "intake":
        read_documents(session)
    else:
        from .learning import keep_learning  # No other process needs torch.

        keep_learning(session)

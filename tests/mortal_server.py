"""The page's server in a process that is quick to start, so that a test can kill it often."""

import multiprocessing

from spacy_mpbcner.project.session import Session
from spacy_mpbcner.web import hosting
from spacy_mpbcner.web.page.app import make_app
from spacy_mpbcner.workflow.labelling.opener import Opener, set_to_work
from spacy_mpbcner.workflow.labelling.workers import Workers, open_project


class MortalServer:
    def __init__(self, folder):
        self._folder, self.port = folder, 0
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload([__name__, "xlsxwriter"])

    def start(self):
        ours, theirs = self._context.Pipe()
        with ours, theirs:
            self._process = self._context.Process(
                target=_serve, args=(self._folder, self.port, theirs)
            )
            self._process.start()
            theirs.close()
            self.port = ours.recv()

    def kill(self):
        self._process.kill()
        self._process.join()


def _serve(folder, port, pipe):
    """With no learner. It reads documents in a thread, where a kill stops that too."""
    Workers.learn = lambda self: None
    Workers._read = lambda self, work: work(self.session)
    session = Session(folder)
    with hosting.listen("127.0.0.1", port) as site, open_project(session, is_new=True) as workers:
        set_to_work(workers)
        pipe.send(site.port)
        hosting.run(make_app(site, Opener(workers)), site)

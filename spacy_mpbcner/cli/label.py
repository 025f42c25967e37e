"""`mpbcner label`."""

import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from ..core.errors import MpbcnerError, require_torch
from ..core.messages import Message, say
from ..web import require_extra
from . import options

SUMMARY = Message("help:label")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "documents",
        nargs="?",
        type=Path,
        metavar="DOCUMENTS",
        help=say("help:documents"),
    )
    add("--project", type=Path, metavar="FOLDER", help=say("help:project"))
    options.add_listening(parser, port=8765)
    add("--no-browser", action="store_true", help=say("help:no_browser"))
    add("--encoder", metavar="NAME_OR_DIR", help=say("help:label_encoder"))
    add("--lang", metavar="L", help=say("help:label_lang"))
    options.add_overrides(parser)
    options.add_gpu(parser)
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    require_torch("cli:the_labelling")
    require_extra()
    from ..project.session import Session
    from ..web import hosting
    from ..web.page.app import make_app
    from ..workflow.labelling.opener import Opener, set_to_work
    from ..workflow.labelling.workers import open_project

    training = {name: getattr(arguments, name) for name in ("encoder", "lang", "gpu_id")}
    training["overrides"] = dict(arguments.set)
    reading = options.read_options(arguments, labelled=False)
    if arguments.documents and not arguments.project:
        raise MpbcnerError("cli:name_the_project")
    with hosting.listen(arguments.host, arguments.port) as site, ExitStack() as stack:
        workers = None
        if arguments.project:
            session = Session(arguments.project, arguments.documents, reading, training)
            set_to_work(workers := stack.enter_context(open_project(session)))
        app = make_app(site, opener := Opener(workers, training))
        stack.callback(opener.close)
        print(say("cli:open_page", address=site.invitation), file=sys.stderr, flush=True)
        if not arguments.no_browser:
            # A browser in the terminal would hold this thread.
            threading.Thread(target=webbrowser.open, args=[site.invitation], daemon=True).start()
        hosting.run(app, site)

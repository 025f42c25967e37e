"""The `mpbcner` command."""

import argparse
import atexit
import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .. import __version__
from ..core.errors import MpbcnerError
from ..core.messages import Message, say
from ..core.user_language import LANGUAGE_VARIABLE
from ..workflow.files.inputs import refuse_inputs
from ..workflow.files.outputs import lack_of_room
from . import (
    check,
    convert,
    distil,
    evaluate,
    explain,
    export,
    label,
    plot,
    predict,
    sample,
    serve,
    suggest,
    train,
)
from .parsing import HelpFormatter, translated_argparse
from .terminal import escaped, guarded
from .wildcards import expanded

_COMMANDS = {
    "label": label,
    "train": train,
    "predict": predict,
    "evaluate": evaluate,
    "suggest": suggest,
    "explain": explain,
    "plot": plot,
    "export": export,
    "distil": distil,
    "serve": serve,
    "convert": convert,
    "sample": sample,
    "check": check,
}
_ALIASES = {"distil": ["distill"]}
# The arguments that name what is written. Every other path is read.
_OUTPUTS = ("output", "html", "checkpoints")
_STOPS = ("SIGTERM", "SIGHUP", "SIGBREAK")


def build_parser() -> argparse.ArgumentParser:
    # An abbreviated flag that works today would stop working when a later flag shares its start.
    parser = argparse.ArgumentParser(
        prog="mpbcner",
        description=say("help:mpbcner"),
        epilog=say("help:language", variable=LANGUAGE_VARIABLE),
        formatter_class=HelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--version", action="version", version=__version__, help=say("help:version")
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(
            name,
            aliases=_ALIASES.get(name, []),
            help=str(module.SUMMARY),
            description=str(module.SUMMARY),
            formatter_class=HelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run, parser=command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    atexit.register(gc.freeze)  # Or Python searches all of torch's objects before it exits.
    with guarded(), _stopping_cleanly():
        try:
            arguments = _parse(sys.argv[1:] if argv is None else argv)
            for name in vars(arguments).keys() - _OUTPUTS:
                setattr(arguments, name, expanded(getattr(arguments, name)))
            _refuse_inputs(vars(arguments))
            status = arguments.run(arguments) or 0
            sys.stdout.flush()
            return status
        except MpbcnerError as error:
            return _fail(say("cli:error", error=error))
        except KeyboardInterrupt as stop:
            return _fail(say("cli:stopped"), 128 + (stop.args[0] if stop.args else signal.SIGINT))
        except BrokenPipeError:
            return _fail(None)
        except Exception as error:
            if cause := lack_of_room(error):
                return _fail(say("cli:no_room", cause=cause))
            if isinstance(error, OSError) and error.filename:
                cause = Message("core:at", place=error.filename, cause=error)
                return _fail(say("cli:error", error=cause))
            sys.excepthook = _show_traceback
            raise


def _fail(message: str | None, status: int = 1) -> int:
    # What a library left half written would otherwise fail again, as it is collected.
    sys.unraisablehook = lambda _: None
    try:
        sys.stdout.flush()
    except OSError:
        # And so would standard output, when Python flushes it on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if message:
        print(message, file=sys.stderr)
    return status


def _show_traceback(*error: Any) -> None:
    sys.stderr.write(escaped("".join(traceback.format_exception(*error))))


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Take `kill`, Ctrl-Break and a closed terminal as Ctrl-C, so that scratch files go."""

    def stop(number: int, _: object) -> None:
        raise KeyboardInterrupt(number)

    is_main = threading.current_thread() is threading.main_thread()
    ours = [one for one in signal.Signals if is_main and one.name in _STOPS]
    ours = [one for one in ours if signal.getsignal(one) == signal.SIG_DFL]  # Not under nohup.
    for one in ours:
        signal.signal(one, stop)
    try:
        yield
    finally:
        for one in ours:
            signal.signal(one, signal.SIG_DFL)


def _refuse_inputs(arguments: dict[str, Any]) -> None:
    inputs = _paths_in([value for name, value in arguments.items() if name not in _OUTPUTS])
    # These are strings, since they can also be the names of packages or of models on the hub.
    names = [arguments.get("pipeline"), arguments.get("encoder"), *arguments.get("pipelines", ())]
    inputs += map(Path, filter(None, names))
    for output in _paths_in([*map(arguments.get, _OUTPUTS)]):
        refuse_inputs(output, inputs)


def _paths_in(value: object) -> list[Path]:
    if isinstance(value, list | tuple):
        return [path for part in value for path in _paths_in(part)]
    return [value] if isinstance(value, Path) else []


@translated_argparse()
def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = build_parser()
    arguments, unplaced = parser.parse_known_args(argv)
    # Files may stand on both sides of an option. Parsing for that mishandles `--`, so it is second.
    if unplaced and not argv[0].startswith("-"):
        return arguments.parser.parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)

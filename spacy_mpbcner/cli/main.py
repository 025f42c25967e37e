"""The `mpbcner` command."""

import argparse
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from .. import __version__
from ..core.errors import MpbcnerError, MpbcnerWarning
from . import check, convert, evaluate, explain, export, plot, predict, sample, suggest, train

_COMMANDS = {
    "train": train,
    "predict": predict,
    "evaluate": evaluate,
    "suggest": suggest,
    "explain": explain,
    "plot": plot,
    "export": export,
    "convert": convert,
    "sample": sample,
    "check": check,
}


def build_parser() -> argparse.ArgumentParser:
    # An abbreviated flag that works today would stop working when a later flag shares its start.
    parser = argparse.ArgumentParser(
        prog="mpbcner",
        description="Learn nested Chinese named entities from a few examples.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(
            name, help=module.SUMMARY, description=module.SUMMARY, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run, parser=command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = _parse(sys.argv[1:] if argv is None else argv)
    with warnings.catch_warnings():
        warnings.simplefilter("always", MpbcnerWarning)
        warnings.showwarning = _show_warning
        try:
            return arguments.run(arguments) or 0
        except MpbcnerError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            print("Stopped.", file=sys.stderr)
            return 128 + signal.SIGINT
        except BrokenPipeError:
            # Python would otherwise complain again when it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = build_parser()
    arguments, unplaced = parser.parse_known_args(argv)
    # Files may stand on both sides of an option. Parsing for that mishandles `--`, so it is second.
    if unplaced and argv[0] in _COMMANDS:
        return arguments.parser.parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"warning: {message}", file=sys.stderr)

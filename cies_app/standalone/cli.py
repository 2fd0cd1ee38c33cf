"""The `cies` command. It imports Django's settings and the engine only for a command that runs."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib.metadata import version

import grading.commands
from cies_app.standalone import commands
from grading.commands.terminal import printable
from grading.errors import BadInput, ModelsUnavailable

# As a shell reports the end by SIGINT and by SIGPIPE.
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows writes a pipe or a file in its code page, which may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            return _run(arguments)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes both again as it exits.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return PIPE_CLOSED


def _run(arguments: Sequence[str] | None) -> int:
    parser = ArgumentParser(prog="cies", description="Helps teachers grade video homework.")
    parser.add_argument("--version", action="version", version=f"cies {version('cies')}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    commands.add_commands(subparsers)
    grading.commands.add_commands(subparsers)
    options = parser.parse_args(arguments)
    try:
        return int(options.run(options))
    except BadInput as error:
        print(printable(f"cies: {error}"), file=sys.stderr)
        return 2
    except ModelsUnavailable as error:
        print("cies:", *str(error).split(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED

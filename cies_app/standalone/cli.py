"""The `cies` command. It imports Django's settings and the engine only for a command that runs."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib.metadata import version

import grading.commands
from cies_app.standalone import commands
from grading.commands.terminal import printable
from grading.errors import BadInput, ModelsUnavailable

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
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

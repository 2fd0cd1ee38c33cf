"""The engine's subcommands of `cies`. Each loads the engine only when it runs."""

from argparse import _SubParsersAction

from grading.commands import assess, content, models, oral, teaching, train


def add_commands(subparsers: _SubParsersAction) -> None:
    for command in (assess, train, content, oral, teaching, models):
        command.add_to(subparsers)

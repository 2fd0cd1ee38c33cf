"""Options and the progress bar that the engine's commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from grading.profiles import PROFILES


def add_analysis_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile",
        choices=list(PROFILES),
        default="default",
        help="reference is the published sampling in float32, and much slower",
    )
    parser.add_argument(
        "--language", type=_language, default="en", help="the code of the language (default: en)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON alone")


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Shown on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    console = Console(stderr=True)
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as progress:
        task = progress.add_task(printable(title), total=1)
        yield lambda share: progress.update(task, completed=share)


def note_left_out(left_out: list[dict[str, str]], file: Path, cause: str) -> None:
    """Say at once that training goes on without a file, and keep that for the JSON."""
    left_out.append({"file": str(file), "cause": cause})
    print(f"Left out {printable(str(file))}: {cause}", file=sys.stderr)


def printable(text: str) -> str:
    """A file's name may hold line breaks, terminal codes or bytes that are not text."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _language(name: str) -> str:
    from grading.languages import language_code

    try:
        return language_code(name)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from error

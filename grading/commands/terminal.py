"""What the commands write to a terminal beside their results."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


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


def plain_console() -> "Console":
    """Names of files and columns may look like rich's markup."""
    from rich.console import Console

    return Console(highlight=False, markup=False, emoji=False)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A name in the first column, and figures in the others."""
    from rich.table import Column, Table

    table = Table(header[0], *(Column(name, justify="right") for name in header[1:]), box=None)
    for row in rows:
        table.add_row(*row)
    console = plain_console()
    console.print(f"\n{title}", style="bold")
    console.print(table)
    console.print()

"""Where a training command writes its result."""

import tempfile
from os import PathLike
from pathlib import Path

from grading.errors import BadInput


def check_writable(folder: str | PathLike[str]) -> None:
    """Make the folder and try it, before the hours of work whose result goes there."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BadInput(folder, f"The model cannot be written here: {error.strerror}.") from error

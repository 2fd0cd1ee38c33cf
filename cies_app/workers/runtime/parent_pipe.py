"""A child learns of its parent's end, however that comes, when its standard input closes."""

import os
import subprocess
from threading import Thread
from typing import BinaryIO

# Windows's way to keep the terminal's Ctrl-C from a child, which the pipe then stops in order.
NEW_PROCESS_GROUP: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
STDIN = 0


def take_parent_pipe() -> BinaryIO:
    """Moves the pipe away from standard input, to where no other process inherits it.

    On Windows a waiting read blocks every other use of its pipe. Python looks at standard input
    as it starts, and so do some libraries as they load, so both would hang.
    """
    pipe = os.fdopen(os.dup(STDIN), "rb", buffering=0)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, STDIN)
    os.close(nothing)
    return pipe


def exit_with_parent() -> None:
    """For a process that has nothing to hand back."""
    pipe = take_parent_pipe()

    def wait() -> None:
        pipe.read()
        os._exit(0)

    Thread(target=wait, daemon=True).start()

"""The probe in a child process, so that no file can crash, stall or bloat the web process."""

import atexit
import json
import logging
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from itertools import chain
from os import PathLike
from pathlib import Path
from threading import BoundedSemaphore, Timer
from typing import Any

from grading.errors import RefusedRecording
from grading.media.description import Limits, Probe
from grading.stored.messages import read_message

__all__ = ["Limits", "Probe", "screen"]

PATIENCE_SECONDS = 20.0
MEMORY_BYTES = 2 * 1024**3
AT_ONCE = 4

logger = logging.getLogger(__name__)


class _Child:
    def __init__(self, memory_bytes: int) -> None:
        self.memory_bytes = memory_bytes
        self.process = subprocess.Popen(
            [sys.executable, "-m", "grading.media.screening_child", str(memory_bytes)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # The child imports this very copy of the package, however the parent found it.
            cwd=Path(__file__).parents[2],
        )

    def ask(self, request: dict[str, Any], deadline: float) -> dict[str, Any]:
        """After a finding it waits for the next file. After anything else it ends."""
        assert self.process.stdin
        assert self.process.stdout
        alarm = Timer(deadline - time.monotonic(), self.process.kill)
        alarm.start()
        try:
            self.process.stdin.write(f"{json.dumps(request)}\n".encode())
            self.process.stdin.flush()
            answer = json.loads(self.process.stdout.readline())
        except (OSError, ValueError):
            answer = {"fault": "The child crashed or ran out of time."}
        finally:
            alarm.cancel()
        if "found" in answer:
            _idle[self.memory_bytes].append(self)
        else:
            self.end()
        return answer

    def end(self) -> None:
        # Windows reports a closed pipe as EINVAL.
        with suppress(OSError), self.process:
            self.process.kill()


# A crowd of children would share the cores until all ran out of patience, and none was screened.
_places = BoundedSemaphore(AT_ONCE)
# By their memory limit. Starting a child costs several times as much as the probe.
_idle: defaultdict[int, list[_Child]] = defaultdict(list)


def screen(
    path: str | PathLike[str],
    limits: Limits = Limits(),  # noqa: B008
    *,
    patience_seconds: float = PATIENCE_SECONDS,
    memory_bytes: int = MEMORY_BYTES,
) -> Probe | None:
    """The probe's finding or its refusal; `None` if the child gave neither."""
    request = {"path": str(Path(path).absolute()), "limits": asdict(limits)}
    with _places:
        answer = _answer(request, memory_bytes, time.monotonic() + patience_seconds)
    if "found" in answer:
        return Probe(**answer["found"])
    if "refused" in answer:
        raise RefusedRecording(path, read_message(answer["refused"]))
    logger.warning("%s was not screened: %s", path, answer["fault"])
    return None


def _answer(request: dict[str, Any], memory_bytes: int, deadline: float) -> dict[str, Any]:
    """Only a new child may refuse a file, so that none is blamed for what an earlier one left."""
    idle = _idle[memory_bytes]
    with suppress(IndexError):
        if "found" in (answer := idle.pop().ask(request, deadline)):
            return answer
    try:
        return _Child(memory_bytes).ask(request, deadline)
    except OSError as fault:
        return {"fault": repr(fault)}


@atexit.register
def _end_idle_children() -> None:
    for child in chain(*_idle.values()):
        child.end()

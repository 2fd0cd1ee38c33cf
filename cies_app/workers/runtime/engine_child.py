"""The child's side of `engine`. It knows nothing of Django."""

import errno
import multiprocessing
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from threading import Thread
from typing import Any

import psutil

from cies_app.fault_logging import Explained, describe, lacks_room, trace
from grading.content.llm.server import VARIABLES
from grading.errors import BadInput, ModelsUnavailable
from grading.runtime.memory import give_memory_back, share_one_heap
from grading.runtime.model_cache import damage_explained

ANALYSIS_NICENESS = 13


class EngineFault(Explained):
    """A fault in the child, as text: not every exception survives pickling."""

    def __init__(self, kind: str, description: str) -> None:
        super().__init__(kind, description)
        self.kind, self._description = kind, description

    def __str__(self) -> str:
        return self._description


def answer_calls(pipe: Any, niceness: int) -> None:
    # First, since Linux keeps it for each thread, and only later ones inherit it.
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(niceness)
    share_one_heap()
    # The site's setting alone decides on a language model, and comes with the names to withhold.
    for name in VARIABLES.values():
        os.environ.pop(name, None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    # If the machine runs out of memory, Linux then ends this process rather than the site.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000", "ascii")
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_outcome(pipe, *pipe.recv()))
            give_memory_back()


def _outcome(
    pipe: Any, function: str, arguments: tuple[Any, ...], options: dict[str, Any], reports: bool
) -> tuple[str, Any]:
    if reports:
        options["on_progress"] = lambda share: pipe.send(("progress", share))
    try:
        return "returned", resolve_name(function)(*arguments, **options)
    except (BadInput, ModelsUnavailable) as error:
        return "raised", error
    except Exception as fault:
        if lacks_room(fault):
            return "raised", OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        print(trace(fault), file=sys.stderr)
        return "raised", EngineFault(type(fault).__name__, describe(fault))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def prepare_preview() -> None:
    """Load what the quick check needs, so that the first student does not wait for it."""
    import_module("grading.pipeline.preview")
    with damage_explained():
        import_module("grading.vision.detection.models").load()
    import_module("faster_whisper.vad").get_vad_model()


def prepare_sound() -> None:
    import_module("grading.blocks.loading").prepare(channels=["sound"])

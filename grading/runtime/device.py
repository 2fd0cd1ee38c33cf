"""Where each pretrained model runs, and for how many analyses at once: on CUDA while it works."""

import ctypes
import logging
import os
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Literal, ParamSpec, TypeVar

from grading.errors import ModelsUnavailable

SETTING = "CIES_DEVICE"
AT_ONCE_SETTING = "CIES_ANALYSES_AT_ONCE"
# The socket of the process that runs the backbone for this one. Whoever starts both sets it.
SHARED_BACKBONE_SETTING = "CIES_BACKBONE_SOCKET"
MAX_AT_ONCE_UNASKED = 4
# Decoding and faces stay on the processor, and long recordings take a second worker for the sound.
CORES_PER_ANALYSIS, BYTES_PER_ANALYSIS = 2, 6 * 1024**3
# Where a container reads its own limit, under cgroup v2 and v1. psutil gives the machine's memory.
MEMORY_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

logger = logging.getLogger(__name__)
# By model, since each runs on a library of its own, with its own needs of CUDA.
_failed_on_cuda: set[str] = set()


def device_of(model: str) -> Literal["cuda", "cpu"]:
    return "cuda" if model not in _failed_on_cuda and _uses_gpu() else "cpu"


def analyses_at_once() -> int:
    """More than one share the backbone's calls, since a GPU is wasted on a single crop."""
    if wanted := os.environ.get(AT_ONCE_SETTING):
        if not (wanted.isdecimal() and int(wanted) > 0):
            raise ModelsUnavailable(f'{AT_ONCE_SETTING} must be 1 or more, not "{wanted}".')
        return int(wanted)
    return _room_for_analyses() if _uses_gpu() else 1


@cache
def _room_for_analyses() -> int:
    import psutil
    from joblib import cpu_count

    limits = [path.read_text("utf-8").strip() for path in MEMORY_LIMITS if path.exists()]
    memory = min([psutil.virtual_memory().total, *(int(each) for each in limits if each != "max")])
    room = cpu_count() // CORES_PER_ANALYSIS, memory // BYTES_PER_ANALYSIS
    return max(1, min(*room, MAX_AT_ONCE_UNASKED))


def _uses_gpu() -> bool:
    wanted = os.environ.get(SETTING) or "auto"
    if wanted not in ("auto", "cpu"):
        raise ModelsUnavailable(f'{SETTING} must be "auto" or "cpu", not "{wanted}".')
    return wanted == "auto" and has_gpu()


@cache
def has_gpu() -> bool:
    """Asks the driver, since importing torch for the answer would take seconds."""
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False


def falls_back(model: str) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """If the function fails while the model is on CUDA, it runs again with it on the processor.

    A library may be missing or the memory full, which can show at any call.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
            if device_of(model) == "cuda":
                try:
                    return function(*arguments, **options)
                except ModelsUnavailable:
                    raise
                except Exception as fault:
                    _failed_on_cuda.add(model)
                    logger.warning(
                        "The %s failed on the GPU, and moves to the CPU: %s", model, fault
                    )
            return function(*arguments, **options)

        return run

    return decorate

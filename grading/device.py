"""Where each pretrained model runs: on CUDA while that works, and else on the processor."""

import ctypes
import logging
import os
from collections.abc import Callable
from functools import cache, wraps
from typing import Literal, ParamSpec, TypeVar

from grading.errors import ModelsUnavailable

SETTING = "CIES_DEVICE"

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

logger = logging.getLogger(__name__)
# By model, since each runs on a library of its own, with its own needs of CUDA.
_failed_on_cuda: set[str] = set()


def device_of(model: str) -> Literal["cuda", "cpu"]:
    wanted = os.environ.get(SETTING) or "auto"
    if wanted not in ("auto", "cpu"):
        raise ModelsUnavailable(f'{SETTING} must be "auto" or "cpu", not "{wanted}".')
    return "cuda" if wanted == "auto" and model not in _failed_on_cuda and has_gpu() else "cpu"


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

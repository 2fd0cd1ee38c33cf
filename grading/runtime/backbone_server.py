"""One process's backbone at the service of others, over a local socket that only they can open.

Each keeps its decoder to itself, so one that crashes or is killed takes no other with it.
"""

import socket
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Client, Connection
from threading import Lock, Thread

import numpy as np

from grading.errors import ModelsUnavailable

Load = Callable[[bool], Callable[[np.ndarray], np.ndarray]]

_loading = Lock()


def ask(address: str, int8: bool, images: np.ndarray | None) -> np.ndarray:
    """With no images, it only waits until the backbone is loaded."""
    with Client(address) as connection:
        connection.send((int8, images))
        answer = connection.recv()
    if isinstance(answer, Exception):
        raise answer
    return answer


def serve(listener: socket.socket, load: Load) -> None:
    while True:
        connection = Connection(listener.accept()[0].detach())
        Thread(target=_answer, args=[connection, load], daemon=True).start()


def _answer(connection: Connection, load: Load) -> None:
    # The caller may be killed at any point.
    with connection, suppress(EOFError, OSError):
        connection.send(_outcome(load, *connection.recv()))


def _outcome(load: Load, int8: bool, images: np.ndarray | None) -> np.ndarray | Exception:
    try:
        with _loading:
            backbone = load(int8)
        return np.empty(0) if images is None else backbone(images)
    except ModelsUnavailable as error:
        return error
    except Exception as fault:
        # Not every exception survives pickling.
        return RuntimeError(f"The shared backbone failed: {fault!r}")

"""Joins what several threads ask of a model at about the same time into one call."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event, Lock

import numpy as np

# A batch with this many images takes no more.
FULL_AT = 32
# How long its first image waits for company, if the model is idle.
LINGER_SECONDS = 0.04


@dataclass
class _Batch:
    parts: list[np.ndarray] = field(default_factory=list)
    closed: Event = field(default_factory=Event)
    opened_at: float = field(default_factory=time.monotonic)


class Batching:
    """Stands in for the model. Each caller waits for its own rows, so nothing piles up."""

    def __init__(self, model: Callable[[np.ndarray], np.ndarray]) -> None:
        self._model = model
        # Always the same thread, since torch keeps its plans and thread pools for each.
        self._runner = ThreadPoolExecutor(1, "cies-batches")
        self._filling: dict[object, tuple[_Batch, Future[np.ndarray]]] = {}
        self._lock = Lock()

    def __call__(self, images: np.ndarray) -> np.ndarray:
        kind = images.shape[1:], images.dtype
        with self._lock:
            if kind not in self._filling:
                batch = _Batch()
                self._filling[kind] = batch, self._runner.submit(self._run, kind, batch)
            batch, answer = self._filling[kind]
            first = sum(map(len, batch.parts))
            batch.parts.append(images)
            if first + len(images) >= FULL_AT:
                self._close(kind, batch)
        if answer.exception() and len(batch.parts) > 1:
            # The fault may lie with another caller's images.
            return self._runner.submit(self._model, images).result()
        return answer.result()[first : first + len(images)]

    def _run(self, kind: object, batch: _Batch) -> np.ndarray:
        batch.closed.wait(batch.opened_at + LINGER_SECONDS - time.monotonic())
        with self._lock:
            self._close(kind, batch)
        return self._model(np.concatenate(batch.parts))

    def _close(self, kind: object, batch: _Batch) -> None:
        if not batch.closed.is_set():
            batch.closed.set()
            del self._filling[kind]

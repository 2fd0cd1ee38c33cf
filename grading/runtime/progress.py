"""How far one piece of an analysis has come, and how long each of its stages took."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

REPORT_EVERY_SECONDS = 0.25

OnProgress = Callable[[float], None]


class Progress:
    def __init__(self, on_progress: OnProgress | None = None) -> None:
        self.timings: dict[str, float] = {}
        self._on_progress = on_progress
        self._reported_at = -math.inf
        self._timing = Lock()

    def reach(self, share: float) -> None:
        if self._on_progress and time.monotonic() - self._reported_at >= REPORT_EVERY_SECONDS:
            self._reported_at = time.monotonic()
            self._on_progress(min(max(share, 0.0), 1.0))

    def between(self, start: float, end: float) -> OnProgress:
        """For a stage that makes up that part of the work, and counts from 0 to 1 itself."""
        return lambda share: self.reach(start + share * (end - start))

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        with self._timing:
            self.timings[stage] = self.timings.get(stage, 0) + time.perf_counter() - start

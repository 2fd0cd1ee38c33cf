"""What the stages of one analysis tell the thread that waits for them, and how it stops them."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager


class Progress:
    def __init__(self) -> None:
        self.timings: dict[str, float] = {}
        self.cancelled = False
        self._shares: dict[str, float] = {}

    @property
    def share(self) -> float:
        shares = list(self._shares.values())
        return sum(shares) / len(shares) if shares else 0.0

    def expect(self, stage: str) -> None:
        self._shares[stage] = 0.0

    def reach(self, stage: str, share: float) -> None:
        if self.cancelled:
            raise CancelledError
        self._shares[stage] = min(share, 1.0)

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.timings[stage] = round(time.perf_counter() - start, 3)

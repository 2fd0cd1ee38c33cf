"""Several recordings analysed at once where that pays, with their results in the order given."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from threading import Event
from typing import TypeVar

from grading.device import analyses_at_once
from grading.progress import REPORT_EVERY_SECONDS, OnProgress

Result = TypeVar("Result")

# So many results for each thread may wait behind a long recording.
LEAD_PER_THREAD = 2


@contextmanager
def started_ahead(
    work: Callable[..., Result], files: Iterable[object]
) -> Iterator[Iterator[Callable[..., Result]]]:
    """For each file, a stand-in for `partial(work, file)` that takes only `on_progress`.

    It returns, raises and reports in the caller's thread. Leaving the block ends all work.
    """
    at_once = analyses_at_once()
    if at_once == 1:
        yield (partial(work, file) for file in files)
        return
    pool, cancelled = ThreadPoolExecutor(at_once), Event()

    def start(file: object) -> Callable[..., Result]:
        share = 0.0

        def reach(reached: float) -> None:
            nonlocal share
            if cancelled.is_set():
                raise CancelledError
            share = reached

        def finish(on_progress: OnProgress) -> Result:
            while wait([running], REPORT_EVERY_SECONDS).not_done:
                on_progress(share)
            return running.result()

        running = pool.submit(work, file, on_progress=reach)
        return finish

    try:
        yield _delayed(map(start, files), LEAD_PER_THREAD * at_once)
    finally:
        # First, or a thread that is set free would begin the next file.
        pool.shutdown(wait=False, cancel_futures=True)
        cancelled.set()
        pool.shutdown()


def _delayed(items: Iterator[Result], lead: int) -> Iterator[Result]:
    drawn: deque[Result] = deque()
    for item in items:
        drawn.append(item)
        if len(drawn) == lead:
            yield drawn.popleft()
    yield from drawn

"""Work on several threads: recordings side by side, and tasks for a core that would be idle."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from threading import Event
from typing import TypeVar

from grading.runtime.device import analyses_at_once
from grading.runtime.progress import REPORT_EVERY_SECONDS, OnProgress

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


@contextmanager
def offered(
    tasks: Sequence[Callable[[], Result]], spare: Executor
) -> Iterator[Callable[[OnProgress], list[Result]]]:
    """Queues the tasks for `spare`, and gives the call that finishes them and has their results.

    That call does what is left in its own thread, so it never waits for `spare` to become free.
    """
    offers = [spare.submit(task) for task in tasks]

    def finish(on_progress: OnProgress) -> list[Result]:
        results = []
        # From the other end than `spare`, so that the two meet only once.
        for task, offer in zip(tasks[::-1], offers[::-1], strict=True):
            results.append(task() if offer.cancel() else offer.result())
            on_progress(len(results) / len(tasks))
        return results[::-1]

    try:
        yield finish
    finally:
        for offer in offers:
            offer.cancel()

"""Work that can wait, and so fills a core that would otherwise be idle."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import TypeVar

from grading.progress import OnProgress

Result = TypeVar("Result")


@contextmanager
def offered(
    chores: Sequence[Callable[[], Result]], spare: Executor
) -> Iterator[Callable[[OnProgress], list[Result]]]:
    """Queues the chores for `spare`, and gives the call that finishes them and has their results.

    That call does what is left in its own thread, so it never waits for `spare` to become free.
    """
    offers = [spare.submit(chore) for chore in chores]

    def finish(on_progress: OnProgress) -> list[Result]:
        results = []
        # From the other end than `spare`, so that the two meet only once.
        for chore, offer in zip(chores[::-1], offers[::-1], strict=True):
            results.append(chore() if offer.cancel() else offer.result())
            on_progress(len(results) / len(chores))
        return results[::-1]

    try:
        yield finish
    finally:
        for offer in offers:
            offer.cancel()

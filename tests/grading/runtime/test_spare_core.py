from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.runtime.parallel import offered


def noted(log, number):
    log.append(number)
    return number


@settings(derandomize=True, max_examples=30, deadline=None)
@given(count=st.integers(0, 40), threads=st.integers(1, 3))
def test_each_chore_is_done_once_and_answered_in_order(count, threads):
    log, shares = [], []
    chores = [partial(noted, log, number) for number in range(count)]
    with ThreadPoolExecutor(threads) as spare, offered(chores, spare) as finish:
        assert finish(shares.append) == list(range(count))
    assert sorted(log) == list(range(count))
    assert shares == [(done + 1) / count for done in range(count)]


@pytest.fixture
def busy():
    freed = Event()
    with ThreadPoolExecutor(1) as spare:
        spare.submit(freed.wait)
        yield spare, freed
        freed.set()


def test_finishing_does_not_wait_for_a_busy_thread(busy):
    spare, _ = busy
    with offered([lambda: 1, lambda: 2], spare) as finish:
        assert finish(lambda share: None) == [1, 2]


def test_a_failure_withdraws_the_chores(busy):
    (spare, freed), log = busy, []
    with pytest.raises(KeyError), offered([partial(noted, log, 1)], spare):
        raise KeyError
    freed.set()
    spare.shutdown()
    assert log == []

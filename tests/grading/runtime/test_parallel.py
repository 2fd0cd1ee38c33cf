from threading import Barrier, Event, current_thread

import pytest

import grading
from grading.runtime import device
from grading.runtime.parallel import LEAD_PER_THREAD, started_ahead


@pytest.fixture(autouse=True)
def two_at_once(monkeypatch):
    monkeypatch.setenv("CIES_ANALYSES_AT_ONCE", "2")


def test_results_keep_the_order_given_though_the_first_ends_last():
    last_has_run = Event()

    def work(letter, on_progress):
        if letter == "c":
            last_has_run.set()
        assert letter != "a" or last_has_run.wait(600)
        return letter.upper()

    with started_ahead(work, "abc") as started:
        assert [finish(on_progress=float) for finish in started] == ["A", "B", "C"]


def test_a_fault_is_raised_for_its_own_file_alone():
    with started_ahead(lambda number, on_progress: 6 // number, [0, 2]) as (bad, good):
        with pytest.raises(ZeroDivisionError):
            bad(on_progress=float)
        assert good(on_progress=float) == 3


def test_only_a_few_files_are_taken_ahead():
    files = iter(range(100))
    with started_ahead(lambda number, on_progress: number, files) as started:
        next(started)
        assert next(files) == 2 * LEAD_PER_THREAD


def test_progress_reaches_the_caller_whose_interruption_ends_all_work():
    both_run, begun = Barrier(2), []

    def endless(number, on_progress):
        begun.append(number)
        both_run.wait(600)
        while True:
            on_progress(0.5)
            Event().wait(0.01)

    def interrupt(share):
        if share == 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), started_ahead(endless, range(9)) as started:
        next(started)(on_progress=interrupt)

    assert sorted(begun) == [0, 1]


def test_without_a_gpu_each_file_waits_its_turn_in_the_callers_thread(monkeypatch):
    monkeypatch.delenv("CIES_ANALYSES_AT_ONCE")
    monkeypatch.setenv("CIES_DEVICE", "cpu")
    with started_ahead(lambda file, on_progress: current_thread(), "ab") as started:
        assert {finish(on_progress=float) for finish in started} == {current_thread()}


@pytest.mark.parametrize("wanted", ["0", "-1", "two"])
def test_a_wrong_number_at_once_is_refused(monkeypatch, wanted):
    monkeypatch.setenv("CIES_ANALYSES_AT_ONCE", wanted)
    with pytest.raises(grading.ModelsUnavailable, match="1 or more"):
        device.analyses_at_once()

"""What a decoder can do to the process that it runs in."""

import os

import pytest
from dramatiq.brokers.stub import StubBroker

from cies_app.models import Job
from cies_app.services.jobs import enqueue
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.jobs import previewing
from cies_app.workers.queue_worker import QueueWorker
from cies_app.workers.runtime.engine import Engine, EngineCrashed, Overrun, engine_of
from cies_app.workers.runtime.leases import Lease, LeaseLost
from tests.processes import is_alive

STAND_STILL = "tests.cies_app.workers.runaways:stand_still"


@pytest.fixture
def engine():
    yield (engine := Engine())
    engine.stop()


def test_the_child_outlives_a_fault_and_is_replaced_after_a_crash(engine):
    child = engine.call("os:getpid", patience_seconds=60)
    with pytest.raises(Exception, match=r"^ValueError \(engine_child"):
        engine.call("builtins:int", "x", patience_seconds=60)
    assert engine.call("os:getpid", patience_seconds=60) == child != os.getpid()
    with pytest.raises(EngineCrashed, match="status -9"):
        engine.call("signal:raise_signal", 9, patience_seconds=60)
    assert engine.call("os:getpid", patience_seconds=60) != child


def test_runaway_memory_and_a_standstill_end_the_child(engine, settings):
    settings.CIES = {"MAX_JOB_BYTES": 200_000_000}
    with pytest.raises(Overrun, match="memory"):
        engine.call("tests.cies_app.workers.runaways:grow", patience_seconds=60)
    child, shares = engine.call("os:getpid", patience_seconds=60), []
    with pytest.raises(Overrun, match="No progress"):
        engine.call(STAND_STILL, patience_seconds=2, on_progress=shares.append)
    assert shares[-1] == 0.5
    assert not is_alive(child)


def test_work_that_was_taken_away_is_stopped(engine):
    def taken_away(share):
        raise LeaseLost

    with pytest.raises(LeaseLost):
        engine.call(STAND_STILL, patience_seconds=60, on_progress=taken_away)
    assert not engine.is_running


@pytest.mark.parametrize(
    ("instead", "patience", "state", "error"),
    [
        (("signal:raise_signal", 9), 60, "waiting", "EngineCrashed"),
        (("time:sleep", 60), 1, "failed", "Overrun"),
    ],
)
def test_only_the_guilty_job_is_charged(
    new_submission, monkeypatch, instead, patience, state, error
):
    def misbehave(lease):
        engine_of(Job.Queue.PREVIEW).call(*instead, patience_seconds=patience)

    monkeypatch.setattr(previewing, "_look", misbehave)
    enqueue(new_submission(), Job.Kind.ANALYSE)
    beside = Lease.on_next(Job.Queue.GRADING, "one")
    # A student's latest attempt goes first.
    behind, guilty = (enqueue(new_submission(), Job.Kind.PREVIEW) for _ in "12")

    attempt_next(Job.Queue.PREVIEW, "one")

    beside.renew(0.5)
    for job in (guilty, behind):
        job.refresh_from_db()
    assert (guilty.state, guilty.attempts, guilty.error.partition(":")[0]) == (state, 1, error)
    assert (behind.state, behind.attempts, guilty.submission.state) == ("waiting", 0, "waiting")


def test_the_child_runs_at_the_priority_that_it_is_given(engine):
    engine.niceness = 3
    assert engine.call("os:nice", 0, patience_seconds=60) == min(os.nice(0) + 3, 19)


def test_a_child_that_holds_torch_ends_after_its_job(transactional_db):
    queue = Job.Queue.PLAYBACK.value
    engine, work = engine_of(queue), QueueWorker(StubBroker(), queue, "worker").actor
    child = engine.call("os:getpid", patience_seconds=60)
    work()
    assert is_alive(child)
    engine.holds_torch = True
    work()
    assert not is_alive(child)

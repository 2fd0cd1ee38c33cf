from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cies_app.models import Job, Submission
from cies_app.services.jobs import enqueue, enqueue_many
from cies_app.workers.runtime import leases
from cies_app.workers.runtime.leases import MAX_ATTEMPTS, Lease, LeaseLost

GRADING = Job.Queue.GRADING


def take(worker="one"):
    return Lease.on_next(GRADING, worker)


def let_time_pass():
    past = timezone.now() - timedelta(seconds=1)
    Job.objects.update(not_before=past)
    Job.objects.filter(state="running").update(lease_expires_at=past)


def standing(job):
    job = Job.objects.get(pk=job.pk)
    return job.state, job.attempts, job.submission.state


@pytest.fixture
def job(new_submission):
    return enqueue(new_submission(), Job.Kind.ANALYSE)


def test_asking_twice_for_waiting_work_gives_one_job(job):
    assert enqueue(job.submission, Job.Kind.ANALYSE) == job


def test_a_persons_upload_goes_before_the_samples_and_transcodes_are_not_in_the_way(new_submission):
    sample = enqueue(new_submission(synthetic=True), Job.Kind.ANALYSE)
    enqueue(new_submission(), Job.Kind.PLAYBACK)
    first, second = (enqueue(new_submission(practice=True), Job.Kind.ANALYSE) for _ in range(2))

    assert [take().job, take().job, take().job, take()] == [first, second, sample, None]


def test_rival_workers_take_each_job_once(new_submission):
    jobs = [enqueue(new_submission(), Job.Kind.ANALYSE).pk for _ in range(20)]

    def take_all(worker):
        taken = [lease.job.pk for lease in iter(lambda: take(worker), None)]
        connection.close()
        return taken

    with ThreadPoolExecutor(4) as pool:
        assert sorted(key for taken in pool.map(take_all, "abcd") for key in taken) == jobs


def test_a_renewed_lease_is_left_alone_and_an_expired_one_is_freed(job):
    lease = take()
    let_time_pass()
    lease.renew(0.5)
    leases.free_expired()
    assert standing(job) == ("running", 1, "analysing")

    let_time_pass()
    leases.free_expired()
    assert standing(job) == ("waiting", 1, "waiting")


def test_a_worker_that_starts_takes_over_from_its_namesake_alone_and_at_once(job):
    take("one")
    leases.take_over_from("two")
    assert take("two") is None

    leases.take_over_from("one")
    assert take("one").job == job


def test_a_fault_is_retried_after_a_wait(job):
    take().fail("The disk is full.")
    assert take() is None

    let_time_pass()
    assert take().job == job


def test_a_file_that_kills_every_worker_is_set_aside(job):
    for _ in range(MAX_ATTEMPTS):
        assert take()
        leases.take_over_from("one")

    assert take() is None
    assert standing(job) == ("failed", MAX_ATTEMPTS, "failed")


def test_a_failure_to_keep_the_result_leaves_the_job_unfinished(job):
    with pytest.raises(ZeroDivisionError), take().finishing():
        _ = 1 / 0

    assert standing(job) == ("running", 1, "analysing")


EVENTS = st.tuples(
    st.sampled_from(["take", "take", "expire", "renew", "fail", "hand_back", "refuse", "finish"]),
    st.integers(0, 2),
)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.lists(EVENTS, min_size=5, max_size=30))
def test_in_any_order_of_events_a_job_ends_once_and_by_its_latest_holder(job, events):
    holders, endings = [], []

    def act(event, lease):
        if event == "finish":
            with lease.finishing():
                Submission.objects.update(state="assessed")
        else:
            arguments = {"renew": [0.5], "fail": ["A fault."], "refuse": ["A cause."]}
            getattr(lease, event)(*arguments.get(event, []))
        assert lease is holders[-1]
        if event in ("finish", "refuse"):
            endings.append(event)

    with transaction.atomic():
        for event, age in events:
            if event == "take":
                holders += filter(None, [take()])
            elif event == "expire":
                let_time_pass()
                leases.free_expired()
            elif age < len(holders):
                with suppress(LeaseLost):
                    act(event, holders[-1 - age])
            state, attempts, shown = standing(job)
            assert len(endings) <= 1
            assert attempts <= MAX_ATTEMPTS
            assert (state, shown) in {
                ("waiting", "waiting"),
                ("running", "analysing"),
                ("done", "assessed"),
                ("failed", "refused"),
                ("failed", "failed"),
            }
        transaction.set_rollback(True)


def test_many_jobs_are_added_in_a_few_queries_and_none_twice(
    job, new_submission, django_assert_max_num_queries
):
    for _ in range(20):
        new_submission()

    with django_assert_max_num_queries(5):
        assert enqueue_many(Submission.objects.all(), Job.Kind.ANALYSE) == 21

    assert Job.objects.filter(course=job.course).count() == 21
    assert not Submission.objects.filter(jobs=None)


def test_after_everything_stood_still_a_holder_gets_time_to_renew(job, monkeypatch):
    lookout = leases.Lookout()

    def look(*seconds):
        for second in seconds:
            monkeypatch.setattr(leases, "time", SimpleNamespace(time=lambda now=second: now))
            lookout.look()

    take()
    look(*range(1000, 1025))
    let_time_pass()

    look(1060, 1061, 1065)
    assert standing(job) == ("running", 1, "analysing")
    look(1070)
    assert standing(job) == ("waiting", 1, "waiting")


def test_a_lease_renewed_just_after_it_was_found_expired_is_left_alone(job, monkeypatch):
    lease, find = take(), leases._leases
    let_time_pass()

    def find_and_be_overtaken(condition):
        [expired] = find(condition)
        lease.renew(0.5)
        return [expired]

    monkeypatch.setattr(leases, "_leases", find_and_be_overtaken)
    leases.free_expired()

    assert standing(job) == ("running", 1, "analysing")

import pytest

from cies_app.i18n.engine_messages import translated
from cies_app.models import Job, Submission
from cies_app.services.jobs import enqueue
from cies_app.workers import heartbeat
from cies_app.workers.heartbeat import Heartbeat
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.jobs.playback import prepare_playback
from cies_app.workers.runtime import leases
from cies_app.workers.runtime.engine import engine_of
from cies_app.workers.runtime.leases import Lease, LeaseLost
from tests.processes import wait_for


@pytest.fixture
def quick_beat(monkeypatch):
    monkeypatch.setattr(heartbeat, "BEAT_SECONDS", 0.02)


def after_an_attempt(submission, kind):
    job = enqueue(submission, kind)
    attempt_next(Job.QUEUE_OF[kind], "one")
    return Job.objects.get(pk=job.pk)


def test_a_bad_file_is_refused_for_good_with_its_cause(new_submission, tmp_path):
    job = after_an_attempt(new_submission(b"An essay.\n" * 100), Job.Kind.ANALYSE)

    assert (job.state, job.attempts, job.submission.state) == ("failed", 1, "refused")
    assert "not a video" in translated(job.submission.refusal)
    assert str(tmp_path) not in job.submission.refusal


def test_a_file_that_the_storage_cannot_give_is_a_fault_and_no_refusal(new_submission):
    submission = new_submission()
    submission.original.storage.delete(submission.original.name)

    job = after_an_attempt(submission, Job.Kind.ANALYSE)

    assert (job.state, job.attempts, job.submission.state) == ("waiting", 1, "waiting")
    assert job.error.startswith("FileNotFoundError")


def test_a_failed_playback_copy_leaves_the_submission_to_its_analysis(new_submission):
    job = after_an_attempt(new_submission(), Job.Kind.PLAYBACK)

    assert (job.state, job.submission.state) == ("failed", "waiting")


def test_a_worker_that_lost_its_lease_keeps_neither_row_nor_file(new_submission, talk, tmp_path):
    enqueue(new_submission(talk.read_bytes()), Job.Kind.PLAYBACK)
    lease = Lease.on_next(Job.Queue.PLAYBACK, "one")
    leases.take_over_from("one")

    with pytest.raises(LeaseLost):
        prepare_playback(lease, lambda share: None)

    assert not Submission.objects.get().playback
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["original"]


def test_the_heartbeat_publishes_progress_and_stops_work_that_was_taken_away(
    new_submission, quick_beat
):
    enqueue(new_submission(), Job.Kind.ANALYSE)
    lease = Lease.on_next(Job.Queue.GRADING, "one")

    with Heartbeat(lease) as beating:
        beating.report(0.25)
        wait_for(lambda: Job.objects.get().progress == 0.25)
        assert Job.objects.get().lease_expires_at > lease.job.lease_expires_at

        Submission.objects.get().delete()
        with pytest.raises(LeaseLost):
            wait_for(lambda: beating.report(0.5))


def test_work_past_its_time_limit_is_stopped_without_any_broker(
    new_submission, settings, quick_beat
):
    enqueue(new_submission(), Job.Kind.ANALYSE)
    lease = Lease.on_next(Job.Queue.GRADING, "one")
    settings.CIES = settings.CIES | {"MAX_JOB_SECONDS": 0}

    with Heartbeat(lease) as beating, pytest.raises(LeaseLost):
        wait_for(lambda: beating.report(0.5))

    assert Job.objects.get().lease_expires_at == lease.job.lease_expires_at


def test_a_playback_copy_that_nobody_wants_any_more_is_stopped(new_submission, talk):
    enqueue(new_submission(talk.read_bytes()), Job.Kind.PLAYBACK)
    engine_of(Job.Queue.PLAYBACK.value).stop()

    def taken_away(share):
        raise LeaseLost

    with pytest.raises(LeaseLost):
        prepare_playback(Lease.on_next(Job.Queue.PLAYBACK, "one"), taken_away)

    assert not engine_of(Job.Queue.PLAYBACK.value).is_running

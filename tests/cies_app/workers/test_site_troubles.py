"""A full disk, a spent quota, a mail server that refuses, and a clock that steps back."""

import errno
import os
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import RequestFactory
from django.utils import timezone
from dramatiq.brokers.stub import StubBroker

from cies_app.models import Job, Notice, Submission, TeachingUnit
from cies_app.services.jobs import enqueue
from cies_app.services.mail import notices, outbox
from cies_app.views.units.operations import ready
from cies_app.workers import queue_worker
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.runtime import leases
from cies_app.workers.runtime.engine import Engine
from cies_app.workers.runtime.leases import MAX_ATTEMPTS, Lease
from cies_app.workers.timers import follow_the_clock
from tests.cies_app.classroom import signed_in, url, waiting
from tests.cies_app.services.course_model.term import new_student
from tests.cies_app.services.students.mail_server import MailServer
from tests.cies_app.tus_client import Tus
from tests.cies_app.views.submissions.test_full_disk import mounted

GRADING, PLAYBACK = Job.Queue.GRADING, Job.Queue.PLAYBACK
MB, GB = 1024**2, 1024**3
STEP = timedelta(hours=5)


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small").mkdir()
    with mounted(tmp_path / "small") as folder:
        yield folder


def fill(folder, leaving=0):
    status = os.statvfs(folder)
    (filler := folder / "filler").write_bytes(bytes(status.f_bavail * status.f_frsize - leaving))
    return filler


@pytest.fixture
def mail_server(settings, unit, student):
    student.email = "wei@school.test"
    student.save()
    with MailServer() as server:
        server.take_mail_of(settings, "https://cies.school.test")
        yield server


def test_jobs_wait_out_a_full_disk_and_the_site_says_so(
    new_submission, head, settings, small, clip, monkeypatch
):
    monkeypatch.setattr(queue_worker, "SECONDS_AFTER_FAULT", 0)
    settings.CIES = {"PRIVATE_ROOT": small}
    job = enqueue(new_submission(clip.read_bytes()), Job.Kind.PLAYBACK)
    lane, filler = queue_worker.QueueWorker(StubBroker(), PLAYBACK.value, "one"), fill(small)

    for _ in range(MAX_ATTEMPTS):
        Job.objects.update(not_before=timezone.now())
        lane.actor()
        lane.sweep()

    job.refresh_from_db()
    assert (job.state, job.attempts, job.stage) == ("waiting", 0, "disk_full")
    answer = ready(RequestFactory().get("/readyz"))
    assert (answer.status_code, answer.text) == (503, "the disk is full\n")
    assert "disk is full" in signed_in(head).get(url("operations")).text
    filler.unlink()
    lane.actor()
    assert Submission.objects.get().playback
    assert ready(RequestFactory().get("/readyz")).status_code == 200


def test_a_result_that_does_not_fit_uses_no_attempt(new_submission, settings, small, clip):
    settings.CIES = {"PRIVATE_ROOT": small}
    job = enqueue(new_submission(clip.read_bytes()), Job.Kind.PLAYBACK)
    filler = fill(small, leaving=4096)

    for _ in range(MAX_ATTEMPTS):
        Job.objects.update(not_before=timezone.now())
        attempt_next(PLAYBACK, "one")

    job.refresh_from_db()
    assert (job.state, job.attempts) == ("waiting", 0)
    assert "No space left" in job.error
    filler.unlink()
    Job.objects.update(not_before=timezone.now())
    attempt_next(PLAYBACK, "one")
    assert Submission.objects.get().playback


def test_a_full_disk_under_the_decoder_is_known_as_one(db, small, clip):
    engine = Engine()
    found = engine.call("grading.media.probe:probe", clip, patience_seconds=120)
    fill(small, leaving=4096)
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        engine.call(
            "grading.media.playback:write_playback_copy", clip, found, small, patience_seconds=120
        )
    engine.stop()


@pytest.mark.parametrize(
    ("quota", "told"),
    [("storage_gb", "has 100.0\xa0MB left"), ("student_storage_gb", "1 student has too little")],
)
def test_usage_says_that_a_quota_refuses_uploads(head, assignment, student, quota, told):
    Submission.objects.filter(pk=waiting(assignment, student).pk).update(size=GB - 100 * MB)
    TeachingUnit.objects.update(**{quota: 1})
    assert Tus(student, assignment).create(200 * MB).status_code == 413
    assert told in signed_in(head).get(url("unit", "school")).text

    TeachingUnit.objects.update(**{quota: 10})
    assert "refused" not in signed_in(head).get(url("unit", "school")).text


def test_operations_shows_a_mail_server_that_refuses(head, assignment, student, mail_server):
    mail_server.answer_to_recipient = "451 wei@school.test is refused for now"
    notices.handed_in(waiting(assignment, student))
    outbox.send_due()

    page = signed_in(head).get(url("operations")).text
    assert "1 email could not be sent" in page
    assert student.email not in page

    mail_server.answer_to_recipient = "250 ok"
    Notice.objects.update(not_before=timezone.now())
    outbox.send_due()
    assert "could not be sent" not in signed_in(head).get(url("operations")).text


def stored_before_the_step(rows, *fields):
    rows.update(**{field: F(field) + STEP for field in fields})


def test_a_waiting_job_starts_after_the_clock_steps_back(assignment, student):
    job = enqueue(waiting(assignment, student), Job.Kind.ANALYSE)
    stored_before_the_step(Job.objects, "not_before")
    assert Lease.on_next(GRADING, "one").job == job


def test_a_dead_workers_job_is_freed_after_the_clock_steps_back(assignment, student):
    job = enqueue(waiting(assignment, student), Job.Kind.ANALYSE)
    Lease.on_next(GRADING, "one")
    stored_before_the_step(Job.objects, "lease_expires_at")
    leases.free_expired()
    assert Lease.on_next(GRADING, "two").job == job


def test_lines_retries_and_letters_go_on_after_the_clock_steps_back(
    course, assignment, student, mail_server
):
    failed = enqueue(waiting(assignment, new_student(course)), Job.Kind.ANALYSE)
    Lease.on_next(GRADING, "one").fail("A fault.")
    earlier = enqueue(waiting(assignment, student), Job.Kind.ANALYSE)
    notices.handed_in(earlier.submission)
    for rows in (Job.objects, Notice.objects):
        stored_before_the_step(rows, "not_before")
    stored_before_the_step(TeachingUnit.objects, "swept_at")

    follow_the_clock()
    enqueue(waiting(assignment, new_student(course)), Job.Kind.ANALYSE)

    assert Lease.on_next(GRADING, "one").job == earlier
    assert Job.objects.get(pk=failed.pk).not_before <= timezone.now() + leases.MAX_RETRY_DELAY
    assert len(mail_server.sent_by(outbox.send_due)) == 1
    assert TeachingUnit.objects.get().swept_at <= timezone.now()

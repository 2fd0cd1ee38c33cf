from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from cies_app.adapter import Role
from cies_app.models import AuditEntry, Job, TeachingUnit, UnitMember, Worker
from cies_app.services import jobs
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.enrolment.courses import create_course, roster
from cies_app.workers.presence import Presence
from cies_app.workers.runtime import leases
from cies_app.workers.runtime.leases import Lease
from tests.accessibility import PHONE, faults_of
from tests.cies_app import classroom
from tests.cies_app.classroom import signed_in, url

GRADING = Job.Queue.GRADING


@pytest.fixture
def dean(unit):
    user = classroom.person("dean")
    UnitMember.objects.create(unit=unit, user=user, role=UnitMember.UnitRole.ADMINISTRATOR)
    return user


@pytest.fixture
def head(unit):
    return classroom.person("head", is_superuser=True)


def kills_its_workers(assignment, student):
    job = jobs.enqueue(classroom.waiting(assignment, student), Job.Kind.ANALYSE)
    while Lease.on_next(GRADING, "one"):
        leases.take_over_from("one")
    return job


def analysed_in(seconds, assignment, student):
    job = classroom.assess(classroom.waiting(assignment, student)).assessment.job
    now = timezone.now()
    Job.objects.filter(pk=job.pk).update(
        created_at=now - timedelta(seconds=seconds), finished_at=now
    )


@pytest.fixture
def elsewhere(head, student):
    """A job that is set aside in another unit."""
    course = create_course(head, TeachingUnit.with_slug("law"), "Torts")
    roster().enrol(course, student, Role.STUDENT)
    return kills_its_workers(set_assignment(head, course, "Moot"), student)


def test_an_administrator_sees_a_file_that_kills_workers_and_retries_it(dean, assignment, student):
    job, client = kills_its_workers(assignment, student), signed_in(dean)
    page = client.get(url("operations")).text
    assert leases.WORKER_DIED in page
    assert not any(word in page for word in ("Zhang", "talk.mp4", str(job.submission_id)))

    for _ in range(2):
        page = client.post(url("retry_job"), {"job": job.pk}, follow=True).text

    assert "no longer needs another try" in page
    assert "Nothing is set aside" in page
    assert "No worker is running for “Grading”" in page
    retry = Lease.on_next(GRADING, "one").job
    assert (retry.submission, retry.attempts, Job.objects.count()) == (job.submission, 1, 2)
    assert AuditEntry.objects.filter(action="retried_job", actor=dean).count() == 1


def test_a_units_administrator_reaches_only_its_jobs(dean, head, assignment, student, elsewhere):
    own = [kills_its_workers(assignment, student) for _ in range(2)]
    Presence("basement/cies_grading", GRADING).report("")
    client = signed_in(dean)

    page = client.get(url("operations")).text
    assert ("Physics" in page, "Torts" in page, "basement" in page) == (True, False, False)
    for key in (elsewhere.pk, "", "-1", "9" * 19, "٣", "1\0"):
        assert client.post(url("retry_job"), {"job": key}).status_code == 404
    client.post(url("retry_job"), {"job": "all"})

    waiting = Job.objects.filter(state="waiting").values_list("submission", flat=True)
    assert set(waiting) == {job.submission_id for job in own}
    page = signed_in(head).get(url("operations")).text
    assert ("Torts" in page, "basement" in page) == (True, True)


def test_teachers_and_students_have_no_operations_page(teacher, student, assignment):
    job = kills_its_workers(assignment, student)
    for client in (signed_in(teacher), signed_in(student)):
        assert client.get(url("operations")).status_code == 404
        for key in (job.pk, "all"):
            assert client.post(url("retry_job"), {"job": key}).status_code == 404


def test_refused_files_and_work_graded_without_a_verdict_need_no_retry(
    dean, teacher, assignment, student
):
    graded = kills_its_workers(assignment, student).submission
    graded.refresh_from_db()
    classroom.decide(teacher, graded, reason="Too short.")
    jobs.enqueue(classroom.waiting(assignment, student), Job.Kind.ANALYSE)
    Lease.on_next(GRADING, "one").refuse("It is an essay.")

    assert "Nothing is set aside" in signed_in(dean).get(url("operations")).text


def test_a_training_that_was_set_aside_is_retried(dean, course):
    job = jobs.enqueue_for_course(course, Job.Kind.TRAIN)
    Lease.on_next(GRADING, "one").set_aside("Overrun")

    signed_in(dean).post(url("retry_job"), {"job": job.pk})

    assert Lease.on_next(GRADING, "one").job.kind == Job.Kind.TRAIN


def test_the_page_makes_as_many_queries_whatever_it_lists(head, assignment, student):
    client, counts = signed_in(head), []
    for _ in range(3):
        kills_its_workers(assignment, student)
        analysed_in(10, assignment, student)
        with CaptureQueriesContext(connection) as queries:
            client.get(url("operations"))
        counts.append(len(queries))

    assert counts[1] == counts[2]


def test_metrics_need_their_token_and_give_the_sites_figures(client, settings, assignment, student):
    def scrape(token):
        return client.get(url("metrics"), headers={"Authorization": f"Bearer {token}"})

    assert {scrape(token).status_code for token in ("", "None")} == {404}
    settings.CIES = settings.CIES | {"METRICS_TOKEN": "open sesame"}
    assert {scrape(token).status_code for token in ("", "open", "é")} == {404}
    kills_its_workers(assignment, student)
    for seconds in range(0, 101, 10):
        analysed_in(seconds, assignment, student)
    for _ in range(3):
        jobs.enqueue(classroom.waiting(assignment, student), Job.Kind.PLAYBACK)
    Lease.on_next(Job.Queue.PLAYBACK, "one")
    for name in ("silent", "alive"):
        Presence(name, Job.Queue.PLAYBACK).report("")
    Worker.objects.filter(name="silent").update(seen_at=timezone.now() - timedelta(minutes=2))

    figures = {
        sample.name.removeprefix("cies_"): sample.value
        for family in text_string_to_metric_families(scrape("open sesame").text)
        for sample in family.samples
        if sample.labels in ({}, {"queue": "cies_playback"})
    }

    assert figures.pop("oldest_job_age_seconds") > 0
    assert figures == {
        "jobs_waiting": 2,
        "jobs_running": 1,
        "jobs_retrying": 0,
        "jobs_set_aside": 1,
        "workers": 1,
        "time_to_verdict_median_seconds": 50,
        "time_to_verdict_p90_seconds": 90,
    }


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_failures_and_silent_workers_meet_wcag_on_a_phone(
    visit, head, assignment, student, elsewhere
):
    kills_its_workers(assignment, student)
    analysed_in(200, assignment, student)
    jobs.enqueue(classroom.waiting(assignment, student), Job.Kind.PLAYBACK)
    Lease.on_next(Job.Queue.PLAYBACK, "one").fail("OSError: No space left on device (files.py:85)")
    for queue in Job.Queue.values[:3]:
        Presence(f"basement/{queue}", queue).report("")
    Worker.objects.create(name="attic", queue=GRADING, seen_at=timezone.now() - timedelta(hours=1))

    page = visit(head, url("operations"))
    page.set_viewport_size(PHONE)
    assert faults_of(page) == []
    assert "Silent for 1\xa0hour" in page.content().replace("&nbsp;", "\xa0")

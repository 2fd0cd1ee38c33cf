from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection

from cies_app.adapter import Role
from cies_app.models import AnalysedTime, Job, TeachingUnit, Upload
from cies_app.services import jobs, quotas
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.enrolment.courses import roster
from cies_app.services.scoring import record_assessment, standard_for
from cies_app.workers.runtime.leases import Lease
from tests.cies_app.classroom import RESULT, person, signed_in, url, waiting
from tests.cies_app.services.course_model.term import past_video
from tests.cies_app.tus_client import Tus

MB = 1024**2


def limit(**quota):
    TeachingUnit.objects.filter(slug="school").update(**quota)


def queued(assignment, student):
    return jobs.enqueue(waiting(assignment, student, playback=None), Job.Kind.ANALYSE)


def start():
    return Lease.on_next(Job.Queue.GRADING, "a worker")


def finish(lease, seconds=20):
    result = replace(RESULT, media=replace(RESULT.media, seconds=seconds))
    with lease.finishing():
        record_assessment(lease.job, result, *standard_for(lease.job.submission))


def classmates(course, count):
    people = [person(f"pupil{number}") for number in range(count)]
    for each in people:
        roster().enrol(course, each, Role.STUDENT)
    return people


def at_once(calls):
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_a_unit_with_one_video_does_not_wait_behind_anothers_many(assignment, elsewhere):
    pupils = classmates(assignment.course, 6)
    many = [queued(assignment, each) for each in pupils]
    assert start().job == many[0]
    others = [queued(elsewhere, each) for each in pupils[:2]]
    order = [start().job for _ in range(5)]
    assert order == [others[0], many[1], others[1], many[2], many[3]]


def test_spent_minutes_delay_the_analysis_and_not_the_hand_in(
    dean, assignment, student, elsewhere, clip
):
    limit(minutes_a_month=1)
    queued(assignment, student)
    finish(start(), seconds=61)
    with clip.open("rb") as recording:
        receipt = signed_in(student).post(url("assignment", assignment), {"recording": recording})
    assert "/submissions/" in receipt.url
    assert start() is None
    assert "minutes are spent" in signed_in(dean).get(url("unit", "school")).text
    other = queued(elsewhere, student)
    assert start().job == other
    AnalysedTime.objects.update(month=quotas.this_month() - timedelta(days=1))
    assert start().job.submission.assignment == assignment


@pytest.mark.parametrize(
    ("quota", "cause"),
    [("minutes_a_month", "School has used"), ("student_minutes_a_month", "own minutes")],
)
def test_a_student_is_told_why_the_analysis_waits_and_gets_the_quick_check(
    assignment, student, quota, cause
):
    limit(**{quota: 1})
    first, client = queued(assignment, student).submission, signed_in(student)
    assert client.get(url("status", first)).json()["delay"] == ""
    finish(start(), seconds=61)
    held = queued(assignment, student).submission
    check = jobs.enqueue(held, Job.Kind.PREVIEW)
    assert (start(), Lease.on_next(Job.Queue.PREVIEW, "a worker").job) == (None, check)
    assert cause in client.get(url("submission", held)).text
    limit(**{quota: 2})
    assert client.get(url("status", held)).json()["delay"] == ""


def test_past_videos_wait_for_hand_ins_and_for_nobodys_own_minutes(assignment, student):
    limit(student_minutes_a_month=1, student_analyses_at_once=1)
    old = [jobs.enqueue(past_video(assignment), Job.Kind.ANALYSE) for _ in range(2)]
    for job in (queued(assignment, student), *old):
        assert quotas.cause_of_wait(job.submission) == ""
        lease = start()
        assert lease.job == job
        finish(lease, seconds=60)


def test_one_students_spent_minutes_hold_up_no_classmate(course, assignment, student):
    limit(student_minutes_a_month=1)
    queued(assignment, student)
    finish(start(), seconds=60)
    held, other = queued(assignment, student), queued(assignment, *classmates(course, 1))
    assert start().job == other
    assert start() is None
    rescore = jobs.enqueue(held.submission, Job.Kind.RESCORE)
    assert start().job == rescore


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("quota", "started"),
    [
        ({"analyses_at_once": 2}, 2),
        ({"student_analyses_at_once": 1}, 3),
        ({"minutes_a_month": 5}, 1),
    ],
)
def test_workers_at_once_start_no_more_than_the_quota(course, assignment, quota, started):
    limit(**quota)
    for each in classmates(course, 3) * 2:
        queued(assignment, each)
    assert sum(lease is not None for lease in at_once([start] * 6)) == started


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("quota", ["storage_gb", "student_storage_gb"])
def test_uploads_at_once_take_no_more_than_the_storage(teacher, course, student, quota):
    limit(**{quota: 1})
    clients = [Tus(student, set_assignment(teacher, course, f"Talk {n}")) for n in range(5)]
    answers = at_once([lambda tus=tus: tus.create(400 * MB) for tus in clients])
    assert sorted(answer.status_code for answer in answers) == [201, 201, 413, 413, 413]
    assert Upload.objects.count() == 2


def test_another_units_recordings_take_none_of_the_storage(assignment, student, elsewhere):
    limit(storage_gb=1, student_storage_gb=1)
    assert Tus(student, elsewhere).create(900 * MB).status_code == 201
    assert Tus(student, assignment).create(900 * MB).status_code == 201


def test_only_a_superuser_changes_the_units_own_quotas(dean, unit):
    typed = {"name": "Science", "storage_gb": 500, "student_storage_gb": 2}
    signed_in(dean).post(url("unit_settings", "school"), typed)
    unit.refresh_from_db()
    assert (unit.name, unit.storage_gb, unit.student_storage_gb) == ("Science", None, 2)
    signed_in(person("root", is_superuser=True)).post(url("unit_settings", "school"), typed)
    unit.refresh_from_db()
    assert unit.storage_gb == 500

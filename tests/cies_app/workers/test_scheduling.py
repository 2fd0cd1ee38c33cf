"""Whose job is next, and what a waiting student is told."""

from collections import Counter
from itertools import pairwise

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from cies_app.models import Assignment, Course, Job, Submission, TeachingUnit
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.jobs import enqueue
from cies_app.services.jobs.scheduling import place_of
from cies_app.services.recordings.progress import progress_of
from cies_app.workers.runtime.leases import Lease
from tests.cies_app.classroom import signed_in, url
from tests.cies_app.services.course_model.term import new_student


def send(assignment, student, **fields):
    earlier = Submission.objects.filter(assignment=assignment, student=student).count()
    submission = Submission.objects.create(
        assignment=assignment, student=student, attempt=earlier + 1, size=1, **fields
    )
    return enqueue(submission, Job.Kind.ANALYSE)


def class_sends(assignment, size):
    return [send(assignment, new_student(assignment.course)) for _ in range(size)]


def start():
    lease = Lease.on_next(Job.Queue.GRADING, "one")
    return lease and lease.job


def test_a_practice_run_waits_for_no_later_hand_in(assignment, student):
    run = send(assignment, student, practice=True)
    class_sends(assignment, 3)
    assert start() == run


def test_another_course_of_the_unit_waits_for_one_job(assignment, unit):
    class_sends(assignment, 4)
    start()
    poetry = Course.objects.create(unit=unit, name="Poetry")
    [other] = class_sends(Assignment.objects.create(course=poetry, title="Sonnets"), 1)
    assert start() == other


def test_superseded_attempts_come_last(assignment, student):
    *superseded, latest = (send(assignment, student) for _ in range(4))
    [classmates] = class_sends(assignment, 1)
    assert list(iter(start, None)) == [latest, classmates, *superseded]


def test_a_student_served_earlier_is_not_overtaken_by_those_who_come_later(assignment, student):
    send(assignment, student, practice=True)
    start()
    own = send(assignment, student)
    class_sends(assignment, 2)
    assert start() == own


SENDINGS = st.tuples(st.integers(0, 3), st.integers(0, 2), st.booleans())


@settings(
    derandomize=True,
    deadline=None,
    max_examples=20,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.lists(SENDINGS | SENDINGS | st.none(), min_size=10, max_size=24))
def test_in_any_history_all_take_turns_and_start_at_the_place_they_are_told(unit, history):
    with transaction.atomic():
        units = [unit, unit, unit, TeachingUnit.with_slug("arts")]
        courses = [Course.objects.create(unit=each, name="Physics") for each in units]
        assignments = [Assignment.objects.create(course=each, title="Talk") for each in courses]
        students = [User.objects.create(username=name) for name in "abc"]
        for event in history:
            if event:
                send(assignments[event[0]], students[event[1]], practice=event[2])
            else:
                start()
        waiting = Job.objects.filter(state="waiting")
        superseded = set(waiting.filter(submission__queue_entry__counts=False))
        places = {job: place_of(job) for job in waiting}

        order = list(iter(start, None))

        wanted = order[: len(order) - len(superseded)]
        assert set(order) - set(wanted) == superseded
        assert [places[job] for job in wanted] == list(range(1, len(wanted) + 1))
        assert all(len(wanted) < places[job] <= len(order) for job in superseded)
        senders = [(job.course.unit_id, job.course_id, job.submission.student_id) for job in wanted]
        for depth in range(3):
            for group in {each[:depth] for each in senders}:
                assert_take_turns([each[depth] for each in senders if each[:depth] == group])
        transaction.set_rollback(True)


def assert_take_turns(served):
    """Nobody is served for the nth time after another has been for the next."""
    times = Counter()
    rounds = [times.update([each]) or times[each] for each in served]
    assert all(earlier <= later for earlier, later in pairwise(rounds))


def test_a_place_takes_as_many_queries_in_a_long_line_and_is_told_to_its_student_alone(
    teacher, course, assignment, student
):
    def asked(job):
        with CaptureQueriesContext(connection) as queries:
            return progress_of(student, job.submission).place, len(queries)

    place, queries = asked(send(set_assignment(teacher, course, "Levers"), student))
    class_sends(assignment, 10)
    last = send(assignment, student)
    assert (place, asked(last)) == (1, (12, queries))
    assert signed_in(teacher).get(url("status", last.submission)).json()["place"] == ""


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_the_receipt_follows_the_place_in_line(assignment, student, visit):
    class_sends(assignment, 1)
    page = visit(student, url("submission", send(assignment, student).submission))
    expect(page.get_by_text("is number 2 in the line")).to_be_visible()
    start()
    expect(page.get_by_text("is number 1 in the line")).to_be_visible(timeout=20_000)
    start()
    expect(page.get_by_text("in the line")).to_be_hidden(timeout=20_000)

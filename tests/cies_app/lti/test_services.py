import random
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.lti.models import Passback
from cies_app.lti.services import passback
from cies_app.models import Course, Enrolment, Extension, Submission
from cies_app.services import hand_in_changes, review
from cies_app.services.administration import erasure
from cies_app.services.assignments.assignments import Schedule
from cies_app.services.enrolment.courses import roster
from cies_app.services.release import release_to_student
from cies_app.signals import housekeeping, student_erased
from tests.cies_app import classroom
from tests.cies_app.auth.visits import user_after
from tests.cies_app.lti.course_work import (
    FIVE_LEVELS,
    handed_in,
    later,
    lms_page,
    member,
    release,
    seats,
)
from tests.cies_app.lti.launching import STUDENT, TEACHER, launch

pytestmark = pytest.mark.lti


@pytest.mark.parametrize("link", ['<{}>; rel="next"', "<first>; rel=first, <{}>; rel=next"])
def test_the_roster_follows_every_page_of_the_lms(lms, link):
    lms.next_link = link
    lms.members = [
        *(member("okafor", TEACHER), member("ada"), member("parent", "Mentor")),
        *(member("bo", status="Inactive"), member("wei", status="Active")),
    ]
    launch(lms, lms.with_roster(lms.message("okafor", TEACHER)))
    roster().enrol(Course.objects.get(), classroom.person("guest", "Guest"), Role.STUDENT)
    housekeeping.send(None)
    stay = {"Okafor": "teacher", "Guest": "student"}
    assert seats() == stay | {"Ada": "student", "Wei": "student"}
    listed = Enrolment.objects.get(user__first_name="Wei").user
    assert user_after(launch(lms, lms.message("wei", STUDENT))) == listed
    lms.members = [member("okafor", TEACHER), member("ada", "Instructor")]
    later()
    assert seats() == stay | {"Ada": "teacher"}


@pytest.mark.parametrize(
    ("fault", "link", "cause"),
    [
        ((500, {}), None, "cannot be reached"),
        ((200, {}), None, "made no sense"),
        (None, '</members>; rel="next"', "made no sense"),
    ],
)
def test_half_a_list_withdraws_nobody(lms, room, fault, link, cause):
    lms.members = [member("okafor", TEACHER), member("ada"), member("wei")]
    launch(lms, lms.with_roster(lms.message("okafor", TEACHER)))
    later()
    lms.faults, lms.next_link = {"/members?from": fault} if fault else {}, link or lms.next_link
    later()
    assert len(seats()) == 3
    assert cause in lms_page(room)


def test_a_grade_goes_when_it_is_released_and_once(lms, room):
    submission = handed_in(lms, room)
    classroom.decide(room.teacher, submission, "qualified", reason="Clear enough.")
    later()
    assert lms.scores == []
    with transaction.atomic():
        release_to_student(room.teacher, submission, review.Seen.of(submission))
        transaction.set_rollback(True)
    later()
    assert lms.scores == []
    submission.refresh_from_db()
    release_to_student(room.teacher, submission, review.Seen.of(submission))
    housekeeping.send(None)
    submission.assignment.save()
    later()
    ((_, score),) = lms.scores
    assert lms.gradebook() == {("a1", "wei"): 1}
    assert (score["comment"], score["gradingProgress"]) == ("Qualified", "FullyGraded")


def test_a_grade_is_retried_until_it_arrives(lms, room):
    release(room, handed_in(lms, room), "qualified")
    for faults, cause in (
        ({"/token": (400, {})}, "does not let CIES"),
        ({"/columns": (503, {})}, "cannot be reached"),
        ({"/columns": (302, {"Location": "/jwks"})}, "made no sense"),
        ({"/columns": (422, {})}, "The LMS refused"),
        ({"/columns": (429, {"Retry-After": "3000"})}, "cannot be reached"),
    ):
        lms.faults = faults
        later()
        assert cause in lms_page(room)
    assert Passback.objects.get().due_at > timezone.now() + timedelta(seconds=2000)
    lms.faults = {}
    housekeeping.send(None)
    assert lms.scores == [], "not before the LMS has asked"
    lms.tokens.clear()
    later(), later()
    assert lms.gradebook() == {("a1", "wei"): 1}
    assert "No released grade is waiting" in lms_page(room)


def test_the_lms_ends_with_the_latest_correction_whatever_fails_between(lms, room):
    submission, chance = handed_in(lms, room, scheme=FIVE_LEVELS), random.Random(11)
    released = []
    for _ in range(16):
        released.append(level := chance.randrange(5))
        release(room, submission, level=level)
        lms.faults = chance.choice([{}, {}, {"/columns": (503, {})}])
        if chance.random() < 0.7:
            later()
            assert lms.faults or lms.gradebook() == {("a1", "wei"): level / 4}
    lms.faults = {}
    later()
    assert lms.scores[-1][1]["comment"] == "FDCBA"[released[-1]]
    remaining = iter(released)
    assert all(score["scoreGiven"] / 25 in remaining for _, score in lms.scores), "in order"


def test_a_correction_during_the_sending_is_not_lost(lms, room, monkeypatch):
    release(room, submission := handed_in(lms, room), "unqualified")
    post = passback._post

    def post_while_corrected(*arguments):
        monkeypatch.undo()
        release(room, submission, "qualified")
        housekeeping.send(None)
        assert lms.scores == [], "a second worker leaves it to the first"
        post(*arguments)

    monkeypatch.setattr(passback, "_post", post_while_corrected)
    housekeeping.send(None)
    housekeeping.send(None)
    assert [score["scoreGiven"] for _, score in lms.scores] == [0, 1]


def test_an_lms_that_is_down_is_asked_once_for_all_its_grades(lms, room):
    for activity in ("a1", "a2"):
        release(room, handed_in(lms, room, activity), "qualified")
    lms.faults = {"/token": (503, {})}
    housekeeping.send(None)
    assert Passback.objects.exclude(stamped_at=None).count() == 1
    lms.faults = {}
    later()
    assert lms.gradebook() == {("a1", "wei"): 1, ("a2", "wei"): 1}


def test_a_dead_workers_grade_is_sent_by_another(lms, room):
    release(room, handed_in(lms, room), "qualified")
    Passback.objects.update(leased_until=timezone.now())
    housekeeping.send(None)
    assert lms.gradebook() == {("a1", "wei"): 1}


def test_the_lms_has_the_attempt_that_counts(lms, room):
    due = timezone.now() + timedelta(days=1)
    first = handed_in(lms, room, schedule=Schedule(due_at=due))
    late = classroom.assess(classroom.waiting(first.assignment, first.student))
    Submission.objects.filter(pk=late.pk).update(handed_in_at=due + timedelta(days=1))
    release(room, first, "unqualified"), release(room, late, "qualified")
    later()
    assert lms.gradebook() == {("a1", "wei"): 0}
    more = {"due_at": due + timedelta(days=2)}
    Extension.objects.create(assignment=first.assignment, student=first.student, **more)
    later()
    assert lms.gradebook() == {("a1", "wei"): 1}


def test_the_lms_follows_a_withdrawal_but_keeps_the_grade_of_deleted_work(lms, room):
    release(room, submission := handed_in(lms, room), "qualified")
    later()
    hand_in_changes.withdraw(room.teacher, submission)
    later()
    assert lms.gradebook() == {}
    hand_in_changes.restore(room.teacher, submission)
    later()
    assert lms.gradebook() == {("a1", "wei"): 1}
    submission.delete()
    passback.wake(Passback.objects.all())
    later()
    assert lms.gradebook() == {("a1", "wei"): 1}


def test_a_grade_waits_for_its_column_and_follows_it(lms, room):
    submission = handed_in(lms, room, activity=None)
    release(room, submission, "qualified")
    lms.columns["quiz"] = {"resourceId": "another"}
    later()
    assert "as a graded activity" in lms_page(room)
    lms.columns["unopened"] = {"resourceId": str(submission.assignment_id)}
    later()
    launch(lms, lms.message("okafor", TEACHER, activity="a2", assignment=submission.assignment))
    housekeeping.send(None)
    assert lms.gradebook() == {("unopened", "wei"): 1, ("a2", "wei"): 1}


def test_nothing_is_sent_for_a_local_or_an_erased_student(lms, room):
    submission, guest = handed_in(lms, room), classroom.person("guest")
    roster().enrol(room.course, guest, Role.STUDENT)
    release(room, classroom.assess(classroom.waiting(submission.assignment, guest)), "qualified")
    release(room, submission, "qualified")
    student_erased.send(None, unit=room.course.unit, student=submission.student)
    assert not Passback.objects.exists()


def test_the_roster_does_not_bring_an_erased_student_back(lms):
    lms.members = [member("okafor", TEACHER), member("wei")]
    launch(lms, lms.with_roster(lms.message("okafor", TEACHER)))
    later()
    seat, root = Enrolment.objects.get(role="student"), classroom.person("root", is_superuser=True)
    assert erasure.erase(root, seat.course.unit, seat.user)
    later()
    assert list(seats().values()) == ["teacher"]
    launch(lms, lms.message("wei", STUDENT))
    later()
    assert sorted(seats().values()) == ["student", "teacher"]


def test_a_worker_without_the_settings_leaves_the_lms_to_a_machine_that_has_them(
    lms, room, settings
):
    lms.members = [member("okafor", TEACHER), member("wei"), member("ada")]
    launch(lms, lms.with_roster(lms.message("okafor", TEACHER)))
    release(room, handed_in(lms, room), "qualified")
    of_the_web_machine = settings.CIES

    for of_a_machine in (of_the_web_machine | {"LTI": None}, of_the_web_machine):
        settings.CIES = of_a_machine
        housekeeping.send(None)

    assert lms.gradebook() == {("a1", "wei"): 1}
    assert "Ada" in seats()

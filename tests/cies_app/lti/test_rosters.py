import random

import pytest

from cies_app.models import Course, Enrolment
from cies_app.services.enrolment import grants
from cies_app.signals import housekeeping
from tests.cies_app import classroom
from tests.cies_app.auth.visits import user_after
from tests.cies_app.lti.course_work import later, member, seats
from tests.cies_app.lti.launching import STUDENT, TEACHER, is_refused, launch, visit

pytestmark = pytest.mark.lti

BOTH = {"Okafor": "teacher", "Wei": "student"}


def test_moodles_non_editing_teacher_teaches_until_a_launch_says_otherwise(lms, moodle):
    moodle.people["ada"] = "teacher"
    for name in ("okafor", "ada"):
        visit(lms, name), later()
    assert seats() == BOTH | {"Ada": "teacher"}
    moodle.people["ada"] = "student"
    visit(lms, "ada"), later()
    assert seats() == BOTH | {"Ada": "student"}


def test_moodles_manager_stays_and_a_non_editing_teacher_who_leaves_goes(lms, moodle):
    moodle.people |= {"ada": "teacher", "bo": "manager"}
    visit(lms, "ada"), visit(lms, "bo"), later()
    del moodle.people["ada"]
    later()
    assert seats() == BOTH | {"Bo": "teacher"}


def test_a_newcomer_who_leaves_within_the_hour_is_removed(lms, product):
    visit(lms, "okafor"), later()
    product.people["ada"] = "student"
    visit(lms, "ada")
    housekeeping.send(None)
    del product.people["ada"]
    later()
    assert seats() == BOTH


def test_somebody_whom_the_roster_calls_inactive_goes(lms):
    lms.members = [member("okafor", TEACHER), member("wei", status="Inactive")]
    launch(lms, lms.with_roster(lms.message("wei", STUDENT)))
    later()
    assert seats() == {"Okafor": "teacher"}


def test_a_concluded_canvas_course_stays_open_to_its_people_and_to_nobody_else(lms, canvas):
    canvas.people["ada"] = "ta"
    visit(lms, "okafor"), later()
    del canvas.people["ada"]
    later()
    canvas.concluded = True
    assert is_refused(visit(lms, "okafor")), "until the roster shows that the course has ended"
    housekeeping.send(None)
    assert seats() == BOTH
    teacher = visit(lms, "okafor").client
    assert "lists no teacher" in teacher.get(classroom.url("lti_course", Course.objects.get())).text
    assert user_after(visit(lms, "wei"))
    assert is_refused(visit(lms, "ada"))
    assert is_refused(visit(lms, "stranger"))
    assert seats() == BOTH


def test_a_roster_without_a_teacher_keeps_the_teachers_and_follows_the_students(lms, canvas):
    visit(lms, "okafor"), later()
    canvas.people = {"ada": "student"}
    later()
    assert seats() == {"Okafor": "teacher", "Ada": "student"}


def test_somebody_who_has_left_a_running_canvas_course_is_refused(lms, canvas):
    visit(lms, "wei"), later()
    del canvas.people["wei"]
    assert is_refused(visit(lms, "wei"))
    housekeeping.send(None)
    assert seats() == {"Okafor": "teacher"}


def test_canvass_test_student_is_no_student(lms, canvas):
    canvas.people |= {"test": "student_view", "ada": "ta"}
    visit(lms, "okafor"), later()
    assert is_refused(refused := visit(lms, "test"))
    assert "Leave the student view" in refused.text
    assert seats() == BOTH | {"Ada": "teacher"}


def test_no_roster_lowers_the_role_of_the_latest_launch(lms):
    chance, roles = random.Random(3), {"teacher": TEACHER, "student": STUDENT}
    for step in range(24):
        role = chance.choice(list(roles))
        if step == 0 or chance.random() < 0.4:
            launch(lms, lms.with_roster(lms.message("wei", roles[role])))
            expected = launched = role
        else:
            lms.members = [member("wei", roles[role])]
            later()
            expected = grants.higher(launched, role)
        assert Enrolment.objects.get().role == expected

import random
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from cies_app.lti import due_dates
from cies_app.models import Assignment, Extension
from cies_app.services.assignments import deadlines
from cies_app.services.assignments.assignments import Schedule, set_assignment
from tests.cies_app.auth.visits import user_after
from tests.cies_app.lti.launching import LTI, STUDENT, TEACHER, field, launch, visit

pytestmark = pytest.mark.lti

DUE, DAY = datetime(2040, 3, 1, 22, 59, 59, tzinfo=UTC), timedelta(days=1)


@pytest.fixture
def talk(lms, room):
    lms.custom = due_dates.PARAMETERS
    return set_assignment(room.teacher, room.course, "Pendulums")


def opened(lms, talk, name):
    user = user_after(visit(lms, name, activity="a1", assignment=talk))
    talk.refresh_from_db()
    return user


def test_each_student_has_the_due_date_that_canvas_gives_them(lms, canvas, talk):
    chance, names = random.Random(5), ("wei", "ada", "bo")
    canvas.people |= dict.fromkeys(names, "student")
    for _ in range(12):
        canvas.due_at = DUE + chance.randrange(3) * DAY
        canvas.overrides = {chance.choice(names): DUE + chance.randrange(-2, 5) * DAY}
        opened(lms, talk, chance.choice(("okafor", *names)))
        assert talk.due_at == min(map(canvas.due_for, names))
        student = opened(lms, talk, name := chance.choice(names))
        assert deadlines.terms_for(student, talk).due_at == canvas.due_for(name)


def test_one_students_earlier_date_makes_nobody_else_late(lms, canvas, talk):
    canvas.due_at, canvas.people["ada"] = DUE, "student"
    students = [opened(lms, talk, name) for name in ("wei", "ada")]
    canvas.overrides = {"ada": DUE - DAY}
    opened(lms, talk, "ada")
    assert [deadlines.terms_for(each, talk).due_at for each in students] == [DUE, DUE - DAY]


def test_only_a_change_in_canvas_overrules_a_teachers_date(lms, canvas, talk):
    canvas.due_at = DUE
    opened(lms, talk, "okafor")
    Assignment.objects.update(due_at=DUE - DAY, closes_at=DUE)
    opened(lms, talk, "wei")
    assert (talk.due_at, Extension.objects.count()) == (DUE - DAY, 0)
    canvas.due_at = DUE + DAY
    opened(lms, talk, "wei")
    assert (talk.due_at, talk.closes_at) == (DUE + DAY, DUE + DAY)
    canvas.overrides, canvas.people["ada"] = {"ada": None}, "student"
    opened(lms, talk, "okafor")
    assert talk.due_at is None


def test_a_course_without_students_has_its_teachers_date(lms, canvas, talk):
    canvas.people, canvas.due_at = {"okafor": "teacher"}, DUE
    opened(lms, talk, "okafor")
    assert talk.due_at == DUE


def test_a_teachers_extension_outlasts_a_launch(lms, canvas, room, talk):
    canvas.due_at = DUE
    deadlines.extend(room.teacher, opened(lms, talk, "wei"), talk, DUE + DAY)
    assert deadlines.terms_for(opened(lms, talk, "wei"), talk).due_at == DUE + DAY


def test_moodle_sends_no_date_and_changes_none(lms, moodle, talk):
    Assignment.objects.update(due_at=DUE)
    opened(lms, talk, "okafor"), opened(lms, talk, "wei")
    assert talk.due_at == DUE


def test_a_students_own_date_or_an_odd_one_is_never_the_classs(lms, talk):
    def sent(role, date):
        message = lms.message("wei", role, activity="a1", assignment=talk)
        message[LTI + "custom"][due_dates.OWN] = date
        assert user_after(launch(lms, message))
        return Assignment.objects.get().due_at

    assert sent(STUDENT, DUE.isoformat()) is None
    assert sent(TEACHER, "2040-03-02T06:59:59.000+08:00") == DUE
    for odd in ("soon", "2040-03-05T10:00:00", "0001-01-01T00:00:00+14:00", None, 7):
        assert sent(TEACHER, odd) == DUE


def test_a_new_link_offers_the_assignments_due_date(lms, room):
    due = timezone.now().replace(microsecond=0)
    talk = set_assignment(room.teacher, room.course, "Tides", schedule=Schedule(due))
    asked = launch(lms, lms.choosing("okafor", TEACHER))
    form = {"choice": field(asked, "choice"), "assignment": talk.pk}
    link = lms.take_link(field(asked.client.post("/lti/choose/", form), "JWT"))
    assert datetime.fromisoformat(link["submission"]["endDateTime"]) == due

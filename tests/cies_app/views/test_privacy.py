import re
from uuid import uuid4

import pytest
from django.urls import reverse

from cies_app import urls
from cies_app.adapter import Role
from cies_app.models import Upload
from cies_app.services.enrolment.courses import roster
from tests.cies_app import classroom
from tests.cies_app.classroom import DARK, assess, decide, person, signed_in
from tests.cies_app.tus_client import Tus

METHODS = ("GET", "HEAD", "POST", "PATCH", "DELETE", "OPTIONS")
OPEN_TO_ITS_STUDENT = {
    "course",
    "assignment",
    "submission",
    "status",
    "video",
    "poster",
    "captions",
    "new_upload",
    "practice",
    "new_practice_upload",
    "upload",
}


@pytest.fixture
def addresses(assessed):
    """Each URL that names a row, so that a new one is tested without being added here."""
    assignment = assessed.assignment
    rows = {"course_id": assignment.course, "assignment_id": assignment, "submission_id": assessed}
    Tus(assessed.student, assignment).create(100)
    rows["upload_id"] = Upload.objects.get()
    keys = {key: row.pk for key, row in rows.items()}
    keys |= {"person_key": assessed.student.pk, "second": 0}
    keys |= {"point_key": "unknown", "comment_key": uuid4()}
    return {
        pattern.name: reverse(f"cies:{pattern.name}", args=[keys[key] for key in named])
        for pattern in urls.urlpatterns
        if (named := pattern.pattern.converters).keys() & rows.keys()
    }


def reached(user, addresses):
    client = signed_in(user)
    return {
        name
        for name, address in addresses.items()
        if {client.generic(method, address).status_code for method in METHODS} - {404, 405}
    }


def test_a_student_reaches_their_own_work_and_no_teachers_page(student, addresses):
    assert reached(student, addresses) == OPEN_TO_ITS_STUDENT


def test_a_teacher_does_not_reach_a_students_unfinished_upload(teacher, addresses):
    assert "upload" not in reached(teacher, addresses)


def test_a_student_cannot_hand_in_for_a_classmate(course, assignment, student):
    roster().enrol(course, classmate := person("ada"), Role.STUDENT)
    Tus(classmate, assignment).create(100, student=student.pk)
    assert Upload.objects.get().student == classmate


def test_no_form_works_without_its_token(teacher, student, addresses):
    for user, name in (
        (student, "assignment"),
        (teacher, "model"),
        (teacher, "hand_in_for"),
        (teacher, "submission"),
    ):
        assert signed_in(user, enforce_csrf_checks=True).post(addresses[name]).status_code == 403


def test_a_students_pages_are_the_same_whatever_the_verdict_or_decision(
    teacher, student, assessed, addresses
):
    client = signed_in(student)

    def pages():
        names = ("course", "assignment", "submission", "status")
        text = "".join(client.get(addresses[name]).text for name in names)
        return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", text)

    before = pages()
    assert DARK in before
    assess(
        assessed,
        verdict="qualified",
        probability=0.9,
        reasons=(),
        checks=(),
        moments=(),
        transcript=(),
        measures=classroom.engine.Measures(),
        oral=classroom.engine.OralScores(),
        timeline=classroom.engine.Timeline(),
    )
    assert pages() == before
    decide(teacher, assessed, "unqualified", reason="Off the topic.", comment="See me.")
    assert pages() == before

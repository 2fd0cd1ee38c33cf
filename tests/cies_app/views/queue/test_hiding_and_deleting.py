"""Hiding an assignment from students, and deleting an empty one."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.template import RequestContext, Template
from django.utils import timezone
from playwright.sync_api import expect

from cies_app.adapter import Role
from cies_app.models import Assignment, AuditEntry, Upload
from cies_app.services.assignments.deadlines import extend
from cies_app.services.imports import staging
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import decide, signed_in, url
from tests.cies_app.tus_client import Tus
from tests.cies_app.views.desk.marking import change, joined


def test_a_hidden_assignment_is_gone_for_students_who_have_not_handed_in(rf, teacher, assessed):
    assignment, course = assessed.assignment, assessed.assignment.course
    other = joined(course, "ana", role=Role.STUDENT)
    client, request = signed_in(other), rf.get("/")
    request.user = other
    embedded = Template("{% load cies_embed %}{% cies_assignments key as all %}{{ all|join:'' }}")
    for hidden in (True, False):
        saved = Caller(teacher).send("patch", "assignment", assignment, hidden=hidden, status=200)
        assert saved["assignment"]["hidden"] == hidden
        for listing in (
            client.get(url("course", course)).text,
            str(Caller(other).get("coursework", course)),
            embedded.render(RequestContext(request, {"key": course.key})),
        ):
            assert ("Pendulums" in listing) != hidden
        for page in ("assignment", "practice"):
            assert client.get(url(page, assignment)).status_code == (404 if hidden else 200)
        Caller(other).get("task", assignment, status=404 if hidden else 200)
    Caller(other).send("patch", "assignment", assignment, hidden=True, status=404)


def test_hiding_takes_no_released_grade_away(teacher, student, course, assessed):
    decide(teacher, assessed, and_release=True)
    signed_in(teacher).post(url("remove_assignment", assessed.assignment), {"action": "hide"})
    assert Assignment.objects.get().hidden
    assert b"Unqualified" in Caller(teacher).get("course_gradebook", course, "csv")
    for address in (url("course", course), url("submission", assessed)):
        assert "Unqualified" in signed_in(student).get(address).text


def test_an_assignment_can_be_set_hidden_and_deleted_with_its_extensions(teacher, student, course):
    marker, due = Caller(teacher), timezone.now() + timedelta(days=1)
    made = marker.post("assignments", course, title="Draft", hidden=True, schedule={"due_at": due})
    assert marker.rows("assignments", course)[0]["hidden"]
    extend(teacher, student, Assignment.objects.get(), due + timedelta(days=1))
    marker.send("delete", "assignment", made["id"], status=204)
    marker.send("delete", "assignment", made["id"], status=404)
    assert not Assignment.objects.exists()
    assert AuditEntry.objects.filter(action="deleted_assignment").count() == 1


def test_no_student_hides_or_deletes(student, assignment):
    for action in ("hide", "delete"):
        answer = signed_in(student).post(url("remove_assignment", assignment), {"action": action})
        assert answer.status_code == 404
    assert not Assignment.objects.get().hidden


@pytest.mark.parametrize("practice", [False, True])
def test_an_assignment_with_a_recording_is_not_deleted(teacher, assessed, practice):
    change(assessed, practice=practice)
    Caller(teacher).send("delete", "assignment", assessed.assignment, status=409)
    address = url("remove_assignment", assessed.assignment)
    assert "cannot be deleted" in signed_in(teacher).post(address, {"action": "delete"}).text
    assert Assignment.objects.exists()


@pytest.mark.parametrize("imported", [False, True])
def test_nor_is_one_with_a_recording_on_its_way(teacher, student, assignment, imported):
    if imported:
        staging.add_whole(teacher, assignment, ContentFile(b"video", "wei.mp4"))
    else:
        Tus(student, assignment).create(100)
    refusal = Caller(teacher).send("delete", "assignment", assignment, status=409)
    assert "on its way" in refusal["detail"]


def test_a_recording_that_has_long_awaited_its_receipt_is_not_deleted(teacher, student, assignment):
    Tus(student, assignment).create(100)
    last_week = timezone.now() - timedelta(days=7)
    Upload.objects.update(offset=100, arrived_at=last_week, expires_at=last_week)
    Caller(teacher).send("delete", "assignment", assignment, status=409)
    assert Upload.objects.exists()


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_a_teacher_hides_shows_and_deletes_an_assignment(visit, teacher, assignment):
    page = visit(teacher, url("assignment", assignment))

    def press(button):
        page.get_by_text("More", exact=True).first.click()
        assert page.get_by_role("link", name="Hide or delete").count() == 1
        page.get_by_role("link", name="Hide or delete").click()
        page.get_by_role("button", name=button).click()

    press("Hide from students")
    expect(page.get_by_text("This assignment is hidden")).to_be_visible()
    with page.expect_navigation():
        page.get_by_role("button", name="Show to students again").click()
    assert not Assignment.objects.get().hidden
    press("Delete for good")
    expect(page.get_by_text("“Pendulums” is deleted.")).to_be_visible()
    assert not Assignment.objects.exists()

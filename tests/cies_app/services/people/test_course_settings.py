"""Renaming, archiving and handing over a course, and correcting its students."""

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import TemporaryUploadedFile

from cies_app.adapter import Role
from cies_app.models import OutsideAccount, QueueEntry
from cies_app.services import hand_in
from cies_app.services.enrolment.courses import roster
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import decide, signed_in, url


def patch(user, name, /, *rows, status=200, **body):
    return Caller(user).send("patch", name, *rows, status=status, **body)


def test_a_teacher_or_an_administrator_renames_a_course(teacher, head, student, course):
    assert patch(teacher, "course", course, name="Optics")["name"] == "Optics"
    assert patch(head, "course", course, name="Light")["role"] is None
    patch(teacher, "course", course, name=" ", status=400)
    patch(student, "course", course, name="Mine", status=404)
    assert "<h1>Light</h1>" in signed_in(student).get(url("course", course)).text


@pytest.mark.parametrize("send", [hand_in.hand_in, hand_in.practise])
def test_an_archived_course_keeps_its_grades_and_takes_nothing_until_it_is_restored(
    teacher, student, course, assignment, assessed, unscreened, send
):
    def sent():
        with TemporaryUploadedFile("talk.mp4", "video/mp4", 5, None) as file:
            file.write(b"video")
            file.flush()
            assignment.course.refresh_from_db()
            return send(student, assignment, file)

    decide(teacher, assessed, comment="Well argued.", and_release=True)
    assert patch(teacher, "course", course, archived=True)["archived"]
    with pytest.raises(ValidationError, match="archived"):
        sent()
    assert "is archived" in signed_in(student).get(url("assignment", assignment)).text
    assert "Well argued." in signed_in(student).get(url("submission", assessed)).text
    patch(teacher, "course", course, archived=False)
    assert sent().student == student


def test_a_course_is_handed_only_to_another_of_the_units_teachers(teacher, head, student, course):
    marker = Caller(teacher)
    assert [each["login"] for each in marker.rows("hand_over", course)] == ["head"]
    for refused in (student, teacher):
        marker.post("hand_over", course, teacher=str(refused.pk), status=400)
    marker.post("hand_over", course, teacher=str(head.pk), status=204)
    assert list(roster().teachers_in(course.key)) == [head]
    Caller(head).post("hand_over", course, teacher=str(teacher.pk), status=204)
    assert list(roster().teachers_in(course.key)) == [teacher]


def test_a_course_whose_teacher_has_gone_is_flagged_and_is_not_restored(teacher, head, course):
    teacher.is_active = False
    teacher.save()
    assert "Needs a teacher" in signed_in(head).get(url("unit_courses", "school")).text
    patch(head, "course", course, archived=True)
    assert "no teacher" in patch(head, "course", course, archived=False, status=400)["detail"]


def test_a_corrected_name_reaches_the_queue(teacher, student, course, assessed):
    member = patch(teacher, "member", course, student, family_name="Chang", student_id="17")
    assert (member["person"]["name"], member["student_id"]) == ("Wei Chang", "17")
    assert QueueEntry.objects.get().name == "wei chang"
    assert patch(teacher, "member", course, student, student_id="")["student_id"] == ""


def test_a_teacher_renames_no_colleague_and_nobody_of_a_directory(teacher, head, student, course):
    roster().enrol(course, head, Role.STUDENT)
    OutsideAccount.objects.create(user=student, source=OutsideAccount.DIRECTORY, subject="1")
    for user in (head, student):
        patch(teacher, "member", course, user, given_name="Nobody", status=400)
        assert patch(teacher, "member", course, user, student_id="17")["student_id"] == "17"

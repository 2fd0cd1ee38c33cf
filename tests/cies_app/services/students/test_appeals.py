import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.http import Http404
from django.test.utils import CaptureQueriesContext

from cies_app.adapter import Role
from cies_app.models import Appeal, Assignment
from cies_app.services import appeals
from cies_app.services.enrolment.courses import roster
from tests.cies_app.classroom import assess, decide, person, signed_in, url, waiting


@pytest.fixture
def released(teacher, assessed):
    decide(teacher, assessed, and_release=True)
    return assessed


def test_an_appeal_reaches_the_teacher_and_gets_an_answer(teacher, student, course, released):
    theirs, teachers, address = signed_in(student), signed_in(teacher), url("submission", released)
    assert url("appeal", released) in theirs.get(address).text
    page = theirs.post(url("appeal", released), {"text": "Listen to <b>0:12."}, follow=True).text
    assert "Waiting for an answer" in page
    assert url("appeal", released) not in page
    assert "Appeal open" in theirs.get(url("course", course)).text

    listed = teachers.get(url("appeals", course)).text
    for shown in ("1 appeal is waiting", "Wei Zhang", "Listen to &lt;b&gt;0:12.", address):
        assert shown in listed
    assert url("answer_appeal", released) in teachers.get(address).text
    form = {"appeal": Appeal.objects.get().pk, "answer": "It <i>stands."}
    assert teachers.post(url("answer_appeal", released), form).url == address

    for shown in ("It &lt;i&gt;stands.", "Answered by Ngozi Okafor"):
        assert shown in theirs.get(address).text
    assert "Appeal answered" in theirs.get(url("course", course)).text
    assert not appeals.open_in(teacher, course)


def test_only_its_student_appeals_and_only_after_release(teacher, student, course, assessed):
    roster().enrol(course, classmate := person("ada"), Role.STUDENT)
    decide(teacher, assessed)
    assert signed_in(student).get(url("appeal", assessed)).status_code == 404
    with pytest.raises(Http404):
        appeals.appeal(student, assessed, "Why?")
    decide(teacher, assessed, and_release=True)
    for other in (teacher, classmate):
        with pytest.raises(Http404):
            appeals.appeal(other, assessed, "Why?")
    made = appeals.appeal(student, assessed, "Why?")
    with pytest.raises(Http404):
        appeals.answer(student, assessed, made.pk, "Granted.")
    assert signed_in(student).get(url("appeals", course)).status_code == 404


def test_each_grade_is_appealed_once_and_a_correction_anew(teacher, student, released):
    first = appeals.appeal(student, released, "Why?")
    assert appeals.appeal(student, released, "Why?") == first
    page = signed_in(student).post(url("appeal", released), {"text": "One more thing."}).text
    assert "waiting for an answer" in page
    assert "One more thing." in page
    appeals.answer(teacher, released, first.pk, "Because.")
    with pytest.raises(ValidationError, match="has answered"):
        appeals.appeal(student, released, "Why?")
    decide(teacher, released, comment="On a second look.", and_release=True)
    assert appeals.appeal(student, released, "Why?") != first


def test_a_second_teachers_answer_overwrites_nothing_and_is_not_lost(
    teacher, student, course, released
):
    roster().enrol(course, colleague := person("silva"), Role.TEACHER)
    made = appeals.appeal(student, released, "Why?")
    appeals.answer(teacher, released, made.pk, "Because.")
    form = {"appeal": made.pk, "answer": "My own long answer."}
    page = signed_in(colleague).post(url("answer_appeal", released), form).text
    assert "Ngozi Okafor has already answered" in page
    assert "My own long answer." in page
    assert Appeal.objects.get().answer == "Because."


@pytest.mark.parametrize("text", ["", " \n", "x" * 4001, "a\0b", "\ud800"], ids=range(5))
def test_unfit_text_is_refused(student, released, text):
    with pytest.raises(ValidationError):
        appeals.appeal(student, released, text)
    assert not Appeal.objects.exists()


def test_markers_see_neither_name_nor_file_name_where_names_are_hidden(
    teacher, student, course, assignment, released
):
    appeals.appeal(student, released, "Why?")
    waiting(assignment, student)
    Assignment.objects.update(anonymous=True)
    for address in (url("appeals", course), url("submission", released)):
        page = signed_in(teacher).get(address).text
        assert "Zhang" not in page
        assert "talk.mp4" not in page
    assert "talk.mp4" in signed_in(student).get(url("submission", released)).text


def test_the_list_makes_as_many_queries_for_many_appeals_as_for_one(teacher, course, assignment):
    client, counts = signed_in(teacher), []
    for logins in ("a", "bcdef"):
        for login in logins:
            roster().enrol(course, student := person(login), Role.STUDENT)
            submission = assess(waiting(assignment, student))
            decide(teacher, submission, and_release=True)
            appeals.appeal(student, submission, "Why?")
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url("appeals", course)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]

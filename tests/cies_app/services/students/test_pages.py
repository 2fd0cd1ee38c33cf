import re
from datetime import timedelta

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from cies_app.models import Accommodation, Assignment, Submission
from cies_app.services import appeals
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.marking.comments import add_comment
from cies_app.services.students.coursework import coursework_of, works_of
from cies_app.views.submissions.hand_in import hand_in_context
from grading.criteria import Band, Criteria
from tests.cies_app.classroom import assess, decide, fail, signed_in, url, waiting
from tests.cies_app.services.students.talks import (
    STRUCTURE,
    analysed,
    practice_run,
    set_standard,
    talk,
)


def days(count):
    return timezone.now() + timedelta(days=count)


def text_of(user, name, row):
    return signed_in(user).get(url(name, row)).text


def test_each_assignment_is_listed_with_its_state(teacher, student, course):
    def task(title, **terms):
        made = set_assignment(teacher, course, title)
        Assignment.objects.filter(pk=made.pk).update(**terms)
        return made

    task("to_do", due_at=days(9))
    task("due_soon", due_at=days(1))
    task("overdue", due_at=days(-1))
    task("closed", closes_at=days(-1))
    decide(teacher, assess(waiting(task("handed_in", due_at=days(-1)), student)))
    assess(waiting(task("record_again"), student), usable=False)
    assess(waiting(task("unusable", closes_at=days(-1)), student), usable=False)
    for title in ("graded", "appeal_open"):
        decide(teacher, released := assess(waiting(task(title), student)), and_release=True)
    appeals.appeal(student, released, "Why?")
    # A newer attempt hides neither the appeal nor the grade.
    waiting(released.assignment, student)

    works = works_of(student, course)
    assert [work.status for work in works] == [work.assignment.title for work in works]
    to_do = [work.status for work in coursework_of(student, course).to_do]
    assert to_do == ["overdue", "due_soon", "to_do", "record_again"]
    page = text_of(student, "course", course)
    assert (page.count(">Late<"), page.count(">Unqualified<")) == (1, 2)
    assert url("submission", released) in page
    assert "Needs a new recording" in page


def test_the_list_makes_as_many_queries_for_many_assignments_as_for_one(teacher, student, course):
    client, counts = signed_in(student), []
    for more in (1, 5):
        for _ in range(more):
            submission = assess(waiting(set_assignment(teacher, course, "Talk"), student))
            decide(teacher, submission, and_release=True)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url("course", course)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_panel_stands_alone_with_the_scale_and_the_students_own_criteria(
    student, course, assignment, rf
):
    set_standard(assignment, Criteria(advice={"fillers_per_minute": Band(high=5)}))
    Accommodation.objects.create(course=course, student=student, waived=["words_per_minute"])
    request = rf.get("/a/page/of/the/host/")
    request.user = student
    context = hand_in_context(request, assignment)
    panel = render_to_string("cies/parts/hand_in_panel.html", context, request)
    for shown in (
        f'action="{url("assignment", assignment)}"',
        "“Pass” and above is qualified.",
        "Each point builds.",
        "Use of &lt;sources&gt;",
        "Fillers a minute",
        "3 practice runs left",
        "A computer model assists",
    ):
        assert shown in panel
    assert "Words a minute" not in panel


@pytest.mark.parametrize("name", ["submission", "print_feedback"])
def test_the_feedback_holds_level_rubric_comments_and_pointers(teacher, student, assignment, name):
    set_standard(assignment)
    submission = analysed(waiting(assignment, student))
    add_comment(teacher, submission, 31, "A <b>good example.")
    decide(teacher, submission, "", level=2, rubric={STRUCTURE.key: 1})
    assert not re.search("good example|Merit|Strengths", text_of(student, name, submission))
    decide(teacher, submission, "", level=2, rubric={STRUCTURE.key: 1}, and_release=True)
    add_comment(teacher, submission, 40, "Written since.")
    page = text_of(student, name, submission)
    for shown in (
        "data-grade>Merit",
        "Given by Ngozi Okafor",
        'class="given">Clear',
        "For “Compelling”: Each point builds.",
        "Not marked",
        "Strengths",
    ):
        assert shown in page
    assert re.search(r"0:31</\w+>\s*<div><p[^>]*>A &lt;b&gt;good example", page)
    assert re.search(r"To try next.*\s.*0:20</\w+>\s*<span>You pause for 5 seconds", page)
    assert "Written since." not in page
    assert ("data-seek" in page) == (name == "submission")


def test_an_accommodation_granted_after_release_still_holds(teacher, student, course, assignment):
    submission = analysed(waiting(assignment, student))
    decide(teacher, submission, "qualified", and_release=True)
    about_facing = re.compile("turned away|You face the camera|Facing the camera")
    assert about_facing.search(text_of(student, "submission", submission))
    Accommodation.objects.create(course=course, student=student, waived=["picture"])
    assert not about_facing.search(text_of(student, "submission", submission))


def test_waiving_facing_after_release_ends_the_advice_on_looking_at_notes(
    teacher, student, course, assignment
):
    heard = talk()
    heard.signals["eyes_on_script"] = 1 - heard.signals["facing_camera"]
    submission = analysed(waiting(assignment, student), heard)
    decide(teacher, submission, "qualified", and_release=True)
    assert "You look down" in text_of(student, "submission", submission)
    Accommodation.objects.create(course=course, student=student, waived=["facing_camera"])
    assert "You look down" not in text_of(student, "submission", submission)


def test_progress_runs_over_practice_and_released_attempts_alone(teacher, student, assignment):
    analysed(practice_run(assignment, student), talk(70))
    decide(teacher, analysed(waiting(assignment, student), talk(60)), and_release=True)
    decide(teacher, analysed(waiting(assignment, student), talk(99)), "qualified")
    latest = analysed(waiting(assignment, student), talk(130))
    decide(teacher, latest, "qualified", and_release=True)
    development = signed_in(student).get(url("submission", latest)).context["development"]
    assert [round(pace) for pace in development.values["words_per_minute"]] == [70, 60, 130]
    assert [each and each.grade for each in development.decisions] == [
        None,
        "unqualified",
        "qualified",
    ]


def test_a_grade_without_an_analysis_or_a_recording_still_shows(teacher, student, assignment):
    analysed(practice_run(assignment, student))
    submission = fail(waiting(assignment, student))
    decide(teacher, submission, "qualified", reason="Well argued.", and_release=True)
    Submission.objects.update(original="", playback="", poster="")
    for name in ("submission", "print_feedback"):
        page = text_of(student, name, submission)
        assert "Well argued." in page
        assert "being prepared" not in page

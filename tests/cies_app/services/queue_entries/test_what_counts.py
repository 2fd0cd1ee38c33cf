"""Which attempt counts, and which has the student's grade."""

from datetime import timedelta

from cies_app.models import Submission
from cies_app.services import practice
from cies_app.services.assignments.deadlines import terms_for
from cies_app.services.enrolment.courses import roster
from cies_app.services.queues.queue import left_to_review, next_to_review
from cies_app.services.results.overview import overview_of
from cies_app.services.students.development import development_to
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import assess, decide, signed_in, url
from tests.cies_app.services.queue_entries.grades import (
    SCALE,
    SILENT,
    attempt,
    counting,
    gradebook,
    past_due,
    release,
    sheet,
)
from tests.cies_app.services.students.talks import practice_run
from tests.cies_app.views.desk.marking import change, joined, mark


def test_a_released_grade_stands_everywhere_until_another_is_released(
    teacher, student, course, assignment
):
    def everywhere():
        (row,) = sheet(teacher, "assignment_gradebook", assignment)
        spread = overview_of(teacher, course).by_assignment[assignment].on(SCALE)
        (work,) = Caller(student).rows("coursework", course)
        over_rest = Submission.objects.get(pk=work["feedback"]).decision.label
        assert sum(spread) == 1
        in_overview = SCALE.levels[spread.index(1)]
        return {gradebook(teacher, assignment)["wei"], row["Level"], in_overview, over_rest}

    release(teacher, attempt(assignment, student), "F")
    second = attempt(assignment, student)
    assert (counting(), everywhere()) == (second, {"F"})
    decide(teacher, second, "", level=3, reason="Much better.")
    assert everywhere() == {"F"}
    release(teacher, second, "A+")
    assert everywhere() == {"A+"}


def test_released_grades_under_hidden_names_are_named_and_no_others(
    teacher, student, ada, course, assignment
):
    change(assignment, anonymous=True)
    joined(course, "bo", role="student")
    release(teacher, attempt(assignment, student), "B")
    attempt(assignment, ada)
    assert gradebook(teacher, assignment) == {"wei": "B"} | dict.fromkeys(
        ("ada", "bo"), "Names hidden"
    )

    def named():
        rows = sheet(teacher, "assignment_gradebook", assignment)
        return sorted((row["Signs in as"], row["Level"]) for row in rows)

    assert named() == [("", ""), ("wei", "B")]
    attempt(assignment, student)
    assert named() == [("", ""), ("", "B")], "its time would tell whose the new attempt is"
    assert gradebook(teacher, assignment)["wei"] == "B"


def test_a_removed_students_grade_stays_in_the_gradebook(teacher, student, ada, course, assignment):
    release(teacher, attempt(assignment, student), "B")
    for each in (student, ada):
        roster().withdraw(course, each)
    assert gradebook(teacher, assignment) == {"wei": "B"}


def test_a_usable_late_attempt_replaces_a_silent_one_that_was_on_time(student, assignment):
    past_due(assignment)
    attempt(assignment, student, **SILENT)
    replacement = attempt(assignment, student, late=True)
    assert counting() == replacement


def test_failing_a_silent_recording_leaves_its_attempt_and_passing_it_does_not(
    teacher, student, assignment
):
    past_due(assignment, max_attempts=1)
    silent = release(teacher, attempt(assignment, student, **SILENT), "F")
    assert terms_for(student, assignment).attempts_left == 1
    release(teacher, silent, "C")
    assert terms_for(student, assignment).attempts_left == 0
    release(teacher, silent, "F")
    release(teacher, attempt(assignment, student, late=True), "B")
    assert gradebook(teacher, assignment) == {"wei": "B"}


def test_no_page_asks_for_a_new_recording_that_would_not_count(student, assignment):
    past_due(assignment)
    flawed = attempt(assignment, student)
    for submission in (flawed, attempt(assignment, student, late=True, **SILENT)):
        page = signed_in(student).get(url("submission", submission)).text
        assert "Record again" not in page
        assert "will not replace attempt 1" in page


def test_an_unusable_practice_run_uses_up_no_run_even_once_deleted(student, assignment):
    run = assess(practice_run(assignment, student), **SILENT)
    assert practice.runs_left(student, assignment) == assignment.practice_runs
    practice.delete_run(student, run)
    assert practice.runs_left(student, assignment) == assignment.practice_runs


def test_the_higher_number_is_the_newer_attempt_after_the_clock_steps_back(student, assignment):
    first, second = attempt(assignment, student), attempt(assignment, student)
    change(second, handed_in_at=first.handed_in_at - timedelta(hours=1))
    assert counting() == second


def test_marks_that_differ_are_offered_to_every_teacher(teacher, student, course, assignment):
    change(assignment, double_marking=True)
    second, third = joined(course, "second"), joined(course, "third")
    submission = change(attempt(assignment, student), marker=teacher, second_marker=second)

    def offered():
        everyone = (teacher, second, third)
        assert [left_to_review(each, assignment) for each in everyone] == [
            int(next_to_review(each, assignment) == submission.pk) for each in everyone
        ]
        return [each for each in everyone if next_to_review(each, assignment)]

    mark(teacher, submission, "", level=0)
    assert offered() == [second]
    mark(second, submission, "", level=2, reason="Clear enough.")
    assert offered() == [teacher, second, third]
    release(third, submission, "C")
    assert offered() == []


def test_a_student_is_not_told_that_a_failed_silent_recording_cannot_be_replaced(
    teacher, student, assignment
):
    past_due(assignment)
    release(teacher, attempt(assignment, student, **SILENT), "F")
    page = signed_in(student).get(url("assignment", assignment)).text
    assert "will not replace" not in page
    assert "Your grade is F." in page


def test_progress_follows_the_attempts_numbers_after_the_clock_steps_back(
    teacher, student, assignment
):
    first, second = (release(teacher, attempt(assignment, student), grade) for grade in "FB")
    change(second, handed_in_at=first.handed_in_at - timedelta(hours=1))
    assert development_to(student, second, set()).recordings == [first, second]
    assert development_to(student, first, set()) is None

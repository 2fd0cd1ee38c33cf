"""Home as a to-do list."""

from datetime import timedelta

from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import Submission
from cies_app.services import appeals
from cies_app.services.assignments import deadlines
from cies_app.services.assignments.assignments import Schedule, set_assignment
from cies_app.services.enrolment.courses import create_course, roster
from tests.cies_app.classroom import assess, decide, signed_in, url, waiting
from tests.cies_app.views.desk.marking import change, handed_in


def due_in(teacher, course, title, days):
    due = None if days is None else timezone.now() + timedelta(days=days)
    return set_assignment(teacher, course, title, schedule=Schedule(due))


def test_a_teacher_sees_what_waits_in_each_course_and_what_is_due(teacher, course, student):
    poetry, old = (create_course(teacher, course.unit, name) for name in ("Poetry", "Old"))
    handed_in(due_in(teacher, old, "Archived", -9), "old")
    change(old, archived=True)
    handed_in(due_in(teacher, course, "Undated", None), "ada")
    sonnet = due_in(teacher, poetry, "Sonnet", -2)
    change(handed_in(sonnet, "bo"), marker=teacher)
    handed_in(sonnet, "cy"), decide(teacher, handed_in(sonnet, "di"))
    decide(teacher, handed_in(due_in(teacher, course, "Done", -3), "ed"), and_release=True)
    appealed = assess(waiting(due_in(teacher, course, "Appealed", -1), student))
    decide(teacher, appealed, and_release=True)
    appeals.appeal(student, appealed, "Look again.")
    due_in(teacher, course, "Later", 9)
    change(waiting(due_in(teacher, poetry, "Sooner", 2), student), practice=True)

    page = signed_in(teacher).get(url("home"))
    to_do = page.context["to_do"]
    assert [t.load.assignment.title for t in to_do.waiting] == ["Appealed", "Sonnet", "Undated"]
    assert [(t.load.assignment.title, t.load.handed_in) for t in to_do.due_next] == [
        ("Sooner", 0),
        ("Later", 0),
    ]
    row = page.text.partition(">Sonnet<")[2].partition("</li>")[0]
    assert all(said in row for said in ("Poetry", "2 to review", "1 assigned to", "1 to release"))
    assert "Nothing waits" not in page.text


def test_a_student_sees_their_own_deadlines_and_only_released_grades(teacher, course, student):
    roster().enrol(poetry := create_course(teacher, course.unit, "Poetry"), student, Role.STUDENT)
    extended = due_in(teacher, course, "Extended", 1)
    deadlines.extend(teacher, student, extended, timezone.now() + timedelta(days=8))
    due_in(teacher, poetry, "Sonnet", 3)
    change(due_in(teacher, poetry, "Draft", 1), hidden=True)
    for title, released in (("Old", True), ("New", True), ("Decided", False)):
        work = assess(waiting(due_in(teacher, course, title, 2), student))
        decide(teacher, work, and_release=released)
    long_ago = timezone.now() - timedelta(days=15)
    Submission.objects.filter(assignment__title="Old").update(released_at=long_ago)

    page = signed_in(student).get(url("home"))
    work = page.context["work"]
    lists = (work.to_do, work.newly_graded, work.with_teacher)
    titles = [[each.assignment.title for each in works] for works in lists]
    assert titles == [["Sonnet", "Extended"], ["New"], ["Decided"]]
    assert (page.text.count("Unqualified"), "Draft" in page.text) == (1, False)
    assert "Poetry" in page.text.partition(">Sonnet<")[2].partition("</li>")[0]

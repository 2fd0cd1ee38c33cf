from io import BytesIO
from zipfile import ZipFile

import pytest

from cies_app.adapter import Role
from cies_app.services import appeals, audit
from cies_app.services.administration import audit_log, student_export
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.enrolment.courses import roster
from cies_app.services.shared.names import name_for_markers
from cies_app.services.teaching_evaluation import past_ratings, raters
from cies_app.services.teaching_evaluation.closing import close_round
from cies_app.services.teaching_evaluation.rounds import open_round
from tests.cies_app.classroom import decide, signed_in, url, waiting
from tests.cies_app.services.course_model.term import past_video
from tests.cies_app.services.teaching_evaluation.rounds import bring_in, row


@pytest.fixture
def appealed(teacher, student, assignment, assessed):
    assignment.anonymous = True
    assignment.save()
    decide(teacher, assessed, and_release=True)
    assessed.refresh_from_db()
    appeals.appeal(student, assessed, "Please watch it again.")
    return assessed


def export(dean):
    page = signed_in(dean).post(url("unit_student", "school") + "?person=wei", {"export": ""})
    archive = ZipFile(BytesIO(page.getvalue()))
    return " ".join([*archive.namelist(), archive.read("account/record.json").decode()])


def test_an_administrator_who_marks_anonymous_work_learns_no_name(dean, course, appealed):
    roster().enrol(course, dean, Role.TEACHER)
    code = name_for_markers(appealed.student, appealed.assignment)
    for person in ("", "okafor"):
        page = signed_in(dean).get(url("unit_audit", "school"), {"person": person}).text
        assert (code in page, "Zhang" in page) == (True, False)
    assert "No entries" in signed_in(dean).get(url("unit_audit", "school"), {"person": "wei"}).text
    exported = export(dean)
    assert (str(appealed.pk) in exported, "names hidden" in exported) == (False, True)


def test_a_students_own_export_puts_no_name_beside_their_code(
    dean, unit, teacher, student, course, appealed
):
    def exporters(person=None):
        lines = audit_log.page_of(dean, unit, person).lines
        return [line.actor for line in lines if line.entry.action == "exported_own_work"]

    waiting(set_assignment(teacher, course, "With names"), student)
    list(student_export.own_data(student))
    assert exporters() == ["Wei Zhang"] * 2
    roster().enrol(course, dean, Role.TEACHER)
    assert (exporters(), exporters(student)) == ([], ["Wei Zhang"])


def test_a_past_video_gets_no_students_code(dean, unit, course, appealed):
    roster().enrol(course, dean, Role.TEACHER)
    audit.record(dean, "retried_job", past_video(appealed.assignment))
    assert audit_log.page_of(dean, unit).lines[0].student == ""


def test_an_administrator_who_does_not_mark_it_reads_everything(dean, appealed):
    page = signed_in(dean).get(url("unit_audit", "school"), {"person": "wei"}).text
    assert ("Appealed" in page, "Wei Zhang" in page) == (True, True)
    assert str(appealed.pk) in export(dean)


def test_the_pages_of_the_log_hold_each_entry_once(dean, unit):
    audit.record_each(dean, "changed_staff", [unit] * (audit_log.PAGE_SIZE + 1))
    first = audit_log.page_of(dean, unit)
    last = audit_log.page_of(dean, unit, before=first.older)
    assert len({line.entry.pk for line in first.lines + last.lines}) == audit_log.PAGE_SIZE + 1
    assert (len(last.lines), last.older) == (1, None)


def test_the_log_follows_a_teaching_round(dean, unit, course):
    round = open_round(dean, unit, "Spring", [course.key])
    (appraisal,) = raters.name_rater(dean, round, str(dean.pk), "expert")
    raters.withdraw_rater(dean, round, appraisal.pk)
    close_round(dean, round)
    close_round(dean, round)
    past_ratings.remove(dean, bring_in(dean, unit, [row()], "Last year").round)

    lines = audit_log.page_of(dean, unit).lines
    assert [(line.entry.action, line.title) for line in reversed(lines) if line.title] == [
        ("opened_round", "Spring"),
        ("named_rater", "Spring"),
        ("withdrew_rater", "Spring"),
        ("closed_round", "Spring"),
        ("imported_round", "Last year"),
        ("closed_round", "Last year"),
        ("deleted_round", "Last year"),
    ]

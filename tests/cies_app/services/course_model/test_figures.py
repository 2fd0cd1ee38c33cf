from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.models import CourseModel, GroupMember, Mark, ModelReport, Submission
from cies_app.services import review
from cies_app.services.course_model import reports, trained_models
from cies_app.services.course_model.groups import MIN_STUDENTS_SHOWN, safe_to_show
from cies_app.services.release import release_to_student
from grading.assessment import ProposedLevel
from tests.cies_app.classroom import assess, person, signed_in, url
from tests.cies_app.services.course_model.term import (
    SCHEME,
    analysed,
    assignment_in,
    graded,
    new_student,
    release,
)


def figures(course):
    reports.renew(course)
    return ModelReport.objects.get(course=course).figures["criteria"]["grade"]


def page(user, course):
    reports.renew(course)
    return signed_in(user).get(url("model", course)).text


def blind(teacher, assignment, qualified, verdict):
    submission = assess(analysed(assignment), verdict="qualified" if verdict else "unqualified")
    Submission.objects.filter(pk=submission.pk).update(blind=True)
    submission.refresh_from_db()
    return release(teacher, submission, qualified)


def supply(user, course, text):
    sheet = SimpleUploadedFile("groups.csv", text.encode())
    return signed_in(user).post(url("supply_groups", course), {"sheet": sheet}, follow=True).text


def test_a_decision_is_held_against_the_assessment_that_it_was_made_on(teacher, course, assignment):
    rescored = graded(teacher, assignment, True, verdict=True, and_release=False)
    assess(rescored, verdict="unqualified")
    release_to_student(teacher, rescored, review.Seen.of(rescored))
    corrected = blind(teacher, assignment, False, verdict=True)
    release(teacher, corrected, True)
    graded(teacher, assignment, False, verdict=False, how="bulk")
    graded(teacher, assignment, False, verdict=False, and_release=False)
    found = figures(course)
    assert found["all"]["confusion"] == [[0, 0], [0, 2]]
    assert found["blind"]["confusion"] == [[0, 1], [0, 0]]
    assert "Too early to tell" in page(teacher, course)

    corrected.delete()
    assert figures(course)["blind"]["pairs"] == 0


def test_blind_marks_decide_the_flags_however_well_the_rest_agree(
    teacher, head, course, assignment
):
    for number in range(20):
        graded(teacher, assignment, number % 2, verdict=number % 2)
    assert "No flag, but not yet proven" in page(head, course)
    for qualified, verdict in [(True, True)] * 10 + [(False, True)] * 5 + [(False, False)] * 5:
        submission = blind(teacher, assignment, qualified, verdict)
        for marker in (teacher, head):
            Mark.objects.create(
                submission=submission,
                criteria=submission.decision.criteria,
                teacher=marker,
                grade=submission.decision.grade,
            )
    found = figures(course)
    assert found["all"]["weighted_kappa"]["value"] == 0.75
    assert found["teachers"]["weighted_kappa"]["value"] == 1
    text = page(head, course)
    assert "Weighted kappa is 0.50. The standard is at least 0.70." in text
    assert "0.50 below that between teachers" in text
    assert found["blind"]["mean_difference"] == pytest.approx(0.25 / 0.21875**0.5, abs=0.001)
    assert "more lenient than the teachers" in text
    assert "Below the standard" in signed_in(head).get(url("unit_models", course.unit.slug)).text


def test_a_new_version_neither_inherits_trust_nor_hides_behind_it(teacher, course, assignment):
    def use(version):
        model = CourseModel.objects.create(unit=course.unit, home=course, version=version)
        trained_models.use_version(teacher, course, model.pk)

    use("sound")
    for number in range(24):
        blind(teacher, assignment, number % 2, verdict=number % 2)
    assert "Meets the standard with the verdict hidden" in page(teacher, course)
    use("harsh")
    text = page(teacher, course)
    assert "not yet proven" in text
    assert "versions no longer in use" in text
    for number in range(20):
        graded(teacher, assignment, number % 2, verdict=number % 4 == 1)
    assert "Weighted kappa is 0.50" in page(teacher, course)


def test_a_group_that_is_treated_worse_is_flagged_and_a_small_one_hidden(
    teacher, head, course, assignment
):
    rows = ["Groups of 2026", "", "Student;GROUP", "someone else;Red"]
    for group, size in (("<b>Red</b>", 12), ("Blue", 12), ("Green", 10), ("Tiny", 3)):
        for number in range(size):
            wronged = "Red" in group and number < 4
            submission = graded(teacher, assignment, number < 6, number < 6 and not wronged)
            rows.append(f"{submission.student.username.upper()};{group}")
    assert "37 students have a group. 1 row names nobody" in supply(head, course, "\n".join(rows))
    text = page(teacher, course)
    assert "“&lt;b&gt;Red&lt;/b&gt;”, proposals and grades differ by -0.67" in text
    assert [name in text for name in ("Blue", "Green", "Tiny")] == [True, False, False]

    shown = figures(course)["groups"]
    graded(teacher, assignment, False, student=GroupMember.objects.order_by("pk")[0].student)
    assert figures(course)["groups"] == shown

    signed_in(head).post(url("remove_groups", course))
    assert "Blue" not in signed_in(head).get(url("model", course)).text
    assert not GroupMember.objects.exists()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dictionaries(st.sampled_from(["a", "b", "c", "d", None]), st.integers(1, 25)))
def test_neither_a_shown_group_nor_what_subtraction_leaves_is_small(sizes):
    groups = list(Counter(sizes).elements())
    shown, hidden = safe_to_show({str(number): group for number, group in enumerate(groups)})
    rest = len(groups) - sum(shown.values())
    assert all(size == sizes[group] >= MIN_STUDENTS_SHOWN for group, size in shown.items())
    assert not shown or rest == 0 or rest >= MIN_STUDENTS_SHOWN
    assert hidden == bool(sizes.keys() - {None} - shown.keys())


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("student,team\nwei,Red", "No header row has the column group"),
        ("student,group\nwei,Red\nWei Zhang,Blue", "Rows 2 and 3 put one student in two groups"),
        ("student,group\nnobody,Red", "No row gives a group"),
        ("", "This sheet is empty"),
    ],
)
def test_a_bad_sheet_of_groups_is_explained_and_loses_nothing(
    teacher, course, student, sheet, cause
):
    supply(teacher, course, "student,group\nwei,Green")
    assert cause in supply(teacher, course, sheet)
    assert GroupMember.objects.get().group == "Green"


def test_whoever_runs_the_unit_reads_the_figures_and_changes_no_version(head, course, student):
    client = signed_in(head)
    assert "The model of Physics" in client.get(url("model", course)).text
    for name in ("model", "remove_model", "use_version", "resume_takeovers"):
        assert client.post(url(name, course)).status_code == 404
    for outsider in (student, person("stranger")):
        for address in (url("model", course), url("unit_models", course.unit.slug)):
            assert signed_in(outsider).get(address).status_code == 404


def test_the_page_reads_no_hand_in(teacher, course, assignment):
    for number in range(4):
        graded(teacher, assignment, number % 2, student=new_student(course))
    reports.renew(course)
    client = signed_in(teacher)
    with CaptureQueriesContext(connection) as queries:
        assert "Where they differ" in client.get(url("model", course)).text
    (of_work,) = [
        each["sql"] for each in queries if "submission" in each["sql"] or "decision" in each["sql"]
    ]
    # It counts the past videos that await their analysis, which an index finds.
    assert of_work.startswith("SELECT COUNT(*)")
    assert '"student_id" IS NULL' in of_work


def test_an_uploaded_models_own_scale_is_not_taken_for_its_verdict(teacher, course):
    model = CourseModel.objects.create(unit=course.unit, home=course, version="uploaded")
    trained_models.use_version(teacher, course, model.pk)
    submission = analysed(assignment_in(teacher, course, SCHEME))
    assess(submission, verdict="qualified", levels={"grade": ProposedLevel(4, (0, 0, 0, 0, 1))})
    release(teacher, submission, True, level=2)
    reports.renew(course)
    found = ModelReport.objects.get(course=course).figures["model"]
    assert found["grade"]["all"]["confusion"] == [[0, 0], [0, 1]]

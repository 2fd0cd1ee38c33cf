"""Giving points, and what later changes do to them."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.grade_value import AppliedComment, GradeValue
from cies_app.i18n.decimals import read_points
from cies_app.models import Assignment, Decision
from cies_app.scheme import Scale, Scheme
from cies_app.services import hand_in_changes, review
from cies_app.services.assignments import deadlines
from cies_app.services.assignments.assignments import Marking
from cies_app.services.assignments.consequences import Unconfirmed
from cies_app.services.marking.totals import scored_comments
from cies_app.services.queues import batches
from cies_app.services.queues.selection import Selection
from cies_app.services.release import release_to_student
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import assess, decide, signed_in, url, waiting
from tests.cies_app.services.queue_entries.grades import gradebook
from tests.cies_app.services.totals.schemes import (
    CONTENT,
    DELIVERY,
    DUE,
    SUMMED,
    TYPED,
    came,
    change_scheme,
    give,
    label,
    levels,
    numbers,
    talk,
    work,
)
from tests.cies_app.views.desk.marking import SCALE, fresh, hidden_fields, mark

LETTERS = Scale(("F", "C", "B", "A"), 1, boundaries=numbers(0, 60, 72.5, 90))


@pytest.mark.parametrize(
    "typed",
    ["17.5", " 17,50 ", "17½", "17,5 / 20", "87.5%", "17.5 points", "\uff11\uff17\uff0e\uff15分"],
)
def test_points_are_read_as_people_type_them(typed):
    assert str(read_points(typed, Decimal(20))) == "17.5"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("17/25", "out of 20, and not 25"),
        ("1,000", "more than two decimals"),
        ("21", "from 0 to 20"),
        ("-1", "from 0 to 20"),
        ("", "Give the points"),
        *((each, "is not a number") for each in ("nan", "1e1", "1 7", "17-", "<b>")),
    ],
)
def test_wrong_points_are_explained_and_nothing_typed_is_lost(teacher, course, typed, cause):
    submission, desk = work(talk(teacher, course, TYPED), "ana"), signed_in(teacher)
    seen = hidden_fields(desk.get(address := url("submission", submission)))
    page = desk.post(address, seen | {"points": typed, "comment": "Keep going."}).text
    assert cause in page
    assert "Keep going." in page
    assert not Decision.objects.exists()


def test_a_letter_starts_exactly_at_its_boundary_and_sets_the_pass_mark(teacher, course):
    submission = work(talk(teacher, course, Scheme(LETTERS, max_points=Decimal(15))), "ana")
    given = [give(teacher, submission, each) for each in ("8.99", "9", "10.87", "10.88", "15")]
    assert [each.level_name for each in given] == ["F", "C", "C", "B", "A"]
    assert [each.grade for each in given[:2]] == ["unqualified", "qualified"]
    assert label(submission) == "15/15 (A)"


def test_a_row_with_points_cannot_stay_unmarked(teacher, course):
    with pytest.raises(ValidationError, match="needs a level in: Delivery"):
        give(teacher, work(talk(teacher, course), "ana"), rubric={CONTENT.key: 2})


def test_a_fail_for_lateness_needs_no_reason_and_overrules_no_verdict(teacher, course):
    late = work(talk(teacher, course, TYPED), "ana", hours_late=30)
    decision = decide(teacher, late, "", typed_points=Decimal(12))
    assert (decision.label, decision.grade, decision.overrides) == ("8/20", "unqualified", False)


def test_a_decision_in_points_that_is_sent_twice_is_kept_once(teacher, course):
    submission = work(talk(teacher, course, replace(SUMMED, scale=LETTERS)), "ana")
    seen, given = review.Seen.of(submission), review.Given(rubric=levels(2, 1))
    assert len({review.decide(teacher, submission, seen, given) for _ in range(2)}) == 1


def test_an_extension_moves_an_unreleased_total_and_offers_to_correct_a_released_one(
    teacher, course
):
    assignment, desk = talk(teacher, course, TYPED), signed_in(teacher)
    ana, bo = (work(assignment, login, hours_late=30) for login in ("ana", "bo"))
    give(teacher, ana, 17)
    give(teacher, bo, 17, and_release=True)
    later = DUE + timedelta(days=2)
    granted = [deadlines.extend(teacher, each.student, assignment, later) for each in (ana, bo)]
    assert (label(ana), label(bo)) == ("17/20", "13/20")
    assert url("submission", bo) in desk.get(url("extensions", assignment)).text
    assert "would now come to 17/20" in desk.get(url("submission", bo)).text
    give(teacher, bo, 17, and_release=True)
    assert url("submission", bo) not in desk.get(url("extensions", assignment)).text
    for each in granted:
        deadlines.withdraw_extension(teacher, assignment, each.pk)
    assert (label(ana), label(bo)) == ("13/20", "17/20")
    assert [each.points for each in ana.decisions.order_by("pk")] == [13, 17, 13]


def test_a_recording_that_was_asked_for_is_no_later_than_the_one_it_replaces(teacher, course):
    first = work(talk(teacher, course, TYPED), "ana", hours_late=1)
    hand_in_changes.request_recording(teacher, first, "The sound is missing.")
    second = came(assess(waiting(first.assignment, first.student)), hours_late=200)
    assert give(teacher, second, 17).label == "15/20"
    hand_in_changes.cancel_request(teacher, first)
    assert label(second) == "11/20"


def test_no_total_is_saved_or_released_that_is_not_the_one_shown(teacher, course):
    submission = work(assignment := talk(teacher, course, TYPED), "ana", hours_late=1)
    with pytest.raises(ValidationError, match="changed the total to 15/20"):
        give(teacher, submission, 17, seen_points=Decimal(17))
    give(teacher, submission, 17)
    Assignment.objects.filter(pk=assignment.pk).update(due_at=None)
    with pytest.raises(ValidationError, match="now come to 17/20"):
        release_to_student(teacher, submission, review.Seen.of(fresh(submission)))


def test_a_saved_comments_value_moves_every_unreleased_mark_that_uses_it(
    teacher, colleague, course
):
    assignment, program = talk(teacher, course, TYPED), Caller(teacher)
    saved = program.post("scored_comments", assignment, text="No <b>sources</b>.", points=-1)
    assert program.post("scored_comments", assignment, text=saved["text"], points=-1) == saved
    ana, bo, cy = (work(assignment, login) for login in ("ana", "bo", "cy"))
    give(colleague, ana, 11, comment_keys=(saved["id"],))
    give(teacher, bo, 11, comment_keys=(saved["id"],), and_release=True)
    give(teacher, cy, 11)
    one = ("scored_comment", assignment, saved["id"])
    changed = program.send("put", *one, text="No sources.", points=-2.5, status=200)
    assert changed == {"recalculated": 1}
    assert [label(each) for each in (ana, bo, cy)] == ["8.5/20", "10/20", "11/20"]
    assert (fresh(ana).decision.grade, fresh(ana).decision.teacher) == ("unqualified", colleague)
    assert "No &lt;b&gt;sources" in signed_in(bo.student).get(url("submission", bo)).text
    program.send("delete", *one, status=409)
    Caller(bo.student).get("scored_comments", assignment, status=404)


def test_another_assignments_comment_counts_for_nothing(teacher, course):
    bonus = scored_comments.add(teacher, talk(teacher, course), "Witty.", Decimal(2))
    with pytest.raises(ValidationError, match="no such deduction"):
        give(teacher, work(talk(teacher, course, TYPED), "ana"), 5, comment_keys=(bonus.pk,))


def test_new_points_for_a_level_reach_only_unreleased_totals_from_the_rubric(teacher, course):
    assignment = talk(teacher, course)
    ana, bo, cy = (work(assignment, login) for login in ("ana", "bo", "cy"))
    give(teacher, ana, rubric=levels(2, 1), adjustment=Decimal(-1))
    give(teacher, bo, rubric=levels(2, 1), and_release=True)
    give(teacher, cy, 17)
    more = {"rubric": (replace(CONTENT, title="Contents", points=numbers(0, 9, 17)), DELIVERY)}
    with pytest.raises(Unconfirmed, match="3 submissions are marked out of 20"):
        change_scheme(teacher, assignment, max_points=Decimal(25), **more)
    change_scheme(teacher, assignment, ["change_points"], max_points=Decimal(25), **more)
    assert [label(each) for each in (ana, bo, cy)] == ["21/25", "17/20", "17/20"]
    row = Caller(bo.student).get("feedback", bo)["decision"]["rubric"][0]
    assert (row["title"], row["points"]) == ("Contents", 12)
    assert gradebook(teacher, assignment)["bo"] == "17/20"


def test_under_a_new_maximum_the_rubric_never_replaces_typed_points(teacher, colleague, course):
    single, double = (
        talk(teacher, course, marking=Marking(double_marking=each)) for each in (False, True)
    )
    ana, bo = work(single, "ana"), work(double, "bo")
    give(teacher, ana, 11, rubric=levels(2, 2))
    mark(teacher, bo, "", typed_points=Decimal(11), rubric=levels(2, 2))
    more = (replace(CONTENT, points=numbers(0, 9, 17)), DELIVERY)
    for each in (single, double):
        change_scheme(teacher, each, ["change_points"], max_points=Decimal(25), rubric=more)
    assert label(ana) == "11/20"
    assert mark(colleague, fresh(bo), "", rubric=levels(2, 2), reason="So.") is None


def test_a_copy_has_its_own_scored_comments_and_the_same_weight(teacher, course):
    original, program = talk(teacher, course, TYPED), Caller(teacher)
    saved = program.post("scored_comments", original, text="No sources.", points=-1.5)
    program.send("put", "weight", original, weight=30, status=204)
    copy = Assignment.objects.get(
        pk=program.post("assignments", course, copy_of=str(original.pk))["id"]
    )
    (copied,) = program.rows("scored_comments", copy)
    assert (copied["text"], copied["points"], copy.weight) == ("No sources.", -1.5, 30)
    assert copied["id"] != saved["id"]


def test_a_switch_from_a_scale_to_points_keeps_each_grade_and_mark(teacher, course):
    plain = tuple(replace(row, points=()) for row in SUMMED.rubric)
    assignment, program = talk(teacher, course, Scheme(SCALE, plain)), Caller(teacher)
    ana, bo = (work(assignment, login) for login in ("ana", "bo"))
    for each in (ana, bo):
        give(teacher, each, level=3, rubric=levels(2, 1), and_release=each == bo)
    rows = program.get("assignment", assignment)["scheme"]["rubric"]
    rows[0]["points"], rows[1]["points"] = [0, 7.5, 12], [2, 5, 8]
    asked = ("patch", "assignment", assignment)
    assert "change_points" in program.send(*asked, scheme={"rubric": rows}, status=409)["detail"]
    saved = program.send(*asked, scheme={"rubric": rows}, confirm=["change_points"], status=200)
    scheme = saved["assignment"]["scheme"]
    assert (scheme["max_points"], scheme["scale"], scheme["rubric"]) == (20, None, rows)
    assert (label(ana), label(bo)) == ("B", "B")
    ((_, cause),) = batches.to_release(teacher, assignment, Selection()).left_out
    assert "before the assignment's points changed" in cause
    assert "data-sum>17/20<" in signed_in(teacher).get(url("submission", ana)).text


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        ({"max_points": 0}, "more than 0"),
        ({"max_points": 20.005}, "two decimals"),
        ({"max_points": 20, "pass_points": 21}, "from 0 to 20"),
        ({"pass_points": 5}, "needs a maximum"),
        ({"max_points": 20, "late_penalty": {"percent_per_day": 101}}, "up to 100"),
        ({"max_points": 20, "scale": {"levels": ["F", "A"], "pass_from": 1}}, "lowest percentage"),
        ({"scale": {"levels": ["F", "A"], "pass_from": 1, "values": [50, 50]}}, "worth more"),
        ({"rubric": [{"title": "A", "levels": ["x", "y"], "points": [2, 1]}]}, "never earns fewer"),
        (
            {"max_points": 20, "rubric": [{"title": "A", "levels": ["x", "y"], "points": [0, 4]}]},
            "adds up to 4",
        ),
        (
            {"rubric": [{"title": "A", "levels": ["x", "y"], "tie": {"measure": "points_made"}}]},
            "there are none",
        ),
    ],
)
def test_a_scheme_whose_numbers_do_not_fit_is_refused(teacher, course, scheme, cause):
    refusal = Caller(teacher).post("assignments", course, title="Talk", scheme=scheme, status=400)
    assert cause in str(refusal)


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [("15", "16.5", "15.75/20"), ("15", "16.51", None), ("9.5", "10", None)],
)
def test_two_marks_within_the_tolerance_give_their_mean_unless_only_one_passes(
    teacher, colleague, course, first, second, outcome
):
    marking = Marking(double_marking=True, tolerance=Decimal("1.5"))
    submission = work(talk(teacher, course, TYPED, marking=marking), "ana")
    for marker, points in ((teacher, first), (colleague, second)):
        decision = mark(marker, fresh(submission), "", typed_points=Decimal(points), reason="So.")
    assert (decision and decision.label) == outcome


def test_a_mean_follows_a_comment_that_only_one_marker_ticked(teacher, colleague, course):
    assignment = talk(teacher, course, marking=Marking(double_marking=True, tolerance=Decimal(4)))
    submission = work(assignment, "ana")
    saved = scored_comments.add(teacher, assignment, "No sources.", Decimal(-1))
    mark(teacher, submission, "", rubric=levels(2, 1), comment_keys=(saved.pk,))
    decision = mark(colleague, fresh(submission), "", rubric=levels(2, 2))
    assert (decision.label, decision.comment) == ("18/20", "No sources.")
    scored_comments.change(teacher, assignment, saved.pk, saved.text, Decimal(-2))
    assert label(submission) == "17.5/20"


CENTS = st.integers(-2500, 2500).map(lambda cents: Decimal(cents) / 100)
COMMENTS = [AppliedComment(1, "A", Decimal(-3)), AppliedComment(2, "B", Decimal("2.25"))]
MARKS = st.builds(
    GradeValue,
    rubric=st.builds(levels, st.integers(0, 2), st.integers(0, 2)),
    scheme=st.just(SUMMED),
    adjustment=CENTS,
    scored_comments=st.lists(st.sampled_from(COMMENTS), unique=True).map(tuple),
    days_late=st.just(1),
).map(GradeValue.totalled)


@settings(derandomize=True, deadline=None)
@given(MARKS, MARKS)
def test_a_mean_lies_halfway_and_is_stored_without_loss(first, second):
    mean = first.mean_with(second)
    assert 0 <= 2 * mean.subtotal - first.subtotal - second.subtotal <= Decimal("0.01")
    assert 0 <= mean.points == mean.subtotal - mean.penalty <= 20
    stored = GradeValue.from_row(mean.as_row(), Scheme.from_dict(SUMMED.as_dict()))
    assert stored.totalled() == mean

from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from cies_app.lti.services.failures import reply_in
from cies_app.models import Submission
from cies_app.scheme import LatePenalty, Scale, Scheme
from cies_app.services import hand_in_changes
from cies_app.services.assignments import deadlines
from cies_app.services.assignments.assignments import Schedule
from tests.cies_app import classroom
from tests.cies_app.lti.course_work import handed_in, later, lms_page, release
from tests.cies_app.lti.launching import TEACHER, field, launch, visit

pytestmark = pytest.mark.lti

DAY = timedelta(days=1)
OUT_OF_20 = Scheme(max_points=Decimal(20), pass_points=Decimal(12))
VALUED = Scheme(Scale(("Poor", "Good"), 1, values=(Decimal(30), Decimal(75))))


def press(room, **form):
    address = classroom.url("lti_course", room.course)
    return classroom.signed_in(room.teacher).post(address, form, follow=True)


@pytest.mark.parametrize(("allowed", "attempts"), [(1, 1), (None, 2)])
def test_canvas_takes_no_correction_for_an_attempt(lms, canvas, room, allowed, attempts):
    canvas.allowed_attempts, first = allowed, handed_in(lms, room)
    for grade in ("qualified", "unqualified"):
        release(room, first, grade), later()
    hand_in_changes.withdraw(room.teacher, first), later()
    hand_in_changes.restore(room.teacher, first), later()
    cell = canvas.cells["a1", "wei"]
    assert (cell.attempts, cell.grade) == (1, 0)
    assert abs(cell.submitted_at - first.handed_in_at) < timedelta(milliseconds=1)
    release(room, classroom.assess(classroom.waiting(first.assignment, first.student)), "qualified")
    later()
    assert (cell.attempts, cell.grade) == (attempts, 100)


@pytest.mark.parametrize("excuse", ["", "imported", "extension"])
def test_canvas_calls_late_only_what_cies_does(lms, canvas, room, excuse):
    canvas.due_at = timezone.now() - DAY
    work = handed_in(lms, room, schedule=Schedule(canvas.due_at))
    if excuse == "imported":
        Submission.objects.update(sent_by=room.teacher, sent_by_name="Okafor")
    elif excuse:
        deadlines.extend(room.teacher, work.student, work.assignment, timezone.now() + DAY)
    release(room, work, "qualified"), later()
    assert canvas.cells["a1", "wei"].grade == 100
    assert canvas.is_late("a1", "wei") == (not excuse)


def test_canvas_cannot_take_a_second_late_penalty(lms, canvas, room):
    canvas.due_at = timezone.now() - DAY / 2
    scheme = Scheme(max_points=Decimal(20), late_penalty=LatePenalty(Decimal(10)))
    work = handed_in(lms, room, schedule=Schedule(canvas.due_at), scheme=scheme)
    release(room, work, typed_points=Decimal(17)), later()
    assert (canvas.cells["a1", "wei"].grade, canvas.is_late("a1", "wei")) == (75, False)


def test_a_scale_without_values_passes_exactly_its_passing_levels(lms, canvas, room):
    work = handed_in(lms, room, scheme=Scheme(Scale(tuple("FDCBA"), pass_from=2)))
    for canvas.is_pass_fail, grades in ((True, ("incomplete", "complete")), (False, (0, 100))):
        for level in range(5):
            release(room, work, level=level), later()
            assert canvas.cells["a1", "wei"].grade == grades[level >= 2]
            assert lms.scores[-1][1]["comment"] == "FDCBA"[level]


def test_failing_points_are_incomplete_in_an_activity_that_gets_only_pass_or_fail(
    lms, canvas, room
):
    canvas.is_pass_fail, work = True, handed_in(lms, room, scheme=OUT_OF_20)
    press(room, column="a1")
    release(room, work, typed_points=Decimal("8.5")), later()
    assert (lms.scores[-1][1]["scoreGiven"], lms.scores[-1][1]["scoreMaximum"]) == (8.5, 20)
    press(room, column="a1", pass_fail="1"), later()
    assert canvas.cells["a1", "wei"].grade == "incomplete"
    release(room, work, typed_points=Decimal(12)), later()
    assert canvas.cells["a1", "wei"].grade == "complete"
    press(room, column="a1"), later()
    assert lms.gradebook() == {("a1", "wei"): 12 / 20}


@pytest.mark.parametrize(
    ("scheme", "good", "poor", "score"),
    [
        (OUT_OF_20, {"typed_points": Decimal(15)}, {"typed_points": Decimal(8)}, 40),
        (VALUED, {"level": 1}, {"level": 0}, 30),
    ],
)
@pytest.mark.parametrize("is_pass_fail", [True, False])
def test_a_failing_score_waits_until_the_kind_of_canvass_column_is_known(
    lms, canvas, room, is_pass_fail, scheme, good, poor, score
):
    canvas.is_pass_fail, work = is_pass_fail, handed_in(lms, room, scheme=scheme)
    release(room, work, **good), later()
    cell = canvas.cells["a1", "wei"]
    assert cell.grade == ("complete" if is_pass_fail else 75)
    release(room, work, **poor), later(), later()
    assert (cell.grade, len(lms.scores)) == (None, 2)
    assert "1 released grade has not arrived yet. A teacher must open" in lms_page(room)
    press(room, column="a1", **({"pass_fail": "1"} if is_pass_fail else {})), later()
    assert (cell.grade, cell.attempts) == ("incomplete" if is_pass_fail else score, 1)
    assert "No released grade is waiting" in lms_page(room)


def test_only_canvass_teachers_are_asked_once_how_it_shows_scores(lms, product, room):
    assignment = handed_in(lms, room, scheme=OUT_OF_20).assignment

    def is_asked(subject):
        return "How does Canvas" in visit(lms, subject, activity="a1", assignment=assignment).text

    assert (is_asked("okafor"), is_asked("wei")) == (product.family == "canvas", False)
    press(room, column="a1")
    assert not is_asked("okafor")


def test_moodle_gets_a_failing_score_at_once(lms, moodle, room):
    release(room, handed_in(lms, room, scheme=OUT_OF_20), typed_points=Decimal(8)), later()
    assert lms.gradebook() == {("a1", "wei"): 0.4}


def scheme_after(lms, assignment, maximum):
    lms.columns["a1"]["scoreMaximum"] = maximum
    visit(lms, "okafor", activity="a1", assignment=assignment), later()
    return assignment.current_criteria().scheme


def test_points_follow_the_lmss_maximum_until_work_is_marked(lms, product, room):
    work = handed_in(lms, room, scheme=OUT_OF_20)
    for odd in (0, -1, "50", None, 1e300):
        assert scheme_after(lms, work.assignment, odd) == OUT_OF_20
    scheme = scheme_after(lms, work.assignment, 50.0)
    assert (scheme.max_points, scheme.pass_mark) == (50, 30)
    release(room, work, typed_points=Decimal(40))
    assert scheme_after(lms, work.assignment, 10) == scheme
    assert lms.gradebook() == {("a1", "wei"): 0.8}
    assert "marked already" in press(room, column="a1", maximum="1").text


def test_a_pass_or_fail_takes_the_lmss_maximum_only_when_its_teacher_asks(lms, product, room):
    assignment = handed_in(lms, room).assignment
    assert scheme_after(lms, assignment, 12.5) == Scheme()
    assert "Grade out of 12.5" in lms_page(room)
    press(room, column="a1", maximum="1")
    assert assignment.current_criteria().scheme.max_points == Decimal("12.5")


def test_a_new_activity_is_out_of_the_assignments_points(lms, room):
    assignment = handed_in(lms, room, scheme=OUT_OF_20).assignment
    asked = launch(lms, lms.choosing("okafor", TEACHER))
    form = {"choice": field(asked, "choice"), "assignment": assignment.pk}
    link = lms.take_link(field(asked.client.post("/lti/choose/", form), "JWT"))
    assert link["lineItem"]["scoreMaximum"] == 20


def test_a_teacher_reads_canvass_own_cause(lms, canvas, room):
    canvas.published = False
    release(room, handed_in(lms, room), "qualified"), later()
    assert "This assignment is still &lt;unpublished&gt;" in lms_page(room)
    canvas.published = True
    later()
    assert canvas.cells["a1", "wei"].attempts == 1
    assert "unpublished" not in lms_page(room)


def test_moodles_cause_is_shown_without_the_score_and_is_not_logged(lms, moodle, room, caplog):
    release(room, handed_in(lms, room), "qualified")
    del moodle.people["wei"]
    later()
    assert "“Incorrect score received”" in lms_page(room)
    assert "status 400" in caplog.text
    assert "Incorrect" not in caplog.text


@pytest.mark.parametrize(
    ("body", "reply"),
    [
        (b'{"errors": [{"message": "It does not exist."}]}', "It does not exist."),
        (b'{"error": "invalid_scope", "error_description": "No\\u0000\\n scope"}', "No scope"),
        (b'{"message": "%s"}' % (b"x" * 300), "x" * 200),
        *((odd, "") for odd in (b"<html>", b"\xff", b"[]", b"7", b'{"errors": null}')),
    ],
)
def test_any_refusal_gives_a_short_text_or_none(body, reply):
    assert reply_in(body) == reply

"""Marks outlast an edit of the scale or the rubric, wherever they are read."""

import csv
import io

import pytest
from playwright.sync_api import expect

from cies_app.models import Decision, PastVideo
from cies_app.scheme import RubricRow, Scale
from cies_app.services.course_model.labels import labels_of
from cies_app.services.marking.grades import proposal_for
from tests.accessibility import faults_of
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import assess, decide, signed_in, url
from tests.cies_app.services.course_model.term import past_video
from tests.cies_app.views.desk.marking import (
    CONTENT,
    DELIVERY,
    PROPOSALS,
    SCALE,
    SCHEME,
    change,
    fresh,
    give_scheme,
    handed_in,
    mark,
)
from tests.cies_app.views.queue.test_setting import as_shown

# A row is reworded and moved, a level is reworded, and the scale and a row each gain one.
EDITED = {
    "passing": "A, B, B-, C",
    "rubric": "Delivery: Fluent, Plain, Halting\nContents: Rich, Sound, Patchy, Thin",
}
MARKS = {CONTENT.key: 1, DELIVERY.key: 1}


def edit(teacher, assignment, **typed):
    client, address = signed_in(teacher), url("edit_assignment", assignment)
    return client.post(address, as_shown(client.get(address)) | typed)


def chosen_at_the_desk(teacher, submission):
    desk = signed_in(teacher).get(url("submission", submission)).context
    level = next((each.label for each in desk["options"] if each.chosen), None)
    return level, {row.title: row.chosen and row.chosen.label for row in desk["rubric"]}


@pytest.fixture
def graded(teacher, assessed):
    """Released as B, with Content “Sound” and Delivery “Clear”."""
    give_scheme(assessed.assignment, SCHEME)
    change(assessed, features="features")
    decide(teacher, assessed, "", True, level=3, rubric=MARKS, reason="Good.")
    return assessed


def test_marks_follow_an_edit_to_the_desk_the_student_and_the_overview(teacher, student, graded):
    assert edit(teacher, graded.assignment, **EDITED).status_code == 302
    now = {"Delivery": "Plain", "Contents": "Sound"}
    assert chosen_at_the_desk(teacher, graded) == ("B", now)
    feedback = signed_in(student).get(url("submission", graded)).context["feedback"]
    assert {row.title: row.levels[given] for row, given in feedback.rubric} == now
    overview = Caller(teacher).get("overview", graded.assignment)
    assert overview["scale"]["students"] == [0, 0, 0, 0, 1, 0]
    assert [row["students"] for row in overview["rubric"]] == [[0, 1, 0], [0, 0, 1, 0]]


def test_the_export_has_one_column_for_a_reworded_row(teacher, graded):
    edit(teacher, graded.assignment, **EDITED)
    rows = graded.assignment.current_criteria().scheme.rubric
    later = handed_in(graded.assignment, "ana")
    decide(teacher, later, "", level=0, rubric={rows[1].key: 1})
    sheet = signed_in(teacher).get(url("assignment_gradebook", graded.assignment), {"as": "csv"})
    table = list(csv.DictReader(io.StringIO(sheet.getvalue().decode("utf-8-sig"))))
    assert "Content" not in table[0]
    assert [(row["Level"], row["Contents"]) for row in table] == [("E", "Patchy"), ("B", "Sound")]


def test_a_grade_read_over_rest_can_be_sent_back_as_a_correction(teacher, student, graded):
    edit(teacher, graded.assignment, **EDITED)
    desk = (marker := Caller(teacher)).get("desk", graded)
    was = desk["decision"]
    corrected = marker.post(
        *("decisions", graded),
        seen=desk["seen"],
        level=was["level"],
        rubric={row["key"]: row["level"] for row in was["rubric"]},
        reason="Very good.",
        release=True,
    )["decision"]
    assert corrected["level_name"] == "B"
    assert [row["level_name"] for row in corrected["rubric"]] == ["Plain", "Sound"]
    told = Caller(student).get("feedback", graded)
    assert told["scheme"]["scale"]["levels"][told["decision"]["level"]] == "B"


def test_two_marks_on_either_side_of_an_edit_agree(teacher, colleague, twice_marked):
    give_scheme(twice_marked.assignment, SCHEME)
    mark(teacher, twice_marked, "", level=3, rubric=MARKS, reason="Good.")
    edit(teacher, twice_marked.assignment, **EDITED)
    delivery, content = twice_marked.assignment.current_criteria().scheme.rubric
    rubric = {delivery.key: 1, content.key: 2}
    decision = mark(colleague, fresh(twice_marked), "", level=4, rubric=rubric, reason="Good.")
    assert decision
    assert (decision.settled, decision.label) == ("agreed", "B")


def test_earlier_grades_and_past_videos_train_the_edited_scheme(teacher, course, graded):
    past = assess(past_video(graded.assignment))
    PastVideo.objects.filter(submission=past).update(levels={CONTENT.key: [2, 3]})
    edit(teacher, graded.assignment, **EDITED)
    scheme = graded.assignment.current_criteria().scheme
    decided, imported = (label.levels for label in labels_of(course))
    assert (decided[scheme.scale.key], decided[scheme.rubric[1].key]) == ((4, 6), (2, 4))
    assert imported[scheme.rubric[1].key] == (3, 4)


def test_a_trained_head_still_proposes_after_a_rewording(teacher, assessed):
    assert (SCALE.key, CONTENT.key) == ("3902c3097b", "43cdedf12a"), "stored models use these"
    give_scheme(assessed.assignment, SCHEME)
    edit(teacher, assessed.assignment, failing="Near miss, E", rubric="Contents: Rich, Sound, Bare")
    scheme = assessed.assignment.current_criteria().scheme
    proposal = proposal_for(assess(assessed, levels=PROPOSALS), scheme)
    assert (proposal.level, proposal.rubric) == (1, {scheme.rubric[0].key: 0})


def test_rest_refuses_to_orphan_marks_until_that_is_confirmed(teacher, graded):
    marker, assignment = Caller(teacher), graded.assignment
    scheme = {"scale": {"levels": ["F", "A"], "pass_from": 1}, "rubric": []}
    refusal = marker.send("patch", "assignment", assignment, scheme=scheme, status=409)["detail"]
    assert "“B” from the scale, and 1 submission has" in refusal
    assert "“Content”" in refusal
    assert '["drop_marks"]' in refusal
    assert assignment.current_criteria().scheme == SCHEME
    marker.send(
        "patch", "assignment", assignment, scheme=scheme, confirm=["drop_marks"], status=200
    )
    kept = marker.get("desk", graded)["decision"]
    assert [kept["level_name"], *(row["level_name"] for row in kept["rubric"])] == [
        *("B", "Sound", "Clear")
    ]


def test_a_row_sent_back_with_its_key_keeps_its_marks_under_any_title(teacher, graded):
    scheme = (marker := Caller(teacher)).get("assignment", graded.assignment)["scheme"]
    scheme["rubric"][0]["title"] = "Physics"
    marker.send("patch", "assignment", graded.assignment, scheme=scheme, status=200)
    assert chosen_at_the_desk(teacher, graded)[1] == {"Physics": "Sound", "Delivery": "Clear"}


def test_only_what_is_marked_needs_confirming_and_a_waiting_mark_counts(teacher, twice_marked):
    assignment = twice_marked.assignment
    give_scheme(assignment, SCHEME)
    mark(teacher, twice_marked, "", level=1, rubric={DELIVERY.key: 2})
    assert edit(teacher, assignment, rubric="Delivery: Fluent, Halting").status_code == 302
    asked = edit(teacher, assignment, rubric="Content: Rich, Thin")
    assert "removes the row “Delivery”" in asked.text
    assert assignment.current_criteria().scheme.rubric == (
        RubricRow("Delivery", ("Halting", "Fluent")),
    )


def test_a_tick_confirms_only_what_it_stood_beside(teacher, graded):
    without_b = {"passing": "A, C"}
    (asked,) = edit(teacher, graded.assignment, **without_b).context["consequences"]
    other = "Timing: Brisk, Slow"
    more = edit(teacher, graded.assignment, **without_b, rubric=other, confirmed=asked.sentence)
    assert len(more.context["consequences"]) == 3
    edit(teacher, graded.assignment, **without_b, confirmed=asked.sentence)
    assert graded.assignment.current_criteria().scheme.scale == Scale(("E", "D", "C", "A"), 2)
    edit(teacher, graded.assignment, passing="A, B, C")
    assert chosen_at_the_desk(teacher, graded)[0] == "B"


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_a_teacher_renames_a_row_outright_and_a_correction_keeps_its_mark(visit, teacher, graded):
    page = visit(teacher, url("edit_assignment", graded.assignment))
    typed = "Physics: Rich, Sound, Thin\nDelivery: Fluent, Clear, Halting"
    page.get_by_label("Paste or type a whole rubric").fill(typed)
    page.get_by_role("button", name="Save assignment").click()
    assert "removes the row “Content”" in page.locator("main").inner_text()
    assert faults_of(page) == []
    page.get_by_label("If you only renamed").select_option("Physics")
    page.get_by_role("button", name="Save assignment").first.click()
    expect(page.get_by_text("The assignment is saved.")).to_be_visible()
    page.goto(url("submission", graded))
    page.get_by_text("Correct the grade").click()
    page.get_by_label("Comment for the student").fill("Well done.")
    page.get_by_role("button", name="Save and release").click()
    expect(page.get_by_text("The grade is released.")).to_be_visible()
    marks = Decision.objects.get(comment="Well done.").rubric_rows
    assert {row.title: row.levels[at] for row, at in marks} == {
        "Physics": "Sound",
        "Delivery": "Clear",
    }

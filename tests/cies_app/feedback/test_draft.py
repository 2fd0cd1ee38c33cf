"""The drafted comment and the student's summary, on synthetic talks."""

import math
import random
import re
from dataclasses import replace
from decimal import Decimal

import pytest

from cies_app.grade_value import AppliedComment, Choice, GradeValue
from cies_app.scheme import POINTS_MADE, LatePenalty, RubricRow, Scheme, Tie
from cies_app.services.marking.comments import add_comment
from cies_app.services.students.drafting import draft_feedback
from cies_app.services.students.feedback import feedback_on
from cies_app.services.students.points import ToldPoints
from cies_app.services.students.summary import summary_of
from cies_app.services.ticking.ticks import tick
from grading.assessment import PointResult
from grading.criteria import Band, Criteria
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import assess, decide, signed_in, url, waiting
from tests.cies_app.points.talks import LENGTH, MASS, SAID, share, talk
from tests.cies_app.services.students.talks import analysed, set_standard
from tests.cies_app.services.students.talks import talk as spoken
from tests.cies_app.views.desk.marking import CONTENT, DELIVERY, SCALE, change, fresh, mark

POOR = Choice(level=0, rubric={CONTENT.key: 0})
GOOD = Choice(level=3, rubric={CONTENT.key: 1, DELIVERY.key: 2})


def test_a_poor_mark_for_a_fluent_talk_gets_no_praise(teacher, assignment, student):
    set_standard(assignment, Criteria(), assignment.current_criteria().scheme)
    text = draft_feedback(teacher, analysed(waiting(assignment, student)), POOR).text
    assert text == (
        "To work on:\n• Content: Thin. Few facts.\n\n"
        "For the next level:\n• Content, to reach “Sound”: Correct.\n\n"
        "On delivery:\n• 0:20 You pause for 5 seconds. Rehearse the way into what comes next."
    )


def test_ticks_and_own_comments_come_with_the_students_words_and_time(teacher, colleague, fluent):
    tick(teacher, fluent, "length", "covered")
    tick(teacher, fluent, "mass", "contradicted")
    tick(teacher, fluent, "gravity", "missing")
    add_comment(teacher, fluent, 12, "Name a\nsource.")
    add_comment(colleague, fluent, 13, "A colleague's words.")
    assert draft_feedback(teacher, fresh(fluent), POOR).text.splitlines()[:12] == [
        "To work on:",
        f"• 0:04 You said “{SAID[1]}” This goes against the point: {MASS.text}",
        "• You could also make this point: Zqgravity pulls the <b>bob</b> back.",
        "• Content: Thin. Few facts.",
        "",
        "What went well:",
        f"• 0:00 You said “{SAID[0]}” You made this point: {LENGTH.text}",
        "",
        "For the next level:",
        "• Content, to reach “Sound”: Correct.",
        "",
        "At these moments:",
    ]
    text = draft_feedback(teacher, fresh(fluent), POOR).text
    assert ("• 0:12 Name a source." in text, "colleague" in text) == (True, False)


def test_hidden_points_are_named_only_when_the_teacher_asks(teacher, assignment, student):
    share(teacher, assignment, False)
    lacking = fresh(talk(assignment, student, "covered", "missing", "covered", "covered"))
    tick(teacher, lacking, "length", "covered")
    marker, marks = Caller(teacher), {"level": 0, "rubric": POOR.rubric, "status": 200}
    draft = marker.post("draft", lacking, **marks)
    assert draft["withholds_points"]
    assert "Zq" not in draft["text"]
    assert f"0:12 You said “{SAID[3]}” This is not right." in draft["text"]
    named = marker.post("draft", lacking, **marks, name_points=True)
    assert f"This point is missing: {MASS.text}" in named["text"]
    assert not named["withholds_points"]
    Caller(student).post("draft", lacking, status=404)
    marker.post("draft", lacking, level=9, status=400)


def test_a_hidden_verdict_and_the_other_markers_ticks_stay_out(teacher, colleague, fluent):
    change(fluent.assignment, double_marking=True)
    tick(colleague, fresh(fluent), "mass", "contradicted")
    mark(colleague, fresh(fluent), level=0, reason="Wrong.")
    assert "against" not in draft_feedback(teacher, fresh(fluent), POOR).text
    text = draft_feedback(teacher, change(fresh(fluent), blind=True), GOOD).text
    assert "Zq" not in text
    assert "On delivery" not in text


def any_marks(lot):
    rows = tuple(
        RubricRow(
            f"Row{number}",
            levels := tuple(f"L{at}" for at in range(lot.randint(2, 5))),
            lot.choice([(), tuple(f"About {number}.{name}" for name in levels)]),
            points=tuple(map(Decimal, range(len(levels)))),
            tie=lot.choice([None, None, Tie(POINTS_MADE)]),
        )
        for number in range(lot.randint(0, 8))
    )
    rubric = {row.key: lot.randrange(len(row.levels)) for row in rows if lot.random() < 0.9}
    if lot.random() < 0.5:
        level = lot.randrange(5)
        return GradeValue(SCALE.grade_at(level), level, rubric, Scheme(SCALE, rows))
    scheme = Scheme(None, rows, Decimal(20), late_penalty=LatePenalty(Decimal(20)))
    scored = (AppliedComment(1, "Deducted", Decimal(-1)), AppliedComment(2, "Bonus", Decimal(1)))
    return GradeValue(
        rubric=rubric,
        scheme=scheme,
        typed_points=Decimal(lot.randint(0, 20)),
        scored_comments=scored[: lot.randint(0, 2)],
        days_late=lot.choice([0, 0, 2]),
    ).totalled()


def any_point(lot, name):
    status = lot.choice(["covered", "contradicted", "missing", "unsure"])
    start, ticked = lot.uniform(0, 30), status != "unsure" and lot.random() < 0.4
    passage = start, start + lot.uniform(1, 6), f"Words at {start:.3f}"
    return PointResult(name, status, None, *passage, required=lot.random() < 0.8, ticked=ticked)


def test_no_summary_contradicts_its_grade_its_marks_or_itself():
    for seed in range(3000):
        lot = random.Random(seed)
        value, named = any_marks(lot), lot.random() < 0.7
        points = tuple(any_point(lot, f"Point{at}!") for at in range(lot.randint(0, 6)))
        myths = tuple(any_point(lot, f"Myth{at}!") for at in range(lot.randint(0, 2)))
        summary = summary_of(value, ToldPoints(points, myths), name_points=named)
        well, work, up = (
            " ".join(each.text for each in remarks)
            for remarks in (summary.went_well, summary.to_work_on, summary.next_levels)
        )
        passes = value.on_merit.grade == "qualified"
        lead = summary.opening or summary.sections[0][0]
        if value.grade != value.on_merit.grade:
            assert "late penalty" in lead, seed
        else:
            assert re.match(
                "What went well|The talk meets" if passes else "To work|.*not yet", lead
            )
        for row, level in value.rubric_rows:
            best = len(row.levels) - 1
            assert 2 * level >= best or f"{row.title}:" not in well, seed
            assert 2 * level <= best or f"{row.title}:" not in work, seed
            assert re.findall(rf"{row.title}, to reach “(\w+)", up) in ([], [f"L{level + 1}"])
        for point in points:
            if point.point in well or point.quote in well:
                assert point.status == "covered", seed
                assert point.ticked or passes, seed
            if point.point in work or point.quote in work:
                assert point.status in ("missing", "contradicted"), seed
                assert point.ticked or not passes, seed
        assert not any(
            m.point in well or (m.point in work and m.status != "covered") for m in myths
        )
        assert named or not re.search("Point|Myth", well + work), seed
        assert ("Deducted" in well, "Bonus" in work) == (False, False), seed
        praised, faulted = (
            {at for r in each if r.span for at in range(int(r.span[0]), math.ceil(r.span[1]))}
            for each in (summary.went_well, summary.to_work_on)
        )
        assert not praised & faulted, seed


@pytest.mark.parametrize("pace", [60, 130, 260])
def test_a_draft_has_one_line_at_most_on_delivery(teacher, assignment, student, pace):
    submission = analysed(waiting(assignment, student), spoken(pace))
    for level in range(5):
        for delivery in range(3):
            choice = Choice(level=level, rubric={DELIVERY.key: delivery})
            line = draft_feedback(teacher, submission, choice).text.partition("On delivery:\n")[2]
            assert line.count("•") == 1
            if level < SCALE.pass_from or delivery == 0:
                assert not re.search("keep going|steady pace|You face", line)


def test_without_scripts_the_draft_goes_below_what_was_typed(teacher, fluent):
    typed = {"level": 0, f"row_{CONTENT.key}": 0, "comment": "Dear Wei,"}
    page = signed_in(teacher).post(url("draft", fluent), typed)
    assert page.context["form"]["comment"].value().startswith("Dear Wei,\n\nTo work on:")
    assert fresh(fluent).decision is None


def test_the_students_page_leads_with_the_summary_unless_the_draft_was_sent(
    teacher, student, fluent
):
    marks = {"level": GOOD.level, "rubric": GOOD.rubric, "and_release": True}
    decide(teacher, fluent, "qualified", comment="Well done.", **marks)
    page = signed_in(student).get(url("submission", fluent)).text
    in_order = ("Well done.", "You made this point", "to reach “Rich”", "Reasons", "Measures")
    assert sorted(in_order, key=page.index) == list(in_order)
    told = Caller(student).get("feedback", fluent)["summary"]
    assert [each["seconds"] for each in told["went_well"]] == [0, 4, 8, None, None]

    sent = draft_feedback(teacher, fresh(fluent)).text + "\n<b>10:30</b>\n9:59 is past the end."
    decide(teacher, fresh(fluent), "qualified", comment=sent, **marks)
    page = signed_in(student).get(url("submission", fluent)).text
    assert page.count("What went well:") == 1
    comment = re.search("<blockquote.*?</blockquote>", page, re.DOTALL)[0]
    assert re.findall(r'data-seek="(\d+)', comment)[:3] == ["0", "4", "8"]
    assert "&lt;b&gt;10:30&lt;/b&gt;\n9:59 is past" in comment


@pytest.mark.parametrize(
    ("criteria", "tie", "shown"),
    [
        (Criteria(), None, False),
        (Criteria(oral=True), None, True),
        (Criteria(advice={"rhythm": Band(low=6)}), None, True),
        (Criteria(), Tie("fluency", (Band(low=4), Band(low=7))), True),
    ],
)
def test_students_see_oral_scores_only_where_the_assignment_is_about_them(
    teacher, student, assignment, criteria, tie, shown
):
    set_standard(assignment, criteria, Scheme(rubric=(replace(DELIVERY, tie=tie),)))
    submission = assess(waiting(assignment, student))
    decide(teacher, submission, and_release=True)
    assert (feedback_on(student, submission).evidence.oral.fluency == 6.4) == shown
    assert ("Oral English" in signed_in(student).get(url("submission", submission)).text) == shown

"""The desk, the exports, REST, the signals, the student and an LMS all have the same number."""

import io
import math
import random
import re
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import pytest
from openpyxl import load_workbook

from cies_app.lti.due_dates import EVERYONES, OWN
from cies_app.models import Course
from cies_app.scheme import LatePenalty, RubricRow, Scale, Scheme
from cies_app.services import hand_in_changes
from cies_app.services.assignments import deadlines
from cies_app.services.gradebook.excusals import set_excused
from cies_app.services.marking.totals import scored_comments
from cies_app.signals import grade_changed, grade_released, housekeeping
from tests.cies_app.api.caller import Caller
from tests.cies_app.auth.visits import user_after
from tests.cies_app.classroom import assess, decide, signed_in, url, waiting
from tests.cies_app.lti.launching import LTI, STUDENT, TEACHER, launch
from tests.cies_app.services.gradebook.books import page_numbers
from tests.cies_app.services.queue_entries.grades import gradebook, sheet
from tests.cies_app.services.totals.schemes import (
    DUE,
    TYPED,
    came,
    change_scheme,
    give,
    label,
    numbers,
    talk,
)
from tests.cies_app.views.desk.marking import fresh, hidden_fields, joined

pytestmark = [pytest.mark.lti, pytest.mark.slow]

STUDENTS = 6
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
# On time to the second, a moment late, and either side of a whole day.
HOURS_LATE = (-30, 0, 0.001, 23.9, 24, 24.001, 50, 400)


def decimal(cents):
    return Decimal(cents) / 100


def expected_cents(most, earned, extra, hours_late, daily_cents, cap):
    """In whole hundredths and fractions, so that it shares nothing with the code under test."""
    percent = min(Fraction(daily_cents, 100) * max(0, math.ceil(hours_late / 24)), cap)
    penalty = math.floor(most * percent / 100 + Fraction(1, 2))
    return max(0, max(0, min(most, earned + extra)) - penalty)


def as_typed(chance, cents):
    text = str(decimal(cents))
    return chance.choice([text, f" {text.replace('.', ',')} ", text.translate(WIDE)])


def student_of(lms, login, assignment):
    return user_after(
        launch(lms, lms.message(login, STUDENT, activity="a1", assignment=assignment))
    )


@pytest.fixture
def announced():
    heard = {"released": {}, "changed": {}}

    def released(submission, decision, **_):
        heard["released"][submission.pk] = decision.points

    def changed(submission, **_):
        heard["changed"][submission.pk] = submission.decision.points

    grade_released.connect(released)
    grade_changed.connect(changed)
    yield heard
    grade_released.disconnect(released)
    grade_changed.disconnect(changed)


@pytest.mark.parametrize("seed", range(4))
def test_decimals_penalties_and_extensions_agree_everywhere(lms, announced, seed):
    chance = random.Random(seed)
    teacher = user_after(launch(lms, lms.message("okafor", TEACHER)))
    worth = [sorted(chance.randrange(1, 1500) for _ in range(3)) for _ in range(seed % 2 * 3)]
    most = sum(row[-1] for row in worth) or chance.choice([1000, 1250, 2000, 3333])
    rubric = tuple(
        RubricRow(f"Row {at}", ("C", "B", "A"), points=tuple(map(decimal, row)))
        for at, row in enumerate(worth)
    )
    daily, cap, passing = chance.choice([250, 333, 1000]), chance.choice([25, 100]), most * 2 // 5
    penalty = LatePenalty(decimal(daily), Decimal(cap))
    scheme = Scheme(None, rubric, decimal(most), decimal(passing), penalty)
    assignment = talk(teacher, Course.objects.get(), scheme)
    first_worth, last_worth = (chance.randrange(-300, 200) for _ in range(2))
    saved = scored_comments.add(teacher, assignment, "No sources.", decimal(first_worth))
    # An account from an LMS has no tokens.
    program = Caller(joined(assignment.course, "haddad"))
    desk, class_ = signed_in(teacher), {}

    for number in range(STUDENTS):
        student, hours = student_of(lms, f"s{number}", assignment), chance.choice(HOURS_LATE)
        submission = came(assess(waiting(assignment, student)), hours)
        chosen = {row.key: chance.randrange(3) for row in rubric}
        earned = sum(row[at] for row, at in zip(worth, chosen.values(), strict=True))
        earned = earned or chance.randrange(most + 1)
        adjustment, ticked = chance.choice([0, chance.randrange(-400, 400)]), chance.random() < 0.5
        typed = {f"row_{key}": at for key, at in chosen.items()} or {
            "points": as_typed(chance, earned) + chance.choice(["", f"/{decimal(most)}"])
        }
        typed |= {"adjustment": as_typed(chance, adjustment), "reason": "As seen."}
        typed |= {f"scored_{saved.pk}": "on"} if ticked else {}
        live = re.search(r"data-sum>([\d.]+)/", desk.get(url("total", submission), typed).text)[1]
        extra = adjustment + ticked * first_worth
        assert Decimal(live) == decimal(expected_cents(most, earned, extra, hours, daily, cap))
        if number % 2:
            seen = hidden_fields(desk.get(url("submission", submission)))
            desk.post(url("submission", submission), seen | typed | {"seen_points": live})
        else:
            program.post(
                *("decisions", submission),
                seen=program.get("desk", submission)["seen"],
                **({"rubric": chosen} if chosen else {"points": earned / 100}),
                adjustment=adjustment / 100,
                scored_comments=[saved.pk] if ticked else [],
                reason="As seen.",
            )
        assert fresh(submission).decision.points == Decimal(live)
        if excused := chance.choice([0, 0, 24, 30]):
            deadlines.extend(teacher, student, assignment, DUE + timedelta(hours=excused))
        extra = adjustment + ticked * last_worth
        class_[submission] = expected_cents(most, earned, extra, hours - excused, daily, cap)

    scored_comments.change(teacher, assignment, saved.pk, saved.text, decimal(last_worth))
    for submission in class_:
        seen = program.get("desk", submission)["seen"]
        program.post("release", submission, seen=seen, status=200)
    # None of this may move a released grade.
    scored_comments.change(teacher, assignment, saved.pk, saved.text, Decimal(-9))
    change_scheme(teacher, assignment, late_penalty=None, pass_points=Decimal(0))
    housekeeping.send(None)

    at_lms = {score["userId"]: score for _, score in lms.scores}
    in_csv = gradebook(teacher, assignment)
    in_detail = {r["Signs in as"]: r for r in sheet(teacher, "assignment_gradebook", assignment)}
    book = desk.get(url("gradebook", assignment.course), {"as": "xlsx"}).getvalue()
    header, *rows = load_workbook(io.BytesIO(book)).active.values
    in_xlsx = {row[1]: row[header.index(assignment.title)] for row in rows}
    for number, (submission, cents) in enumerate(class_.items()):
        student, points = submission.student, decimal(cents)
        told = program.get("desk", submission)["decision"]
        assert told["grade"] == ("qualified" if cents >= passing else "unqualified")
        assert told["points"] == told["score"] == in_xlsx[student.username] == cents / 100
        assert in_csv[student.username] == in_detail[student.username]["Points"] == str(points)
        score = at_lms[f"s{number}"]
        assert (score["scoreGiven"], score["scoreMaximum"]) == (cents / 100, most / 100)
        assert announced["released"][submission.pk] == announced["changed"][submission.pk] == points
        page = signed_in(student).get(url("submission", submission)).text
        assert f"data-grade>{points}/{decimal(most)}<" in page


@pytest.mark.parametrize("values", [(), numbers(0, 55, 72.5, 95)])
def test_an_lms_gets_a_levels_value_and_without_one_all_or_nothing(lms, values):
    teacher = user_after(launch(lms, lms.message("okafor", TEACHER)))
    scale = Scale(("F", "D", "C", "A"), pass_from=2, values=values)
    assignment = talk(teacher, Course.objects.get(), Scheme(scale))
    for level, name in enumerate(scale.levels):
        submission = assess(waiting(assignment, student_of(lms, name.lower(), assignment)))
        decide(teacher, submission, "", and_release=True, level=level, reason="As seen.")

    def shares():
        housekeeping.send(None)
        return [lms.gradebook()["a1", name.lower()] for name in scale.levels]

    first = [0, 0.55, 0.725, 0.95] if values else [0, 0, 1, 1]
    change_scheme(teacher, assignment, scale=replace(scale, pass_from=1))
    assert shares() == first
    # The D was released as a fail, so it never takes the value of a D that passes.
    later = Scale(scale.levels, 1, values=numbers(10, 60, 70, 80))
    change_scheme(teacher, assignment, ["change_points"], scale=later)
    assert shares() == [0.1, first[1], 0.7, 0.8]
    change_scheme(teacher, assignment, ["change_points"], scale=scale)
    assert shares() == first


def test_missing_work_counts_as_nothing_here_and_leaves_the_lms_without_a_grade(lms):
    teacher = user_after(launch(lms, lms.message("okafor", TEACHER)))
    assignment = talk(teacher, Course.objects.get(), TYPED)
    students = {login: student_of(lms, login, assignment) for login in ("ana", "bo", "cy", "di")}
    ana, bo = (came(assess(waiting(assignment, students[each])), 1) for each in ("ana", "bo"))
    for each in (ana, bo):
        give(teacher, each, "17.5", and_release=True)
    housekeeping.send(None)
    hand_in_changes.withdraw(teacher, fresh(bo))
    set_excused(teacher, students["di"], assignment, True)
    housekeeping.send(None)
    at_lms = {score["userId"]: score.get("scoreGiven") for _, score in lms.scores}
    assert at_lms == {"ana": 15.5, "bo": None}
    here = page_numbers(teacher, assignment.course)
    assert [here[each.username][0] for each in students.values()] == ["15.5", "0", "0", None]


def test_an_unreleased_total_follows_the_due_dates_of_the_lms(lms):
    teacher = user_after(launch(lms, lms.message("okafor", TEACHER)))
    assignment = talk(teacher, Course.objects.get(), TYPED)
    ana = came(assess(waiting(assignment, student_of(lms, "ana", assignment))), 30)
    assert give(teacher, ana, 17).label == "13/20"
    day_later, two_later = ((DUE + timedelta(days=days)).isoformat() for days in (1, 2))
    for own, total in ((day_later, "15/20"), (two_later, "17/20"), (day_later, "15/20")):
        message = lms.message("ana", STUDENT, activity="a1", assignment=assignment)
        message[LTI + "custom"] |= {OWN: own, EVERYONES: f"{day_later},{own}"}
        launch(lms, message)
        assert label(ana) == total

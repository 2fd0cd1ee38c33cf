"""Seeded courses, whose numbers are the same on the page, in each file and over REST."""

import math
import random
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import pytest
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import Submission
from cies_app.scheme import LatePenalty, Scale, Scheme
from cies_app.services.assignments import deadlines
from cies_app.services.assignments.assignments import Schedule, set_assignment
from tests.cies_app.api.caller import Caller
from tests.cies_app.classroom import assess, decide, signed_in, url, waiting
from tests.cies_app.services.gradebook.books import WHO, file, page_numbers
from tests.cies_app.views.desk.marking import fresh, joined

STUDENTS = 5
DAY = timedelta(days=1)
VALUES = (0, 5525, 7250, 9500)
WAYS = ("points", "points", "points", "values", "levels", "pass")


def decimal(cents):
    return Decimal(cents) / 100


def half_up(number):
    return math.floor(number + Fraction(1, 2))


def in_cents(number):
    """The expectations are whole hundredths, and so share nothing with the code under test."""
    if number in (None, "", "-", "EX"):
        return None
    exact = Fraction(str(number)) * 100
    assert exact.denominator == 1
    return int(exact)


class Task:
    def __init__(self, chance, teacher, course, number):
        self.way, self.daily = WAYS[number], chance.choice([250, 333, 1000])
        self.most = {"values": 10000, "levels": 100, "pass": 100}.get(self.way)
        self.most = self.most or chance.choice([300, 700, 1250, 2000, 3333, 15000])
        self.weight = chance.choice([0, 100, 100, 250, 3333, 5000])
        self.due = chance.choice([None, timezone.now() + 3 * DAY, *[timezone.now() - 9 * DAY] * 4])
        values = tuple(map(decimal, VALUES)) if self.way == "values" else ()
        scheme = {
            "points": Scheme(None, (), decimal(self.most), None, LatePenalty(decimal(self.daily))),
            "pass": Scheme(),
        }.get(self.way, Scheme(Scale(("F", "D", "C", "A"), 2, values=values)))
        self.assignment = set_assignment(
            teacher, course, f"Talk {number}", schedule=Schedule(self.due), scheme=scheme
        )

    def outcome(self, chance, teacher, student):
        """What the student's cell must hold, after whatever they and their teacher do."""
        extra = chance.choice([0, 0, 0, 1, 2, 30]) if self.due else 0
        if extra:
            deadlines.extend(teacher, student, self.assignment, self.due + extra * DAY)
        deadline = self.due and self.due + extra * DAY
        if (
            fate := chance.choice(["absent", "practised", "decided", *["released"] * 4])
        ) == "absent":
            return 0 if deadline and deadline < timezone.now() else None
        work = Submission.objects.filter(pk=waiting(self.assignment, student).pk)
        hours = chance.choice([-5, 0, 0.001, 24, 24.001, 70])
        if self.due:
            work.update(handed_in_at=self.due + timedelta(hours=hours))
        if fate == "practised":
            work.update(practice=True)
            return 0 if deadline and deadline < timezone.now() else None
        days = max(0, math.ceil(hours / 24) - extra) if self.due else 0
        given, worth = self._grade(chance, days)
        released = fate == "released"
        decide(teacher, fresh(assess(work.get())), reason="Seen.", and_release=released, **given)
        return worth if released else None

    def _grade(self, chance, days):
        level = chance.randrange(4)
        if self.way == "points":
            earned = chance.choice([0, self.most, *(chance.randrange(self.most) for _ in "1234")])
            penalty = half_up(Fraction(self.most * self.daily * days, 10000))
            return {"grade": "", "typed_points": decimal(earned)}, max(0, earned - penalty)
        if self.way == "pass":
            return {"grade": "qualified" if level >= 2 else "unqualified"}, 100 * (level >= 2)
        worth = VALUES[level] if self.way == "values" else 100 * (level >= 2)
        return {"grade": "", "level": level}, worth


def total_of(tasks, cells):
    counted = [(task, cell) for task, cell in zip(tasks, cells, strict=True) if cell is not None]
    if not (weights := sum(task.weight for task, _ in counted)):
        return None
    earned = sum(Fraction(cell * task.weight, task.most) for task, cell in counted)
    return half_up(earned * 10000 / weights)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))]
)
def test_decimals_penalties_extensions_and_missing_work_agree_everywhere(teacher, course, seed):
    chance, program = random.Random(seed), Caller(teacher)
    tasks = [Task(chance, teacher, course, number) for number in range(len(WAYS))]
    typed = {str(t.assignment.pk): str(decimal(t.weight)).replace(".", ",") for t in tasks[::2]}
    assert signed_in(teacher).post(url("grades", course), typed).status_code == 302
    for task in tasks[1::2]:
        program.send("put", "weight", task.assignment, weight=task.weight / 100, status=204)
    expected, excused = {}, set()
    for login in (f"s{number}" for number in range(STUDENTS)):
        student = joined(course, login, role=Role.STUDENT)
        cells = [task.outcome(chance, teacher, student) for task in tasks]
        if (at := chance.randrange(10)) < len(tasks):
            program.send("put", "excusal", tasks[at].assignment, student, status=204)
            cells[at] = None
            excused.add((login, tasks[at].assignment.title))
        expected[login] = [*cells, total_of(tasks, cells)]

    over_rest = {
        row["student"]["login"]: [*(cell["number"] for cell in row["cells"]), row["total"]]
        for row in program.rows("grades", course)
    }
    in_csv, in_xlsx = (
        {row[1]: row[WHO:-1] for row in file(teacher, course, kind)[1:]} for kind in ("csv", "xlsx")
    )
    for found in (page_numbers(teacher, course), over_rest, in_csv, in_xlsx):
        assert {login: [*map(in_cents, row)] for login, row in found.items()} == expected
    assert not any(isinstance(cell, str) for row in in_xlsx.values() for cell in row)

    moodle_header, *moodle = file(teacher, course, "moodle")
    canvas_header, possible, *canvas = file(teacher, course, "canvas")
    for at, task in enumerate(tasks):
        title, column = task.assignment.title, {login: row[at] for login, row in expected.items()}
        if set(column.values()) == {None}:
            assert title not in (*moodle_header, *canvas_header)
            continue
        sent = {row[3]: row[canvas_header.index(title)] for row in canvas}
        assert {login: in_cents(cell) for login, cell in sent.items()} == column
        assert all((cell == "EX") == ((login, title) in excused) for login, cell in sent.items())
        assert in_cents(possible[canvas_header.index(title)]) == task.most
        assert {row[2]: in_cents(row[moodle_header.index(title)]) for row in moodle} == {
            login: cell and half_up(Fraction(cell * 10000, task.most))
            for login, cell in column.items()
        }

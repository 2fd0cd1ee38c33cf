"""No released grade or mark leaves the gradebook or its student's page unless a teacher took it."""

import random
import re
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import Extension, Submission
from cies_app.scheme import LatePenalty, RubricRow, Scale, Scheme
from cies_app.services import hand_in_changes, review
from cies_app.services.assignments import deadlines
from cies_app.services.assignments.assignments import Schedule, amend
from cies_app.services.enrolment.courses import roster
from cies_app.services.hand_in import hand_in
from cies_app.services.marking.totals import scored_comments
from cies_app.services.release import release_to_student
from cies_app.services.results.gradebook import assignment_table, course_table
from tests.cies_app.classroom import assess, decide, signed_in, url
from tests.cies_app.services.queue_entries.grades import SILENT

STEPS = 45


@dataclass
class Word:
    """A level or a row's title, which stays the same thing when it is reworded."""

    text: str


class Term:
    """Plays a history through the services, and keeps its own record of the grades."""

    COLUMN, OUT_OF = "Level", ""

    def __init__(self, seed, teacher, assignment, students, folder):
        self.chance, self.teacher, self.assignment = random.Random(seed), teacher, assignment
        self.students, self.enrolled, self.folder = students, set(students), folder
        self.clients = {each: signed_in(each) for each in students}
        self.scale, self.title, self.levels = self.words(3), self.words(1)[0], self.words(2)
        # By hand-in: its level and its mark, once decided; and the same while it is released.
        self.decided, self.released = {}, {}
        self.taken_back, self.shown = {}, {}
        self.save_scheme()

    def words(self, count):
        return [Word("".join(self.chance.choices("bcdfgklmnprstvz", k=10))) for _ in range(count)]

    def any_of(self, **which):
        rows = Submission.objects.filter(**which).order_by("student__username", "attempt")
        return self.chance.choice(rows) if rows else None

    def hand_in(self, student):
        path = self.folder / "talk.mp4"
        path.write_bytes(self.chance.randbytes(16))
        if student in self.enrolled:
            with path.open("rb") as content:
                made = hand_in(student, self.assignment, File(content))
            assess(made, **self.chance.choice([{}, {}, SILENT]))

    def marks(self):
        """What is sent as a decision, and the level and the mark that it stands for."""
        level, mark = (self.chance.randrange(len(each)) for each in (self.scale, self.levels))
        (row,) = self.assignment.current_criteria().scheme.rubric
        return {"level": level, "rubric": {row.key: mark}}, (self.scale[level], self.levels[mark])

    def record_release(self, work):
        self.released[work] = self.decided[work]

    def decide(self, student, states=("assessed", "decided"), and_release=False):
        if work := self.any_of(student=student, state__in=states):
            given, self.decided[work] = self.marks()
            decide(self.teacher, work, "", and_release=and_release, reason="As seen.", **given)
            if and_release:
                self.record_release(work)

    def decide_and_release(self, student):
        self.decide(student, and_release=True)

    def correct(self, student):
        self.decide(student, ["released"], and_release=True)

    def release(self, student):
        if work := self.any_of(student=student, state="decided"):
            release_to_student(self.teacher, work, review.Seen.of(work))
            self.record_release(work)

    def withdraw(self, student):
        if work := self.any_of(student=student):
            hand_in_changes.withdraw(self.teacher, work)
            if work in self.released:
                self.taken_back[work] = self.released.pop(work)

    def restore(self, student):
        if work := self.any_of(student=student, withdrawn=True):
            hand_in_changes.restore(self.teacher, work)
            if work in self.taken_back:
                self.released[work] = self.taken_back.pop(work)

    def move(self, student):
        if (work := self.any_of(student__in=set(self.students) - {student})) and (
            student in self.enrolled
        ):
            hand_in_changes.move(self.teacher, work, student)
            self.released.pop(work, None)
            self.taken_back.pop(work, None)

    def choose(self, student):
        if work := self.any_of(student=student):
            hand_in_changes.choose(self.teacher, work)

    def ask(self, student):
        if work := self.any_of(student=student):
            hand_in_changes.request_recording(self.teacher, work, "Once more.")

    def extend(self, student):
        if student in self.enrolled:
            deadlines.extend(
                self.teacher, student, self.assignment, timezone.now() + timedelta(days=1)
            )

    def move_the_due_date(self, _):
        due = timezone.now() + timedelta(hours=self.chance.choice([0, 1]))
        amend(self.teacher, self.assignment, lambda draft: replace(draft, schedule=Schedule(due)))

    def hide_names(self, _):
        self.assignment.anonymous = not self.assignment.anonymous
        self.assignment.save()

    def remove_or_enrol(self, student):
        if student in self.enrolled:
            roster().withdraw(self.assignment.course, student)
        else:
            roster().enrol(self.assignment.course, student, Role.STUDENT)
        self.enrolled ^= {student}

    def reword(self, _):
        self.chance.choice([self.title, *self.scale, *self.levels]).text += "s"
        self.save_scheme()

    def add_a_level(self, _):
        words = self.chance.choice([self.scale, self.levels])
        if len(words) < 6:
            words.insert(self.chance.randint(0, len(words)), *self.words(1))
            self.save_scheme()

    def save_scheme(self):
        scale, levels = (tuple(w.text for w in each) for each in (self.scale, self.levels))
        scheme = Scheme(Scale(scale, 1), (RubricRow(self.title.text, levels),))
        amend(self.teacher, self.assignment, lambda draft: replace(draft, scheme=scheme))

    # These may decide which of a student's released grades is theirs. No other step does.
    BY_A_TEACHER = (
        *(decide_and_release, decide_and_release, decide_and_release, correct, release, release),
        *(withdraw, restore, move, choose, ask, extend, move_the_due_date),
    )
    OTHERS = (*[hand_in] * 5, decide, decide, hide_names, remove_or_enrol, reword, add_a_level)

    def step(self):
        act = self.chance.choice(self.BY_A_TEACHER + self.OTHERS)
        try:
            act(self, self.chance.choice(self.students))
        except ValidationError as refusal:
            if not re.search("withdrawn|newer recording", refusal.messages[0]):
                raise
        self.check(may_change=act in self.BY_A_TEACHER)

    def check(self, may_change):
        cells = {row[1]: row[-1] for row in course_table(self.teacher, self.assignment.course)}
        header, *rows = assignment_table(self.teacher, self.assignment)
        state, level, mark = map(header.index, ("State", self.COLUMN, self.title.text))
        expected = []
        for student in self.students:
            own = set(Submission.objects.filter(student=student)) & self.released.keys()
            holder = Submission.objects.filter(
                student=student, queue_entry__grade_key__gt=0
            ).first()
            assert holder in (own or {None})
            assert may_change or holder == self.shown.get(student)
            self.shown[student] = holder
            if holder:
                expected.append(given := tuple(word.text for word in self.released[holder]))
                assert str(cells[student.username]) == given[0]
                if student in self.enrolled:
                    self.check_pages(student, holder, *given)
            else:
                assert cells.get(student.username) in (None, "Not released", "Names hidden")
        in_sheet = [(str(row[level]), row[mark]) for row in rows if row[state] == "Released"]
        assert sorted(in_sheet) == sorted(expected)

    def check_pages(self, student, holder, level, mark):
        get = self.clients[student].get
        assert f">{level}{self.OUT_OF}<" in get(url("course", self.assignment.course)).text
        page = get(url("submission", holder))
        ((row, index),) = page.context["feedback"].rubric
        assert (row.title, row.levels[index]) == (self.title.text, mark)
        assert f"data-grade>{level}{self.OUT_OF}<" in page.text


class TermInPoints(Term):
    """What a level, a saved comment and a late day are worth keeps changing."""

    COLUMN, OUT_OF = "Points", "/20"

    def __init__(self, *arguments):
        self.worth, self.penalty = {}, 2
        super().__init__(*arguments)
        self.comment = scored_comments.add(
            self.teacher, self.assignment, "No sources.", Decimal(-1)
        )

    def marks(self):
        mark, ticked = self.chance.randrange(len(self.levels)), self.chance.random() < 0.5
        (row,) = self.assignment.current_criteria().scheme.rubric
        given = {"rubric": {row.key: mark}, "comment_keys": (self.comment.pk,) * ticked}
        return given, (self.levels[mark], ticked)

    def record_release(self, work):
        mark, ticked = self.decided[work]
        own = Submission.objects.filter(student=work.student, attempt__lt=work.attempt)
        timed = [work, *own.filter(withdrawn=False).exclude(request="")]
        is_late = min(each.handed_in_at for each in timed) > self.assignment.due_at
        is_late &= not Extension.objects.filter(student=work.student).exists()
        points = max(0, self.worth[id(mark)] + ticked * self.comment.points)
        self.released[work] = Word(f"{float(max(0, points - is_late * self.penalty)):g}"), mark

    def change_a_comment(self, _):
        comment = self.comment
        comment.points = Decimal(-self.chance.randrange(12)) / 4
        scored_comments.change(
            self.teacher, self.assignment, comment.pk, comment.text, comment.points
        )

    def change_the_points(self, _):
        self.save_scheme()

    def save_scheme(self):
        lower = sorted(Decimal(self.chance.randrange(80)) / 4 for _ in self.levels[1:])
        points, self.penalty = (*lower, Decimal(20)), self.chance.randint(1, 4)
        self.worth = dict(zip(map(id, self.levels), points, strict=True))
        row = RubricRow(self.title.text, tuple(each.text for each in self.levels), points=points)
        scheme = Scheme(None, (row,), Decimal(20), None, LatePenalty(Decimal(self.penalty * 5)))
        amend(self.teacher, self.assignment, lambda draft: replace(draft, scheme=scheme))

    OTHERS = (*Term.OTHERS, Term.decide, *[change_a_comment, change_the_points] * 2)


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        *((Term, seed) for seed in range(4)),
        *(pytest.param(TermInPoints, seed, marks=pytest.mark.slow) for seed in range(2)),
    ],
)
def test_no_history_loses_a_released_grade(
    teacher, student, ada, assignment, tmp_path, unscreened, kind, seed
):
    assignment.due_at = timezone.now() + timedelta(hours=1)
    assignment.save()
    term = kind(seed, teacher, assignment, [student, ada], tmp_path)
    for each in term.students:
        term.hand_in(each)
        term.decide_and_release(each)
    term.check(may_change=True)
    for _ in range(STEPS):
        term.step()

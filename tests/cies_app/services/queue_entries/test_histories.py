"""No released grade or mark leaves the gradebook or its student's page unless a teacher took it."""

import random
import re
from dataclasses import dataclass, replace
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import Submission
from cies_app.scheme import RubricRow, Scale, Scheme
from cies_app.services import hand_in_changes, review
from cies_app.services.assignments import deadlines
from cies_app.services.assignments.assignments import amend
from cies_app.services.enrolment.courses import roster
from cies_app.services.hand_in import hand_in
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

    def __init__(self, seed, teacher, assignment, students, folder):
        self.chance, self.teacher, self.assignment = random.Random(seed), teacher, assignment
        self.students, self.enrolled, self.folder = students, set(students), folder
        self.clients = {each: signed_in(each) for each in students}
        self.scale, self.title, self.levels = self.words(3), self.words(1)[0], self.words(2)
        # By hand-in: its level and its mark, once decided; and the same while it is released.
        self.decided, self.released = {}, {}
        self.taken_back, self.shown = set(), {}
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

    def decide(self, student, states=("assessed", "decided"), and_release=False):
        if work := self.any_of(student=student, state__in=states):
            level, mark = (self.chance.randrange(len(each)) for each in (self.scale, self.levels))
            (row,) = self.assignment.current_criteria().scheme.rubric
            given = {"level": level, "rubric": {row.key: mark}, "reason": "As seen."}
            decide(self.teacher, work, "", and_release=and_release, **given)
            self.decided[work] = self.scale[level], self.levels[mark]
            if and_release:
                self.released[work] = self.decided[work]

    def decide_and_release(self, student):
        self.decide(student, and_release=True)

    def correct(self, student):
        self.decide(student, ["released"], and_release=True)

    def release(self, student):
        if work := self.any_of(student=student, state="decided"):
            release_to_student(self.teacher, work, review.Seen.of(work))
            self.released[work] = self.decided[work]

    def withdraw(self, student):
        if work := self.any_of(student=student):
            hand_in_changes.withdraw(self.teacher, work)
            if self.released.pop(work, None):
                self.taken_back.add(work)

    def restore(self, student):
        if work := self.any_of(student=student, withdrawn=True):
            hand_in_changes.restore(self.teacher, work)
            if work in self.taken_back:
                self.taken_back.remove(work)
                self.released[work] = self.decided[work]

    def move(self, student):
        if (work := self.any_of(student__in=set(self.students) - {student})) and (
            student in self.enrolled
        ):
            hand_in_changes.move(self.teacher, work, student)
            self.released.pop(work, None)
            self.taken_back.discard(work)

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
        self.assignment.due_at = timezone.now() + timedelta(hours=self.chance.choice([0, 1]))
        self.assignment.save()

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
        state, level, mark = map(header.index, ("State", "Level", self.title.text))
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
                assert cells[student.username] == given[0]
                if student in self.enrolled:
                    self.check_pages(student, holder, *given)
            else:
                assert cells.get(student.username) in (None, "Not released", "Names hidden")
        in_sheet = [(row[level], row[mark]) for row in rows if row[state] == "Released"]
        assert sorted(in_sheet) == sorted(expected)

    def check_pages(self, student, holder, level, mark):
        get = self.clients[student].get
        assert f">{level}<" in get(url("course", self.assignment.course)).text
        page = get(url("submission", holder))
        ((row, index),) = page.context["feedback"].rubric
        assert (row.title, row.levels[index]) == (self.title.text, mark)
        assert f"data-grade>{level}<" in page.text


@pytest.mark.parametrize("seed", range(4))
def test_no_history_loses_a_released_grade(
    teacher, student, ada, assignment, tmp_path, unscreened, seed
):
    assignment.due_at = timezone.now() + timedelta(hours=1)
    assignment.save()
    term = Term(seed, teacher, assignment, [student, ada], tmp_path)
    for each in term.students:
        term.hand_in(each)
        term.decide_and_release(each)
    term.check(may_change=True)
    for _ in range(STEPS):
        term.step()

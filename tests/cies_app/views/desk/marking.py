"""Schemes, colleagues and synthetic evidence for tests of the desk."""

import re
from dataclasses import replace

from cies_app.adapter import Role
from cies_app.models import CriteriaVersion, Submission
from cies_app.scheme import RubricRow, Scale, Scheme
from cies_app.services.double_marking import give_mark
from cies_app.services.enrolment.courses import roster
from cies_app.services.marking.grades import Given
from cies_app.services.review import Seen
from grading import assessment as engine
from tests.cies_app import classroom

SCALE = Scale(("E", "D", "C", "B", "A"), pass_from=2)
CONTENT = RubricRow("Content", ("Thin", "Sound", "Rich"), ("Few facts.", "Correct.", "Has depth."))
DELIVERY = RubricRow("Delivery", ("Halting", "Clear", "Fluent"))
SCHEME = Scheme(SCALE, (CONTENT, DELIVERY))
PROPOSALS = {
    SCALE.key: engine.ProposedLevel(1, (0.2, 0.6, 0.1, 0.1, 0)),
    CONTENT.key: engine.ProposedLevel(0, (0.7, 0.2, 0.1)),
}


def give_scheme(assignment, scheme):
    current = assignment.current_criteria()
    return CriteriaVersion.objects.create(
        assignment=assignment,
        number=current.number + 1,
        definition=current.definition,
        scheme_definition=scheme.as_dict(),
    )


def change(row, **fields):
    type(row).objects.filter(pk=row.pk).update(**fields)
    row.refresh_from_db()
    return row


def joined(course, login, name="", role=Role.TEACHER):
    roster().enrol(course, user := classroom.person(login, name), role)
    return user


def handed_in(assignment, login, playback=classroom.PLAYBACK, **result):
    student = joined(assignment.course, login, role=Role.STUDENT)
    return classroom.assess(classroom.waiting(assignment, student, playback), **result)


def fresh(submission):
    return Submission.objects.get(pk=submission.pk)


def mark(teacher, submission, grade="unqualified", **options):
    return give_mark(teacher, submission, Seen.of(submission), Given(grade, **options))


def hidden_fields(page):
    form = page.text.partition('class="decision"')[2]
    return dict(re.findall(r'type="hidden" name="(seen_\w+|as_mark)" value="(\w*)"', form))


def lanes(**changes):
    return replace(classroom.RESULT.timeline, **changes)

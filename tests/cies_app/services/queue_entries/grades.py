"""Hand-ins with grades, and each place where a grade can be read."""

import csv
import io
from datetime import timedelta

from django.utils import timezone

from cies_app.models import Submission
from cies_app.scheme import RubricRow, Scale, Scheme
from tests.cies_app.classroom import RESULT, assess, decide, signed_in, url, waiting

SCALE = Scale(("F", "C", "B", "A+"), pass_from=1)
SCHEME = Scheme(SCALE, (RubricRow("Content", ("Thin", "Sound", "Rich")),))
SILENT = {"usable": False, "verdict": "cannot_assess", "problems": RESULT.problems}


def attempt(assignment, student, *, late=False, **result):
    made = waiting(assignment, student)
    if assignment.due_at:
        off = timedelta(minutes=1 if late else -1)
        Submission.objects.filter(pk=made.pk).update(handed_in_at=assignment.due_at + off)
    return assess(made, **result)


def past_due(assignment, **fields):
    for name, value in {"due_at": timezone.now() - timedelta(hours=1), **fields}.items():
        setattr(assignment, name, value)
    assignment.save()


def release(teacher, submission, grade, **options):
    submission.refresh_from_db()
    level = SCALE.levels.index(grade)
    decide(teacher, submission, "", level=level, reason="As seen.", and_release=True, **options)
    return submission


def sheet(teacher, name, row):
    content = signed_in(teacher).get(url(name, row), {"as": "csv"}).getvalue()
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def gradebook(teacher, assignment):
    rows = sheet(teacher, "gradebook", assignment.course)
    return {row["Signs in as"]: row[assignment.title] for row in rows}


def counting():
    return Submission.objects.get(queue_entry__counts=True)

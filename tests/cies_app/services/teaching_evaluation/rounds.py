"""Synthetic ratings and sheets."""

import csv
import io
from datetime import date

from django.core.files.base import ContentFile
from django.urls import reverse

from cies_app.adapter import Role
from cies_app.services.enrolment.courses import roster
from cies_app.services.teaching_evaluation import past_ratings, raters, rating
from tests.cies_app.classroom import person

CODES = [f"{letter}{number}" for letter in "ABCDE" for number in range(1, 6)]
HEADER = ["course", "teacher", "role", *CODES, "overall"]


def url(name, *parts):
    return reverse(f"cies:{name}", args=[getattr(part, "pk", part) for part in parts])


def levels(level=0.7, **others):
    return {**dict.fromkeys([*CODES, "overall"], level), **others}


def enrol(course, count, prefix="student"):
    students = [person(f"{prefix}{number}") for number in range(count)]
    for student in students:
        roster().enrol(course, student, Role.STUDENT)
    return students


def answer(evaluation, students, level=0.7):
    for student in students:
        rating.rate(student, evaluation.pk, levels(level))


def appraise(head, evaluation, rater, given, group="expert", comment=""):
    raters.name_rater(head, evaluation.round, str(rater.pk), group)
    rating.rate(rater, evaluation.pk, given, comment)


def row(level=0.7, course="Physics", teacher="okafor", role="expert", **others):
    return [course, teacher, role, *levels(level, **others).values()]


def sheet(rows, header=HEADER):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return ContentFile(text.getvalue().encode(), "ratings.csv")


def bring_in(head, unit, rows, name="Past", year=2020, **options):
    file = rows if isinstance(rows, ContentFile) else sheet(rows)
    return past_ratings.bring_in(head, unit, name, date(year, 6, 1), file, **options)

"""The synthetic course of `sites.py`, and what became of its hand-ins. It runs inside the site."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from cies_app.adapter import Role
from cies_app.models import Course, Enrolment, Job, Submission, TeachingUnit
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.course_model import trained_models
from tests.cies_app import classroom


@transaction.atomic
def make(students: int, teachers: int, to_mark: int, playback: str, model: str) -> dict[str, Any]:
    """Everybody is signed in. `to_mark` hand-ins to last week's assignment are assessed."""
    course = Course.objects.create(unit=TeachingUnit.with_slug(), name="Synthetic")
    staff = _enrolled(course, Role.TEACHER, teachers)
    pupils = _enrolled(course, Role.STUDENT, max(students, to_mark))
    if model:
        with Path(model).open("rb") as file:
            trained_models.give_model(staff[0], course, File(file))
    earlier, due = (set_assignment(staff[0], course, name) for name in ("Last week", "Today"))
    video = Path(playback).read_bytes()
    waiting = [classroom.waiting(earlier, pupil, video) for pupil in pupils[:to_mark]]
    for number, submission in enumerate(waiting):
        submission.marker = staff[number % teachers]
        submission.save(update_fields=["marker"])
        classroom.assess(submission)
    return {
        "assignment": classroom.url("assignment", due),
        "students": [_session(pupil) for pupil in pupils[:students]],
        "teachers": [_session(teacher) for teacher in staff],
        "desks": [classroom.url("submission", each) for each in waiting[:teachers]],
    }


def _enrolled(course: Course, role: Role, count: int) -> list[User]:
    people = User.objects.bulk_create(
        User(username=f"{role}{n}", first_name="Ada", last_name=f"Number{n}") for n in range(count)
    )
    Enrolment.objects.bulk_create(Enrolment(course=course, user=each, role=role) for each in people)
    return people


def _session(user: Any) -> str:
    name = settings.SESSION_COOKIE_NAME
    return f"{name}={classroom.signed_in(user).cookies[name].value}"


def outcome() -> dict[str, Any]:
    """By receipt, the hash of the bytes in the storage; and how the jobs stand."""
    stored, today = {}, Submission.objects.filter(assignment__title="Today")
    for submission in today:
        with submission.original.open("rb") as file:
            stored[classroom.url("submission", submission)] = hashlib.sha256(
                file.read()
            ).hexdigest()
    jobs = Job.objects.filter(submission__in=today).values_list("kind", "state")
    return {
        "stored": stored,
        "jobs": Counter(map(" ".join, jobs)),
        "bases": Counter(today.values_list("assessment__result__basis", flat=True)),
    }

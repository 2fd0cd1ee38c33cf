"""A synthetic course of any size, in rows alone. Import it once Django is set up."""

from datetime import timedelta
from random import Random
from typing import Any

from django.contrib.auth import get_user_model
from django.utils import timezone

from cies_app.adapter import Role
from cies_app.models import (
    Assessment,
    Assignment,
    Course,
    Decision,
    Enrolment,
    Job,
    Submission,
    TeachingUnit,
)
from cies_app.services.assignments import Schedule, set_assignment

ABSENT = 60
GIVEN_NAMES = ("Ada", "Bo", "Chen", "Dana", "Émile", "Farah", "Gus", "Hana", "Ivo", "José")
STATES = ("assessed",) * 5 + ("decided",) * 2 + ("released",) * 3


def enrolled(course: Course, role: Role, count: int) -> list[Any]:
    users: Any = get_user_model()
    people = users.objects.bulk_create(
        users(username=f"{role}{n}", first_name=GIVEN_NAMES[n % 10], last_name=f"Number{n:05}")
        for n in range(count)
    )
    Enrolment.objects.bulk_create(Enrolment(course=course, user=each, role=role) for each in people)
    return people


def make_class(size: int) -> Assignment:
    """`size` hand-ins to one assignment, of which one in twenty is a second attempt."""
    chance, due = Random(0), timezone.now()
    course = Course.objects.create(unit=TeachingUnit.with_slug(), name="Synthetic")
    teachers, handing_in = enrolled(course, Role.TEACHER, 2), size - size // 20
    students = enrolled(course, Role.STUDENT, handing_in + ABSENT)
    assignment = set_assignment(teachers[0], course, "Talk", schedule=Schedule(due))
    standard = {"criteria": assignment.current_criteria(), "file_sha256": ""}
    jobs, assessments, decisions, submissions = [], [], [], []
    for number in range(1, size + 1):
        verdict, state = chance.choice(("qualified",) * 3 + ("unqualified",)), chance.choice(STATES)
        each = Submission(
            assignment=assignment,
            student=students[number % handing_in],
            attempt=1 + (number > handing_in),
            size=1,
            synthetic=True,
            handed_in_at=due + timedelta(hours=chance.uniform(-90, 10)),
            state=state,
            verdict=verdict,
            doubt=(doubt := chance.random() ** 4),
            look_closely=doubt > 0.5,
            has_problems=chance.random() < 0.1,
            blind=chance.random() < 0.1,
            marker=chance.choice([None, *teachers]),
            assessment_id=number,
            decision_id=None if state == "assessed" else number,
        )
        pace = {
            "measure": "words_per_minute",
            "value": 70,
            "low": 80,
            "met": verdict == "qualified",
        }
        row = {"pk": number, "submission": each, **standard}
        result = {"checks": [pace], "advice": [], "levels": {}}
        submissions.append(each)
        jobs.append(Job(pk=number, submission=each, course=course, kind="analyse", state="done"))
        assessments.append(Assessment(job_id=number, verdict=verdict, result=result, **row))
        if each.decision_id:
            decisions.append(Decision(grade=verdict, how="watched", **row))
    # The caller's transaction lets rows name submissions that come after them.
    for rows in (jobs, assessments, decisions, submissions):
        type(rows[0]).objects.bulk_create(rows)
    return assignment

"""A class of synthetic talks on five points, whose findings are written out, not judged."""

from dataclasses import replace
from decimal import Decimal

from cies_app.adapter import Role
from cies_app.models import Job, Submission
from cies_app.scheme import POINTS_MADE, RubricRow, Scheme, Tie
from cies_app.services.assignments.assignments import Marking, set_assignment
from cies_app.services.points.findings import Found
from cies_app.services.scoring import record_assessment, standard_for
from grading import assessment as engine
from grading.content.decision import decide
from grading.criteria import Criteria, Point
from grading.findings import Passage
from grading.judging.content import result_of, with_points
from tests.cies_app import classroom
from tests.cies_app.points.talks import READINGS, WELL_DELIVERED
from tests.cies_app.services.totals.schemes import numbers
from tests.cies_app.views.desk.marking import joined

SECONDS, PASSAGE_SECONDS, APART_SECONDS = 240, 6, 40
# Each point, and the ways in which the students put it.
WORDINGS = {
    "The sun evaporates water.": (
        "Sunshine warms the sea until vapour rises from it",
        "Puddles dry up because heat turns them into gas",
    ),
    "Vapour condenses into clouds.": (
        "High up the air is cold so droplets form",
        "A cloud is <b>steam</b> that has cooled down again",
    ),
    "Heavy drops fall as rain.": (
        "The droplets merge until the air cannot hold them",
        "When it weighs too much down it comes",
    ),
    "Rivers return water to the sea.": (
        "Streams carry it downhill back to the ocean",
        "Every valley drains towards some coast",
    ),
    "Plants give off water too.": (
        "Leaves breathe moisture out through tiny pores",
        "A forest sweats rather as we do",
    ),
}
POINTS = tuple(Point(text, False, f"point{at}") for at, text in enumerate(WORDINGS))
CRITERIA = Criteria(points=POINTS, min_points=3)
# Weighted 60 to 40.
CONTENT = RubricRow(
    "Content", ("Thin", "Sound", "Full"), points=numbers(0, 8.5, 12), tie=Tie(POINTS_MADE)
)
DELIVERY = RubricRow(
    "Delivery",
    ("Halting", "Clear", "Fluent"),
    ("Stops and starts.", "Easy to follow.", "Flows from first to last."),
    points=numbers(2, 5.25, 8),
)
SCHEME = Scheme(rubric=(CONTENT, DELIVERY), max_points=Decimal(20))
FILLER = "and this part of the talk only fills the time."


def water_cycle(teacher, course, scheme=SCHEME, **marking):
    options = {"criteria": CRITERIA, "scheme": scheme, "marking": Marking(blind_share=0, **marking)}
    return set_assignment(teacher, course, "The water cycle", **options)


def talk(assignment, login, *statuses, ways=(0,) * 5, playback=classroom.PLAYBACK, **changes):
    """`ways` picks each point's wording. A point without a status is covered."""
    student = joined(assignment.course, login, f"Pupil {login}", Role.STUDENT)
    submission = classroom.waiting(assignment, student, playback)
    statuses += ("covered",) * (len(POINTS) - len(statuses))
    said, findings = dict.fromkeys(range(0, SECONDS, PASSAGE_SECONDS + 2), FILLER), []
    for at, (point, status, way) in enumerate(zip(POINTS, statuses, ways, strict=True)):
        start = (at + 1) * APART_SECONDS
        said[start] = FILLER if status == "missing" else f"{WORDINGS[point.text][way]}."
        passage = Passage(
            said[start], start, start + PASSAGE_SECONDS, False, False, *READINGS[status]
        )
        findings.append(decide(point.text, [passage]))
    words = tuple(
        engine.Word(word, start + 0.6 * index, start + 0.6 * index + 0.5)
        for start, sentence in said.items()
        for index, word in enumerate(sentence.split())
    )
    media = engine.Media(SECONDS, 160, 90, has_video=True, has_audio=True)
    result = replace(
        classroom.RESULT, **WELL_DELIVERED | {"transcript": words, "media": media} | changes
    )
    standard = standard_for(submission)
    job = Job.objects.create(submission=submission, kind=Job.Kind.ANALYSE, state=Job.State.DONE)
    result = with_points(result, standard.criteria, map(result_of, findings))
    record_assessment(job, result, *standard, Found(findings, "synthetic"))
    Submission.objects.filter(pk=submission.pk).update(synthetic=True)
    return Submission.objects.get(pk=submission.pk)

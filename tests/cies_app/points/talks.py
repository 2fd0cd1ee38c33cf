"""Synthetic talks whose findings are written out, for tests that need no text model."""

from dataclasses import replace

from cies_app.models import Job, Submission
from cies_app.services.assignments.assignments import amend
from cies_app.services.points import lessons
from cies_app.services.points.findings import Found
from cies_app.services.scoring import record_assessment, standard_for
from cies_app.services.ticking.relearning import relearn
from grading import assessment as engine
from grading.content.decision import decide
from grading.criteria import Criteria, Point
from grading.findings import Passage
from grading.judging.content import with_points
from tests.cies_app import classroom

LENGTH = Point("A longer Zqpendulum swings more slowly.", key="length")
MASS = Point("The Zqmass does not change the period.", key="mass")
GRAVITY = Point("Zqgravity pulls the <b>bob</b> back.", required=False, key="gravity")
HEAVY = Point("A Zqheavy bob swings faster.", key="heavy")
CRITERIA = Criteria(points=(LENGTH, MASS, GRAVITY), misconceptions=(HEAVY,))
SAID = (
    "A long string gives a lazy swing.",
    "Iron and cork keep the same beat.",
    "The earth tugs it down again.",
    "Weight is what we tested next.",
    "That surprised everyone in my group.",
)
SENTENCE_SECONDS = 4
# The judge's probabilities that a passage makes the point, and that it contradicts it.
READINGS = {
    "covered": (0.99, 0.0),
    "unsure": (0.5, 0.1),
    "missing": (0.01, 0.01),
    "contradicted": (0.005, 0.99),
}
FINE = "The pace is fine."
WELL_DELIVERED = {
    "verdict": "qualified",
    "basis": "criteria",
    "probability": None,
    "reasons": (FINE,),
    "checks": (),
    "problems": (),
    "transcript": tuple(
        engine.Word(word, (start := at * SENTENCE_SECONDS + index * 0.4), start + 0.3)
        for at, sentence in enumerate(SAID)
        for index, word in enumerate(sentence.split())
    ),
}


def passage(at, status):
    start = at * SENTENCE_SECONDS
    covered, contradicted = READINGS[status]
    return Passage(SAID[at], start, start + 2.5, covered=covered, contradicted=contradicted)


def judged(submission, *statuses, **result):
    """Each point has its own sentence as its best passage, and the last one as runner-up."""
    standard = standard_for(submission)
    statements = standard.criteria.statements
    statuses += ("missing",) * (len(statements) - len(statuses))
    findings = [
        decide(point.text, [passage(at, status), replace(passage(4, "missing"), covered=0.001)])
        for at, (point, status) in enumerate(zip(statements, statuses, strict=True))
    ]
    taught = lessons.taught(submission, standard.criteria, findings)
    assessment = with_points(replace(classroom.RESULT, **result), standard.criteria, taught)
    job = Job.objects.create(submission=submission, kind=Job.Kind.ANALYSE, state=Job.State.DONE)
    record_assessment(job, assessment, *standard, Found(findings, "synthetic"))
    return Submission.objects.get(pk=submission.pk)


def talk(assignment, student, *statuses, playback=classroom.PLAYBACK):
    return judged(classroom.waiting(assignment, student, playback), *statuses, **WELL_DELIVERED)


def statuses_of(submission):
    result = Submission.objects.get(pk=submission.pk).assessment.findings
    return [each.status for each in result.points]


def learn_from_ticks():
    for job in Job.objects.filter(kind=Job.Kind.LEARN, state=Job.State.WAITING):
        list(relearn(job.course, job.point))
        job.delete()


def share(teacher, assignment, shared=True):
    amend(
        teacher, assignment, lambda d: replace(d, marking=replace(d.marking, share_points=shared))
    )

"""The workers' part, with the real text models on a synthetic transcript."""

from dataclasses import replace

import pytest
from django.core.files.base import ContentFile

from cies_app.models import Job, PointFinding, Tick
from cies_app.services import jobs
from cies_app.services.assignments.assignments import amend, set_assignment
from cies_app.services.ticking.ticks import tick
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.runtime.engine import Engine
from cies_app.workers.runtime.next_job import next_job
from grading import Criteria, Point
from tests.cies_app.classroom import waiting
from tests.cies_app.points.talks import statuses_of
from tests.cies_app.views.desk.marking import change, fresh
from tests.synthetic_features import features

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]

SAID = (
    "A longer pendulum takes more time for each swing. We hung a cork and then an iron ball "
    "from the same string. Both kept exactly the same beat. On the moon a pendulum would swing "
    "more slowly, because gravity is weaker there. That is why old clocks have long pendulums."
)
LENGTH = Point("A longer pendulum swings more slowly.", key="length")
YEAST = Point("Yeast makes bread rise.", key="yeast")


def work_off():
    for queue in (Job.Queue.GRADING, Job.Queue.PREVIEW):
        while next_job(queue):
            attempt_next(queue, "test")
    assert not Job.objects.exclude(state=Job.State.DONE).exists()


def scored(assignment, student):
    """Its video is gone, so only the stored features can be read."""
    submission = waiting(assignment, student)
    talk = features(20, words_per_minute=3 * len(SAID.split()), text=SAID)
    submission.features.save("features", ContentFile(talk.to_bytes()))
    jobs.enqueue(change(submission, original=""), Job.Kind.RESCORE)
    work_off()
    return fresh(submission)


def test_only_new_points_are_judged_and_a_picked_passage_is_read(
    teacher, course, student, monkeypatch
):
    assignment = set_assignment(teacher, course, "Pendulums", criteria=Criteria(points=[LENGTH]))
    work = scored(assignment, student)
    assert (work.verdict, statuses_of(work)) == ("qualified", ["covered"])

    asked, call = [], Engine.call
    monkeypatch.setattr(Engine, "call", lambda *a, **o: asked.append(a[-1]) or call(*a, **o))
    both = {"points": (LENGTH, YEAST)}
    amend(teacher, assignment, lambda d: replace(d, criteria=replace(d.criteria, **both)))
    work_off()
    assert (asked, statuses_of(work)) == ([[YEAST.text]], ["covered", "missing"])
    assert fresh(work).verdict == "unqualified"

    read = {each.quote for each in PointFinding.objects.get(key="yeast").finding.passages}
    words = work.assessment.findings.transcript
    for word in words:
        if tick(teacher, work, "yeast", "covered", word.start).passage.quote not in read:
            break
    assert Tick.objects.get().passage.covered is None
    work_off()
    assert Tick.objects.get().passage.covered is not None
    assert fresh(work).verdict == "qualified"


def test_the_flag_follows_the_title_and_a_typo_put_right_moves_nothing(teacher, course, student):
    def titled(title):
        amend(teacher, assignment, lambda draft: replace(draft, title=title))
        work_off()
        return fresh(work)

    assignment = set_assignment(teacher, course, "How to cook Chinese dumplings")
    work = scored(assignment, student)
    assert (work.verdict, work.assessment.findings.look_closely) == ("qualified", ("off_topic",))
    cleared = titled("How a pendulum swing")
    assert (cleared.look_closely, cleared.assessment.findings.off_topic) == (False, False)
    assert titled("How a pendulum swings").assessment == cleared.assessment
    assert titled("How to cook Chinese dumplings").assessment.findings.off_topic

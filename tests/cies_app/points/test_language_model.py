"""From the site's setting, through a worker and its child process, to the desk."""

from dataclasses import asdict

import pytest
from django.core.files.base import ContentFile

from cies_app.models import Job, Submission
from cies_app.services import jobs
from cies_app.services.assignments.assignments import Marking, set_assignment
from cies_app.services.assignments.points import proposed_points
from cies_app.services.ticking.rows import point_rows
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.runtime.engine import engine_of
from grading.criteria import Criteria, Point
from tests.cies_app.classroom import assess, signed_in, url, waiting
from tests.language_models import KEY, stand_in
from tests.synthetic_features import features

CRITERIA = Criteria(points=(Point("Repeated loading makes cracks grow in metal."),))


@pytest.fixture
def engine():
    (engine := engine_of(Job.Queue.GRADING.value)).stop()
    yield engine
    engine.stop()


def scored(assignment, student, said):
    submission = assess(waiting(assignment, student))
    heard = features(20, words_per_minute=3 * len(said.split()), text=said)
    submission.features.save("features", ContentFile(heard.to_bytes()))
    job = jobs.enqueue(submission, Job.Kind.RESCORE)
    attempt_next(Job.Queue.GRADING, "worker")
    assert Job.objects.get(pk=job.pk).state == Job.State.DONE
    return Submission.objects.get(pk=submission.pk)


@pytest.mark.slow
def test_the_desk_says_which_judge_spoke(
    transactional_db, settings, monkeypatch, engine, teacher, course, student
):
    marking = Marking(blind_share=0)
    assignment = set_assignment(teacher, course, "Fatigue", criteria=CRITERIA, marking=marking)
    with stand_in(lambda q: {"quote": q["passage"], "verdict": "missing"}) as (server, asked):
        settings.CIES = {**settings.CIES, "LLM": asdict(server)}
        monkeypatch.setenv("CIES_LLM_URL", server.url)
        plain = scored(assignment, student, "Fold the dumplings and boil them.")
        named = scored(assignment, student, "I am Wei and I boil dumplings.")
        inherited = engine.call("os:getenv", "CIES_LLM_URL", patience_seconds=60)

    assert (len(asked), inherited) == (1, None)
    assert [point_rows(teacher, each)[0].judge for each in (plain, named)] == ["stand-in", ""]
    first, second = (signed_in(teacher).get(url("submission", s)).text for s in (plain, named))
    assert "Judged by the language model stand-in." in first
    assert "Judged by the default model." in second
    assert KEY not in first


def test_it_proposes_the_points_of_a_model_answer(settings, teacher, course):
    entry = {"quote": "under repeated loads", "point": "Repeated loads weaken metal."}
    with stand_in(lambda _: {"points": [entry]}) as (server, _):
        settings.CIES = {**settings.CIES, "LLM": asdict(server)}
        proposed = proposed_points(teacher, course, "Metals tire under repeated loads.")

    assert proposed == [entry["point"]]

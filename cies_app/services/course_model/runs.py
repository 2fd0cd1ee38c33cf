"""The record of each try at a better model, and what follows from its outcome."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction

from cies_app.models import Course, CourseModel, Job, Submission, TrainingRun
from cies_app.services import audit
from cies_app.services.course_model import trained_models
from cies_app.services.course_model.auto_training import mark_stale
from cies_app.services.course_model.labels import Label
from grading.network.training import promotion

Outcome = TrainingRun.Outcome


@dataclass(frozen=True)
class Contest:
    """A candidate's card, and how it did against what was in use."""

    card: Mapping[str, Any]
    outcome: promotion.Outcome
    held_out: Mapping[str, bool]


@transaction.atomic
def begin(job: Job, home: Course, labels: int) -> TrainingRun | None:
    """None while another worker trains this model."""
    home = Course.objects.select_for_update(no_key=True).get(pk=home.pk)
    running = TrainingRun.objects.filter(course=home, outcome=Outcome.RUNNING)
    if running.filter(job__state=Job.State.RUNNING).exclude(job=job).exists():
        return None
    # Their workers died.
    running.update(outcome=Outcome.FAILED)
    rival = _rival_version(home)
    return TrainingRun.objects.create(course=home, job=job, labels=labels, rival_version=rival)


def rival_of(home: Course) -> CourseModel | None:
    """An outdated model's figures no longer hold, so its successor need only beat the criteria."""
    return home.model if home.model and home.model.state == CourseModel.State.CURRENT else None


def _rival_version(home: Course) -> str:
    return rival.version if (rival := rival_of(home)) else ""


def earlier_tries(run: TrainingRun) -> int:
    """Against the same rival. Rolling back to it does not start the count again."""
    tested = TrainingRun.objects.filter(course=run.course, outcome__in=TrainingRun.TESTED)
    return tested.filter(rival_version=run.rival_version, superseded=False).count()


def held_out_by(model: CourseModel | None) -> dict[str, bool]:
    runs = TrainingRun.objects.filter(model=model, model__isnull=False)
    return runs.values_list("held_out", flat=True).first() or {}


def end(run: TrainingRun, outcome: str, **fields: Any) -> None:
    TrainingRun.objects.filter(pk=run.pk, outcome=Outcome.RUNNING).update(outcome=outcome, **fields)


@transaction.atomic
def conclude(
    run: TrainingRun,
    labels: list[Label],
    contest: Contest | None,
    learnt: CourseModel | None,
) -> None:
    """Without a contest, only marks were tested.

    `learnt` is not yet saved. It is the candidate if that beat its rival, or else the model of
    marks if that passed its test.
    """
    home = Course.objects.select_for_update(no_key=True).get(pk=run.course.pk)
    there = Submission.objects.filter(
        pk__in=[label.submission for label in labels], assignment__course__in=home.pool()
    )
    if home.shares_with_id or there.count() < len(labels):
        end(run, Outcome.ABANDONED)
        mark_stale([home])
        return
    figures = {"card": contest.card, "contest": asdict(contest.outcome)} if contest else {}
    if contest is None or learnt is None or learnt.marks_only:
        end(run, Outcome.NOT_BETTER if contest else Outcome.MARKS_ONLY, figures=figures)
        _renew_marks(home, learnt)
        return
    learnt.save()
    takes_over = not home.model_held and _rival_version(home) == run.rival_version
    outcome = Outcome.TOOK_OVER if takes_over else Outcome.OFFERED
    end(run, outcome, figures=figures, model=learnt, held_out=contest.held_out)
    if takes_over:
        trained_models.put_in_use(home, learnt, held=False)
        audit.record(None, "changed_model", home)


def _renew_marks(home: Course, marks_model: CourseModel | None) -> None:
    """The latest test has the most grades behind it, so one that fails ends the proposals too."""
    if home.model_held or marks_model == home.marks_model:
        return
    if marks_model:
        marks_model.save()
    trained_models.put_in_use(home, home.model, held=False, marks_model=marks_model)
    audit.record(None, "changed_model", home)

"""The job that renews a model's figures and, when a try is due, trains a candidate."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from django.core.files import File

from cies_app.models import Course, CourseModel, Submission, TrainingRun
from cies_app.services.course_model import reports, runs
from cies_app.services.course_model.auto_training import mark_stale
from cies_app.services.course_model.label_counts import supply_of
from cies_app.services.course_model.labels import (
    MAX_LABELS,
    Label,
    confirmations_of,
    labels_of,
    pass_marks,
    ready_for_training,
)
from cies_app.services.points.findings import stored_findings
from cies_app.services.recordings.rebuilding import rebuild_features
from cies_app.storage import private_storage
from cies_app.workers.jobs import course_models, stored_features
from cies_app.workers.jobs.training_child import Candidate, Learnt, Lesson, ModelFile
from cies_app.workers.runtime.engine import engine_for
from cies_app.workers.runtime.files import on_disk, scratch_folder
from cies_app.workers.runtime.leases import Lease
from grading.network.training.promotion import contest

STANDSTILL_SECONDS = 15 * 60


def train(lease: Lease, on_progress: Callable[[float], None]) -> None:
    """No transaction is open while it trains, and the heartbeat keeps the lease."""
    home = Course.objects.get(pk=lease.job.course.pk).model_home
    # A model that no longer fits the engine makes a try due.
    course_models.usable(home.model)
    home.refresh_from_db()
    reports.renew(home)
    labels = labels_of(home)
    supply = supply_of(home, labels)
    reports.keep_supply(home, supply)
    run = runs.begin(lease.job, home, len(labels)) if supply.is_due else None
    if run is None:
        with lease.finishing():
            if supply.is_due:
                # Another worker is training, perhaps without the newest labels.
                mark_stale([home])
        return
    try:
        with scratch_folder() as folder:
            chosen = ready_for_training(home, labels[-MAX_LABELS:] + confirmations_of(home))
            learnt = _learn(lease, run, chosen, folder, on_progress)
            _finish(lease, run, labels, chosen, learnt)
    except BaseException:
        runs.end(run, TrainingRun.Outcome.FAILED)
        raise


def _learn(
    lease: Lease,
    run: TrainingRun,
    labels: list[Label],
    folder: Path,
    on_progress: Callable[[float], None],
) -> Learnt | None:
    rival = runs.rival_of(run.course)
    held_out = runs.held_out_by(rival)
    submissions = Submission.objects.only("pk").in_bulk([label.submission for label in labels])
    lessons = []
    for label in labels:
        copy = folder / label.submission.hex
        if features := stored_features.read(label.features):
            copy.write_bytes(features.to_bytes())
        else:
            # This try leaves it out.
            rebuild_features(Submission.objects.filter(pk=label.submission))
        submission = submissions.get(label.submission)
        findings = stored_findings(submission, label.criteria) if submission else ()
        lessons.append(
            Lesson(
                features=copy,
                student=label.student,
                qualified=label.qualified,
                levels=label.levels,
                blind=label.blind,
                teaches=not label.in_bulk,
                criteria=label.criteria,
                held_out_by_rival=held_out.get(label.submission.hex),
                findings=tuple(replace(each, passages=()) for each in findings),
            )
        )
        on_progress(0)
    engine = engine_for(lease.job)
    engine.holds_torch = True
    with on_disk(rival.file) if rival else nullcontext() as rival_file:
        return engine.call(
            "cies_app.workers.jobs.training_child:train",
            *(lessons, pass_marks(run.course), rival_file, folder),
            on_progress=on_progress,
            patience_seconds=STANDSTILL_SECONDS,
        )


def _finish(
    lease: Lease,
    run: TrainingRun,
    labels: list[Label],
    chosen: list[Label],
    learnt: Learnt | None,
) -> None:
    result = model = None
    if learnt and learnt.candidate:
        result = _hold_contest(run, chosen, learnt.candidate)
        if result.outcome.takes_over:
            model = _stored(run.course, chosen, learnt.candidate.model)
    if learnt and learnt.marks and model is None:
        model = _stored(run.course, chosen, learnt.marks, marks_only=True)
    try:
        with lease.finishing():
            if learnt:
                runs.conclude(run, chosen, result, model)
            else:
                runs.end(run, TrainingRun.Outcome.TOO_FEW)
            reports.keep_supply(run.course, supply_of(run.course, labels))
    finally:
        if model and not CourseModel.objects.filter(pk=model.pk).exists():
            private_storage.delete(str(model.file))


def _hold_contest(run: TrainingRun, labels: list[Label], candidate: Candidate) -> runs.Contest:
    return runs.Contest(
        card=candidate.model.card,
        outcome=contest(candidate.cases, runs.earlier_tries(run)),
        held_out={labels[place].submission.hex: said for place, said in candidate.held_out.items()},
    )


def _stored(
    home: Course, labels: list[Label], file: ModelFile, *, marks_only: bool = False
) -> CourseModel:
    """Its file alone: the row is saved with the job's end."""
    model = CourseModel(
        unit=home.unit,
        home=home,
        learnt=True,
        marks_only=marks_only,
        version=file.card["version"],
        figures=file.card,
        synthetic=any(label.synthetic and not label.in_bulk for label in labels),
    )
    with file.path.open("rb") as weights:
        model.file.save(file.path.name, File(weights), save=False)
    return model

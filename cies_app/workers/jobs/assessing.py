"""The jobs that lead to an assessment: in one pass, in blocks, or from stored features."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.core.files.base import ContentFile
from safetensors import SafetensorError, deserialize

import grading
from cies_app.conf import setting
from cies_app.models import Job, Submission
from cies_app.services import jobs, scoring
from cies_app.services.assignments.languages import DEFAULT_LANGUAGE
from cies_app.services.course_model.auto_training import mark_stale
from cies_app.services.hand_in import recording_limits
from cies_app.storage import UNREADABLE, private_storage
from cies_app.workers.jobs import content, judging, parts, stored_features
from cies_app.workers.runtime.engine import engine_for
from cies_app.workers.runtime.engine_child import EngineFault
from cies_app.workers.runtime.files import kept_original, original
from cies_app.workers.runtime.leases import Lease
from cies_app.workers.runtime.storing import finishing_with, stored
from grading import versions
from grading.features import provenance

STANDSTILL_SECONDS = 15 * 60

OnProgress = Callable[[float], None]


def _call(lease: Lease, function: str, *arguments: Any, **options: Any) -> Any:
    return engine_for(lease.job).call(
        function, *arguments, patience_seconds=STANDSTILL_SECONDS, **options
    )


def _language(lease: Lease) -> str:
    return lease.submission.assignment.current_criteria().criteria.language or DEFAULT_LANGUAGE


def analyse(lease: Lease, on_progress: OnProgress) -> None:
    language = _language(lease)
    asked = {"language": language, "block_seconds": float(setting("BLOCK_SECONDS"))}
    if parts.resume(lease, asked):
        return
    call = partial(_call, lease, limits=recording_limits())
    with kept_original(lease.submission) as path:
        plan = call("grading.blocks:plan", path, on_progress=lambda _: on_progress(0), **asked)
        if len(plan["blocks"]) > len({block["channel"] for block in plan["blocks"]}):
            parts.split(lease, asked, plan)
            return
        features = call("grading:analyse", path, language=language, on_progress=on_progress)
    _assess(lease, lease.job, features)


def analyse_block(lease: Lease, on_progress: OnProgress) -> None:
    with kept_original(lease.submission) as path, _planning_again_if_stale(lease) as plan:
        found = _call(
            lease,
            "grading.blocks:analyse_block",
            *(path, plan, lease.job.block),
            on_progress=on_progress,
        )
        with stored(lease, ContentFile(found, name="block")) as name:
            parts.finish_block(lease, name)


def gather(lease: Lease, on_progress: OnProgress) -> None:
    whole = lease.whole
    found = {block: _result_of(block) for block in parts.blocks_of(whole)}
    if lost := [block for block, result in found.items() if result is None]:
        parts.redo(lease, lost)
        return
    with _planning_again_if_stale(lease) as plan:
        _assess(lease, whole, _call(lease, "grading.blocks:gather", plan, [*found.values()]))


def _result_of(block: Job) -> bytes | None:
    """None if it is lost or unreadable."""
    try:
        with private_storage.open(str(block.result)) as file:
            deserialize(result := file.read())
    except (*UNREADABLE, SafetensorError):
        return None
    return result


@contextmanager
def _planning_again_if_stale(lease: Lease) -> Iterator[Any]:
    """During an upgrade, workers of two versions can meet in one analysis."""
    try:
        yield parts.plan_of(lease.whole)
    except EngineFault as fault:
        if fault.kind != "StalePlan":
            raise
        parts.plan_again(lease)


@contextmanager
def _finishing_with_features(lease: Lease, features: "grading.Features") -> Iterator[None]:
    with finishing_with(lease, **stored_features.files_of(features)):
        row = Submission.objects.filter(pk=lease.submission.pk)
        row.update(features_version=provenance.stamp(features.made_by))
        yield


def _judge(lease: Lease, features: "grading.Features") -> tuple[Any, ...]:
    """What `scoring.record_assessment` takes after the job."""
    job, submission = lease.job, lease.submission
    standard = scoring.standard_for(submission)
    found = content.find_points(job, submission, features, standard.criteria)
    off_topic = content.is_off_topic(job, submission, features, standard.criteria)
    return *judging.judge(submission, features, standard, found.findings, off_topic), found


def _assess(lease: Lease, analysis: Job, features: "grading.Features") -> None:
    judgement = _judge(lease, features)
    with _finishing_with_features(lease, features):
        if analysis != lease.job:
            parts.close(analysis)
        scoring.record_assessment(analysis, *judgement)
        if features.heard_for and not features.was_heard_for(_language(lease)):
            # A teacher added a language while the sound was being heard.
            jobs.enqueue(lease.submission, Job.Kind.RESCORE)


def _analyse_again(
    lease: Lease, on_progress: OnProgress, old: "grading.Features | None" = None
) -> "grading.Features":
    with original(lease.submission) as path:
        options = {"language": _language(lease), "limits": recording_limits(), "reuse": old}
        return _call(lease, "grading:analyse", path, on_progress=on_progress, **options)


def rescore(lease: Lease, on_progress: OnProgress) -> None:
    """From the stored features, unless they are lost or a language has been added."""
    features = stored_features.read(str(lease.submission.features))
    if features is None or (
        lease.submission.original and not features.was_heard_for(_language(lease))
    ):
        _assess(lease, lease.job, _analyse_again(lease, on_progress, features))
        return
    judgement = _judge(lease, features)
    with lease.finishing():
        scoring.record_assessment(lease.job, *judgement)


def rebuild(lease: Lease, on_progress: OnProgress) -> None:
    """Makes again the parts of the features that are lost or out of date."""
    submission = lease.submission
    features = stored_features.to_rebuild(submission)
    if not submission.original:
        with lease.finishing():
            return
    if features is None or versions.outdated(features.made_by):
        features = _analyse_again(lease, on_progress, features)
    with _finishing_with_features(lease, features):
        scoring.rescore_unreleased(Submission.objects.filter(pk=submission.pk))
        mark_stale([submission.assignment.course])

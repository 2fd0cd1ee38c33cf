"""The jobs that lead to an assessment: in one pass, in blocks, or from stored features."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.core.files.base import ContentFile

import grading
from cies_app.conf import setting
from cies_app.models import Job
from cies_app.services import scoring
from cies_app.services.hand_in import recording_limits
from cies_app.storage import private_storage
from cies_app.workers import judging, parts
from cies_app.workers.engine import engine_for
from cies_app.workers.engine_child import EngineFault
from cies_app.workers.files import kept_original
from cies_app.workers.leases import Lease
from cies_app.workers.storing import finishing_with, stored

STANDSTILL_SECONDS = 15 * 60

OnProgress = Callable[[float], None]


def _call(lease: Lease, function: str, *arguments: Any, **options: Any) -> Any:
    return engine_for(lease.job).call(
        function, *arguments, patience_seconds=STANDSTILL_SECONDS, **options
    )


def analyse(lease: Lease, on_progress: OnProgress) -> None:
    language = lease.submission.assignment.current_criteria().criteria.language or "en"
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
    blocks, lost = [], []
    for block in parts.blocks_of(whole):
        if block.result and private_storage.exists(str(block.result)):
            with block.result.open("rb") as file:
                blocks.append(file.read())
        else:
            lost.append(block)
    if lost:
        parts.redo(lease, lost)
        return
    with _planning_again_if_stale(lease) as plan:
        _assess(lease, whole, _call(lease, "grading.blocks:gather", plan, blocks))


@contextmanager
def _planning_again_if_stale(lease: Lease) -> Iterator[Any]:
    """During an upgrade, workers of two versions can meet in one analysis."""
    try:
        yield parts.plan_of(lease.whole)
    except EngineFault as fault:
        if fault.kind != "StalePlan":
            raise
        parts.plan_again(lease)


def _assess(lease: Lease, analysis: Job, features: "grading.Features") -> None:
    judgement = judging.judge(lease.submission, features)
    with finishing_with(lease, features=ContentFile(features.to_bytes(), name="features")):
        if analysis != lease.job:
            parts.close(analysis)
        scoring.record_assessment(analysis, *judgement)


def rescore(lease: Lease, on_progress: OnProgress) -> None:
    """From the stored features, so that nothing is decoded again."""
    with lease.submission.features.open("rb") as file:
        features = grading.Features.from_bytes(file.read())
    judgement = judging.judge(lease.submission, features)
    with lease.finishing():
        scoring.record_assessment(lease.job, *judgement)

"""The rows of an analysis in blocks: one job for each block, and a last one that gathers them.

Each change holds the lock of the whole analysis, so exactly one block finds itself the last.
"""

import json
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from cies_app.models import Job
from cies_app.services.jobs import wake_on_commit
from cies_app.workers.runtime.leases import Lease

KIND_OF_CHANNEL = {"picture": Job.Kind.PICTURE_BLOCK, "sound": Job.Kind.SOUND_BLOCK}
# The finished blocks of an analysis that was set aside wait this long for another try.
KEPT_FOR = timedelta(days=3)


def blocks_of(whole: Job) -> QuerySet[Job]:
    return Job.objects.filter(parent=whole, block__isnull=False).order_by("block")


def plan_of(whole: Job) -> dict[str, Any]:
    return json.loads(whole.plan)["plan"]


@transaction.atomic
def split(lease: Lease, asked: dict[str, Any], plan: dict[str, Any]) -> None:
    """`asked` is the options that the plan was made with."""
    lease.hand_to_parts(json.dumps({"asked": asked, "plan": plan}))
    _add_missing(lease.job, plan)


def resume(lease: Lease, asked: dict[str, Any]) -> bool:
    """Go on from the finished blocks of a try that was set aside, if the same is asked now."""
    tries = _given_up().filter(submission=lease.submission)
    # Asked first, since even a transaction that only reads takes SQLite's one write lock.
    return tries.exists() and _adopt_blocks(lease, asked, tries)


@transaction.atomic
def _adopt_blocks(lease: Lease, asked: dict[str, Any], tries: QuerySet[Job]) -> bool:
    for earlier in tries.select_for_update(no_key=True):
        if json.loads(earlier.plan)["asked"] == asked and blocks_of(earlier).exists():
            lease.hand_to_parts(earlier.plan)
            blocks_of(earlier).update(parent=lease.job)
            Job.objects.filter(pk=earlier.pk).update(plan="")
            _add_missing(lease.job, plan_of(earlier))
            return True
    return False


def _add_missing(whole: Job, plan: dict[str, Any]) -> None:
    done = set(blocks_of(whole).values_list("block", flat=True))
    seconds = [block["end"] - block["start"] for block in plan["blocks"]]
    for index, block in enumerate(plan["blocks"]):
        if index not in done:
            kind = KIND_OF_CHANNEL[block["channel"]]
            _add(whole, kind, block=index, weight=seconds[index] / sum(seconds))
    _gather_if_complete(whole)


def finish_block(lease: Lease, result: str) -> None:
    with lease.finishing():
        Job.objects.filter(pk=lease.job.pk).update(result=result)
        _gather_if_complete(lease.whole)


def redo(gathering: Lease, lost: list[Job]) -> None:
    """Blocks whose results are gone, as after a restore."""
    with gathering.finishing():
        for block in lost:
            _add(gathering.whole, block.kind, block=block.block, weight=block.weight)
        Job.objects.filter(pk__in=[job.pk for job in (gathering.job, *lost)]).delete()


def plan_again(part: Lease) -> None:
    with part.finishing():
        whole = part.whole
        Job.objects.filter(parent=whole).delete()
        Job.objects.filter(pk=whole.pk).update(plan="")
        Lease(whole).fail("Its blocks came from different versions of CIES.")


def close(whole: Job) -> None:
    """In the transaction that ends the gathering."""
    with Lease(whole).finishing():
        _forget(Job.objects.filter(submission=whole.submission, kind=Job.Kind.ANALYSE))


def _given_up() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.FAILED).exclude(plan="")


def discard_abandoned() -> None:
    given_up = _given_up().filter(finished_at__lt=timezone.now() - KEPT_FOR)
    # Asked first, since even a deletion of no row takes SQLite's one write lock.
    if given_up.exists():
        with transaction.atomic():
            _forget(given_up)


def _forget(analyses: QuerySet[Job]) -> None:
    Job.objects.filter(parent__in=analyses).delete()
    analyses.update(plan="")


def _gather_if_complete(whole: Job) -> None:
    if not blocks_of(whole).exclude(state=Job.State.DONE).exists():
        _add(whole, Job.Kind.GATHER)


def _add(whole: Job, kind: str, **fields: Any) -> None:
    Job.objects.create(parent=whole, submission=whole.submission, kind=kind, **fields)
    wake_on_commit(kind)

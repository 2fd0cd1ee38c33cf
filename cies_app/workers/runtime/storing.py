"""Storing what an attempt made. Its files bear its lease's mark, so no rival writes over them."""

import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePath
from uuid import UUID

from django.core.files import File

from cies_app.fault_logging import describe
from cies_app.models import Comment, Job, Submission
from cies_app.models.submissions import submission_path
from cies_app.storage import private_storage
from cies_app.workers.runtime.leases import Lease, LeaseLost

logger = logging.getLogger(__name__)

MARK = re.compile(r"-([0-9a-f]{12})(\.|$)")


def _mark(token: UUID | None) -> str:
    return token.hex[:12] if token else ""


@contextmanager
def stored(lease: Lease, content: File) -> Iterator[str]:
    """Yields the name for a row to take. Enter it before the transaction, which so stays short."""
    given = PurePath(str(content.name))
    marked = f"{given.stem}-{_mark(lease.job.lease_token)}{given.suffix}"
    name = private_storage.save(submission_path(lease.submission, marked), content)
    try:
        yield name
    except LeaseLost:
        private_storage.delete(name)
        raise


@contextmanager
def finishing_with(lease: Lease, **files: File) -> Iterator[None]:
    """`lease.finishing()`, which also gives the submission these files, by field name."""
    with ExitStack() as stack:
        names = {field: stack.enter_context(stored(lease, file)) for field, file in files.items()}
        with lease.finishing():
            Submission.objects.filter(pk=lease.submission.pk).update(**names)
            yield


def discard_strays(submission: Submission) -> None:
    """What failed, killed or overtaken attempts stored.

    The database decides, since a commit whose answer was lost looks like a failure. The order of
    the questions matters: an attempt that has ended by the second has committed by the third.
    """
    folder = submission_path(submission, "original").rpartition("/")[0]
    try:
        names = private_storage.listdir(folder)[1]
        jobs = Job.objects.filter(submission=submission)
        at_work = {_mark(token) for token in jobs.values_list("lease_token", flat=True)}
        row = Submission.objects.filter(pk=submission.pk)
        taken = {
            *jobs.values_list("result", flat=True),
            *Comment.objects.filter(submission=submission).values_list("recording", flat=True),
            *(row.values_list("playback", "poster", "slide_pictures", "features").first() or ()),
        }
        for name in names:
            mark = MARK.search(name)
            if mark and mark[1] not in at_work and f"{folder}/{name}" not in taken:
                private_storage.delete(f"{folder}/{name}")
    except (FileNotFoundError, NotImplementedError):
        return
    except Exception as fault:
        logger.warning("Stray files of %s may be left: %s", submission.pk, describe(fault))

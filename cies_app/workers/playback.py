"""The job that makes what browsers are served: a copy without the original's tags, and a poster."""

from collections.abc import Callable
from contextlib import ExitStack

from django.core.files import File

from cies_app.models import Submission
from cies_app.services.hand_in import recording_limits
from cies_app.workers.files import finishing_with, on_disk, scratch_folder
from cies_app.workers.leases import Lease
from grading.media.playback import write_playback_copy, write_poster
from grading.media.probe import probe


def prepare_playback(lease: Lease, on_progress: Callable[[float], None]) -> None:
    submission = lease.job.submission
    with on_disk(submission.original) as path, scratch_folder() as folder, ExitStack() as opened:
        found = probe(path, recording_limits())
        copy = write_playback_copy(path, found, folder)
        made = {"playback": copy.path}
        if write_poster(path, found, poster := folder / "poster.jpg"):
            made["poster"] = poster
        files = {field: File(opened.enter_context(file.open("rb"))) for field, file in made.items()}
        with finishing_with(lease, **files):
            Submission.objects.filter(pk=submission.pk).update(playback_type=copy.content_type)

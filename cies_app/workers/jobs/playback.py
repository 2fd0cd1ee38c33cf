"""The job that makes what browsers are served: a copy without the original's tags, and a poster."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from django.core.files import File

from cies_app.models import Submission
from cies_app.services.hand_in import recording_limits
from cies_app.workers.runtime.engine import engine_for
from cies_app.workers.runtime.files import original, scratch_folder
from cies_app.workers.runtime.leases import Lease
from cies_app.workers.runtime.storing import finishing_with

PATIENCE_SECONDS = 600
# Enough for a 4K transcode at a low priority on a busy machine.
PATIENCE_PER_SECOND = 20


def prepare_playback(lease: Lease, on_progress: Callable[[float], None]) -> None:
    submission = lease.submission
    call = partial(
        engine_for(lease.job).call,
        patience_seconds=PATIENCE_SECONDS,
        on_progress=on_progress,
        reports_progress=False,
    )
    with original(submission) as path, scratch_folder() as folder, ExitStack() as opened:
        found = call("grading.media.probe:probe", path, recording_limits())
        copy = call(
            "grading.media.playback:write_playback_copy",
            *(path, found, folder),
            patience_seconds=PATIENCE_SECONDS + PATIENCE_PER_SECOND * found.seconds,
        )
        made, size = {"playback": copy.path}, copy.path.stat().st_size
        if call("grading.media.playback:write_poster", path, found, folder / "poster.jpg"):
            made["poster"] = folder / "poster.jpg"
        files = {field: File(opened.enter_context(file.open("rb"))) for field, file in made.items()}
        with finishing_with(lease, **files):
            Submission.objects.filter(pk=submission.pk).update(
                playback_type=copy.content_type, playback_size=size
            )

"""The jobs for spoken comments: first a copy that every browser plays, and then the transcript."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from django.core.files import File
from django.db import transaction

from cies_app.models import Comment, Job
from cies_app.services import jobs
from cies_app.services.recordings import spoken_comments
from cies_app.workers.runtime.engine import engine_for
from cies_app.workers.runtime.files import on_disk, scratch_folder
from cies_app.workers.runtime.leases import Lease
from cies_app.workers.runtime.storing import stored
from grading.errors import RefusedRecording

PATIENCE_SECONDS = 10 * 60
# A teacher may speak these whatever the students are to speak.
LANGUAGES = "en,zh"


def copy_comments(lease: Lease, on_progress: Callable[[float], None]) -> None:
    """It runs no model, so a comment can be played while its transcript waits."""
    waiting = Comment.objects.filter(submission=lease.submission, voice=Comment.Voice.PREPARING)
    for comment in waiting:
        try:
            _copy(lease, comment)
        except RefusedRecording:
            spoken_comments.give_up_on(comment)
    with lease.finishing():
        jobs.enqueue(lease.submission, Job.Kind.TRANSCRIBE)


def _copy(lease: Lease, comment: Comment) -> None:
    call = partial(engine_for(lease.job).call, patience_seconds=PATIENCE_SECONDS)
    with on_disk(comment.recording) as path, scratch_folder() as folder:
        found = call("grading.media.probe:probe", path, spoken_comments.LIMITS)
        if not found.has_audio:
            return spoken_comments.give_up_on(comment)
        sound = replace(found, video_stream=None)
        copy = call("grading.media.playback:write_playback_copy", path, sound, folder).path
        with (
            copy.open("rb") as content,
            stored(lease, File(content, f"comment-{comment.key.hex}.m4a")) as name,
            transaction.atomic(),
        ):
            # Raises if the job is another worker's by now, who would take the file for a stray.
            lease.renew(0)
            spoken_comments.keep_copy(comment, name, copy.stat().st_size)
    return None


def transcribe_comments(lease: Lease, on_progress: Callable[[float], None]) -> None:
    submission = lease.submission
    taught_in = submission.assignment.current_criteria().criteria.language
    languages = ",".join(filter(None, [LANGUAGES, taught_in]))
    playable = Comment.objects.filter(submission=submission, voice=Comment.Voice.READY)
    for comment in playable.filter(transcript=Comment.Transcript.PENDING):
        text = ""
        # A refusal would end the job for good, and leave the later comments without transcripts.
        with suppress(RefusedRecording), on_disk(comment.recording) as path:
            text = engine_for(lease.job).call(
                *("grading.pipeline.dictation:words_in", path, languages),
                patience_seconds=PATIENCE_SECONDS,
                on_progress=on_progress,
            )
        spoken_comments.keep_transcript(comment, text)
    with lease.finishing():
        return

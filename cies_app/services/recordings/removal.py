"""Deleting work that workers may be busy with."""

from django.db import transaction
from django.db.models import QuerySet

from cies_app.models import Comment, Job, Submission, Upload
from cies_app.services.queue_entries.attempt_rules import refreshed_once
from cies_app.services.recordings import pending_deletions

RECORDING_FILES = ("original", "playback", "poster", "slide_pictures")


def locked(submissions: QuerySet[Submission]) -> list[Submission]:
    """Those that still match once nobody else can change them, with what a worker just added."""
    keys = list(submissions.values_list("pk", flat=True))
    # Jobs before submissions, as a worker takes them, or each would wait for the other.
    for rows in (Job.objects.filter(submission__in=keys), Submission.objects.filter(pk__in=keys)):
        list(rows.select_for_update().order_by("pk").values("pk"))
    return list(submissions.filter(pk__in=keys).select_related("assignment__course"))


def delete(held: list[Submission]) -> None:
    """`held` comes from `locked`, in the same transaction."""
    keys = [each.pk for each in held]
    with refreshed_once():
        # An upload that a crash left unsettled would bring its submission back.
        Upload.objects.filter(pk__in=keys).delete()
        Submission.objects.filter(pk__in=keys).delete()


@transaction.atomic
def delete_recordings(held: list[Submission]) -> None:
    """As `delete`, but only what can be played or looked at goes."""
    files = (getattr(each, name) for each in held for name in RECORDING_FILES)
    pending_deletions.delete_on_commit(str(file) for file in files if file)
    rows = Submission.objects.filter(pk__in=[each.pk for each in held])
    rows.update(**dict.fromkeys(RECORDING_FILES, ""))
    spoken = Comment.objects.filter(submission__in=rows).exclude(recording="")
    pending_deletions.delete_on_commit(spoken.values_list("recording", flat=True))
    spoken.update(voice=Comment.Voice.DELETED, recording="", recording_size=0)

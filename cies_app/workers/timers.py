"""Keeping jobs and housekeeping going when the clock has stepped back."""

from cies_app.models import Job, Leftover, Notice, TeachingUnit, Turn, Worker
from cies_app.services.mail import outbox
from cies_app.services.recordings import pending_deletions
from cies_app.services.shared.clock import pull_back
from cies_app.workers.runtime.leases import MAX_RETRY_DELAY


def follow_the_clock() -> None:
    jobs = Job.objects.filter(state=Job.State.WAITING)
    pull_back(jobs.filter(error=""), "not_before")
    pull_back(jobs, "not_before", MAX_RETRY_DELAY)
    # Their work rests for a while after a failure.
    resting = Job.objects.filter(kind__in=[Job.Kind.TRAIN, Job.Kind.REBUILD])
    pull_back(resting, "finished_at")
    pull_back(Turn.objects.all(), "taken_at")
    pull_back(Worker.objects.all(), "seen_at")
    pull_back(TeachingUnit.objects.all(), "swept_at")
    pull_back(Leftover.objects.all(), "not_before", pending_deletions.RETRY_AFTER)
    letters = Notice.objects.filter(state=Notice.State.WAITING)
    pull_back(letters.filter(attempts=0), "not_before")
    for attempts, delay in enumerate(outbox.RETRY_DELAYS, 1):
        pull_back(letters.filter(attempts=attempts), "not_before", max(delay, outbox.CLAIM))

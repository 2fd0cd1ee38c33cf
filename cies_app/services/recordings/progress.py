"""How far the work on a submission has come, in terms that give no verdict away."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, TextChoices
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import Role, User
from cies_app.models import Job, Submission
from cies_app.services import access, jobs, quotas
from cies_app.services.jobs import scheduling
from cies_app.services.recordings import rebuilding

State = Submission.State

# How soon an open page asks again: at the head of the line, and at the latest.
CHECK_POLL_SECONDS, POLL_SECONDS, LONGEST_POLL_SECONDS = 0.5, 1.5, 60


class Phase(TextChoices):
    """A state as the student knows it: whether the teacher has decided does not show."""

    WAITING = "waiting", _("Waiting for analysis")
    ANALYSING = "analysing", _("Being analysed")
    WITH_TEACHER = "with_teacher", _("With your teacher")
    RELEASED = "released", _("Graded")
    REFUSED = "refused", _("Not accepted")
    # A practice run ends in one of these.
    ADVISED = "advised", _("Advice ready")
    UNANALYSED = "unanalysed", _("Could not be analysed")


def phase_of(submission: Submission) -> Phase:
    if submission.state in Phase.values:
        return Phase(submission.state)
    if submission.practice:
        return Phase.UNANALYSED if submission.state == State.FAILED else Phase.ADVISED
    return Phase.WITH_TEACHER


@dataclass(frozen=True)
class Progress:
    phase: Phase
    # Of the analysis, from 0 to 1.
    share: float
    # Why the analysis waits, if the workers say.
    stage: str
    # Why it waits, where a quota is spent.
    delay: str
    # In the line for analysis, from 1. Only its student is told.
    place: int | None
    # The quick check of the recording is still to come.
    checking: bool
    playable: bool
    sound_only: bool
    playback_failed: bool
    # At the end of its retention period.
    deleted: bool

    @property
    def place_note(self) -> str:
        note = _("Your recording is number %(place)d in the line for analysis.")
        return note % {"place": self.place} if self.place else ""

    @property
    def in_analysis(self) -> bool:
        return self.phase in (Phase.WAITING, Phase.ANALYSING)

    @property
    def awaits_playback(self) -> bool:
        never = self.playback_failed or self.deleted or self.phase == Phase.REFUSED
        return not (self.playable or never)


def _latest_jobs(submission: Submission) -> dict[str, Job]:
    def read() -> dict[str, Job]:
        whole = Job.objects.filter(submission=submission, parent=None).defer("plan")
        return {job.kind: job for job in whole.order_by("pk")}

    return access.remembered(("jobs", submission.pk), read)


def _failed_kinds(latest: dict[str, Job]) -> set[str]:
    return {kind for kind, job in latest.items() if job.state == Job.State.FAILED}


def _is_under_way(job: Job) -> bool:
    held_up = job.stage == Job.Stage.MODELS_UNAVAILABLE
    return job.state in Job.UNFINISHED and not held_up


def _seconds_until_news(own: list[Job], place: int | None) -> float:
    """Longer for each job ahead in the line, or a class's open receipts would swamp the site."""
    if not own:
        return POLL_SECONDS
    waiting = Job.objects.filter(course=own[0].course_id, state=Job.State.WAITING)
    earlier = waiting.filter(pk__lt=min(job.pk for job in own))
    ahead = dict(earlier.values_list("kind").annotate(Count("pk")))
    if place:
        ahead[Job.Kind.ANALYSE] = place - 1
    waits = [
        (CHECK_POLL_SECONDS if job.kind == Job.Kind.PREVIEW else POLL_SECONDS)
        + POLL_SECONDS * (ahead.get(job.kind, 0) if job.state == Job.State.WAITING else 0)
        for job in own
    ]
    return min(*waits, LONGEST_POLL_SECONDS)


def progress_of(user: User, submission: Submission) -> Progress:
    access.require_sight(user, submission)
    latest = _latest_jobs(submission)
    analysis, preview = latest.get(Job.Kind.ANALYSE), latest.get(Job.Kind.PREVIEW)
    delay = quotas.cause_of_wait(submission) if submission.state == State.WAITING else ""
    in_line = submission.state == State.WAITING and submission.student_id == user.pk and not delay
    return Progress(
        phase=phase_of(submission),
        share=analysis.progress if analysis else 0,
        stage=analysis.get_stage_display() if analysis else "",
        delay=delay,
        place=scheduling.place_of(analysis) if analysis and in_line else None,
        checking=preview is not None and _is_under_way(preview),
        playable=bool(submission.playback) and submission.playback_size != rebuilding.LOST,
        sound_only=submission.playback_type.startswith("audio/"),
        playback_failed=Job.Kind.PLAYBACK in _failed_kinds(latest),
        deleted=not submission.original,
    )


def when_to_ask_again(submission: Submission, progress: Progress) -> float:
    """In seconds."""
    if progress.delay and not (progress.checking or progress.awaits_playback):
        return LONGEST_POLL_SECONDS
    under_way = list(filter(_is_under_way, _latest_jobs(submission).values()))
    return _seconds_until_news(under_way, progress.place)


def failed_work(teacher: User, submission: Submission) -> set[str]:
    """The kinds of job that the workers gave up on and that are still worth another try."""
    access.require(Role.TEACHER, teacher, submission.assignment.course)
    access.require_sight(teacher, submission)
    worth_trying = {
        Job.Kind.ANALYSE: submission.state == State.FAILED,
        Job.Kind.PLAYBACK: submission.state != State.REFUSED and bool(submission.original),
        Job.Kind.RESCORE: submission.state in (State.ASSESSED, State.DECIDED),
        Job.Kind.COMMENT_COPY: bool(submission.original),
        Job.Kind.TRANSCRIBE: bool(submission.original),
    }
    return {
        kind for kind in _failed_kinds(_latest_jobs(submission)) if worth_trying.get(Job.Kind(kind))
    }


@transaction.atomic
def try_again(teacher: User, submission: Submission) -> None:
    current = Submission.objects.select_for_update(no_key=True).get(pk=submission.pk)
    for kind in failed_work(teacher, current):
        if kind == Job.Kind.ANALYSE:
            current.move_to(State.WAITING)
        jobs.enqueue(current, Job.Kind(kind))

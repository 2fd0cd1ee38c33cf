"""Giving a tick, and taking it back."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Assessment, Job, PointFinding, PointStatus, Submission, Tick
from cies_app.models.submissions import submissions_changed
from cies_app.services import audit, jobs, scoring
from cies_app.services.marking.marks import marks_on
from cies_app.services.marking.stale_check import Seen, StalePage, locked
from grading.findings import Passage
from grading.runtime.serialization import to_plain

STATUSES = (PointStatus.COVERED, PointStatus.CONTRADICTED, PointStatus.MISSING)
# A page gives a passage's time rounded.
SAME_START_SECONDS = 0.011


@transaction.atomic
def tick(
    teacher: User, submission: Submission, key: str, status: str, seconds: float | None = None
) -> Tick:
    """With `seconds`, the passage is the one at that time. Without, it stays as it is shown."""
    current = locked(teacher, submission)
    row = _finding(current, key)
    if status not in STATUSES:
        raise ValidationError({"status": _("Say whether the point is made, or not, or wrong.")})
    independent = marks_on(current).sealed
    earlier = Tick.objects.filter(submission=current, key=key)
    in_sight = earlier.filter(teacher=teacher) if independent else earlier
    picked = in_sight.filter(picked=True).last()
    if seconds is not None:
        passage = _passage_at(current, row, seconds)
    else:
        passage = picked.passage if picked else _as_found(row, status, current.verdict_hidden)
    earlier.filter(teacher=teacher).delete()
    is_read = passage in row.finding.passages or not passage.quote
    given = Tick.objects.create(
        submission=current,
        assignment_id=current.assignment_id,
        key=key,
        status=status,
        teacher=teacher,
        teacher_name=get_adapter().name_of(teacher),
        proposed=row.status,
        blind=current.verdict_hidden,
        independent=independent,
        stored_passage=to_plain(passage),
        picked=seconds is not None or picked is not None,
        read_against=row.finding.point if is_read else "",
    )
    if not is_read:
        jobs.enqueue(current, Job.Kind.READ_TICKS)
    _take_effect(teacher, current, key)
    return given


@transaction.atomic
def untick(teacher: User, submission: Submission, key: str) -> None:
    """Takes back the teacher's own tick. One that is gone already is no error."""
    current = locked(teacher, submission)
    if Tick.objects.filter(submission=current, key=key, teacher=teacher).delete()[0]:
        _take_effect(teacher, current, key)


def past_ticks(submission: Submission, seen: Seen) -> Seen:
    """A page still holds where only ticks have come since, and have left the verdict as it was."""
    if seen.assessment in (None, submission.assessment_id):
        return seen
    since = Assessment.objects.filter(submission=submission, pk__gte=seen.assessment)
    shown, *later = [*since.order_by("pk").values("pk", "job", "verdict")] or [{}]
    holds = later and shown["pk"] == seen.assessment and shown["verdict"] == later[-1]["verdict"]
    if holds and not any(each["job"] for each in later):
        return replace(seen, assessment=later[-1]["pk"])
    return seen


def _finding(current: Submission, key: str) -> PointFinding:
    if current.withdrawn:
        raise StalePage(_("This hand-in is withdrawn, so it cannot be graded."))
    if row := PointFinding.objects.filter(submission=current, key=key).first():
        return row
    raise StalePage(_("The points have changed since you opened this page. Reload it."))


def _as_found(row: PointFinding, status: str, unseen: bool) -> Passage:
    """CIES's passage, unless a teacher who never saw it has heard the point where CIES did not."""
    if unseen and status not in (row.status, PointStatus.MISSING):
        return Passage("")
    shown = (each for each in row.finding.passages if each.quote == row.quote)
    return next((each for each in shown if each.on_slide == row.on_slide), Passage(""))


def _passage_at(current: Submission, row: PointFinding, seconds: float) -> Passage:
    """One that the judge has read, if it starts then, and else the sentence under way."""
    # Here, so that a web process loads numpy only once a teacher picks a passage.
    from grading.content.sentences import split_words
    from grading.features import HeardWord

    assert current.assessment
    result = current.assessment.findings
    if not 0 <= seconds <= result.media.seconds + 1:
        raise ValidationError({"seconds": _("This time is outside the recording.")})
    for passage in other_passages(row):
        if abs((passage.start or 0) - seconds) < SAME_START_SECONDS:
            return passage
    sentences = split_words([HeardWord(w.word, w.start, w.end, 1) for w in result.transcript])
    if not sentences:
        raise ValidationError({"seconds": _("No speech was found.")})
    begun = [each for each in sentences if each.words[0].start <= seconds + SAME_START_SECONDS]
    said = begun[-1] if begun else sentences[0]
    read = (each for each in row.finding.passages if each.quote == said.text and not each.on_slide)
    return next(read, Passage(said.text, said.start, said.end))


def other_passages(row: PointFinding) -> list[Passage]:
    """Those that the judge read, the likeliest first, and one for each start."""
    by_start: dict[float | None, Passage] = {}
    for passage in sorted(row.finding.passages, key=lambda each: each.quote != row.quote):
        if passage.quote and passage.start is not None:
            by_start.setdefault(passage.start, passage)
    return list(by_start.values())


def _take_effect(teacher: User, current: Submission, key: str) -> None:
    if not scoring.reassess(current):
        # The overview counts a tick that moves no assessment too, such as one on released work.
        submissions_changed.send(Submission, owners={current.owner})
    jobs.enqueue_for_point(current.assignment.course, key)
    if current.state == Submission.State.RELEASED:
        audit.record(teacher, "changed_released_tick", current)

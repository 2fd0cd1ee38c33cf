"""A teacher withdraws a hand-in, moves it, makes it count, or asks for a new recording.

Each can be undone, and doing it twice is doing it once.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import (
    Appeal,
    Assignment,
    Comment,
    ImportEntry,
    MarkingEvent,
    Notice,
    Submission,
)
from cies_app.models.submissions import HANDED_IN
from cies_app.services import access, audit
from cies_app.services.course_model.auto_training import mark_stale
from cies_app.services.hand_in import next_attempt
from cies_app.services.mail import notices
from cies_app.services.marking import history
from cies_app.services.marking.stale_check import require_marker
from cies_app.services.marking.totals.recalculation import recalculate
from cies_app.services.queue_entries.attempt_rules import (
    HAS_THE_GRADE,
    refreshed_once,
    usable_after,
)
from cies_app.services.scoring import rescore_unreleased
from cies_app.services.shared.text import checked_text
from cies_app.services.ticking.relearning import relearn_ticked_points
from cies_app.signals import grade_released

Kind = MarkingEvent.Kind
State = Submission.State

MAX_REQUEST_CHARACTERS = 2000
AUDITED_AS = {
    Kind.WITHDRAWN: "withdrew_hand_in",
    Kind.RESTORED: "restored_hand_in",
    Kind.MOVED: "moved_hand_in_to",
    Kind.CHOSEN: "chose_attempt",
    Kind.UNCHOSEN: "unchose_attempt",
    Kind.REQUESTED: "requested_recording",
    Kind.REQUEST_CANCELLED: "cancelled_request",
}


def withdraw(teacher: User, submission: Submission) -> None:
    """Nothing is deleted. A released grade is taken back with it."""
    with _changing(teacher, submission) as current:
        if not current.withdrawn:
            _change(teacher, current, Kind.WITHDRAWN, withdrawn=True, state=_unreleased(current))


def restore(teacher: User, submission: Submission) -> None:
    with _changing(teacher, submission) as current:
        if current.withdrawn:
            state = State.RELEASED if current.released_at else current.state
            _change(teacher, current, Kind.RESTORED, withdrawn=False, state=state)


def move(teacher: User, submission: Submission, student: User) -> None:
    """It becomes their newest attempt. Its grade and comments wait to be released to them."""
    with _changing(teacher, submission) as current:
        access.require(Role.STUDENT, student, current.assignment.course)
        if current.student_id == student.pk:
            return
        audit.record(teacher, "moved_hand_in_from", current)
        # These are the first student's own, and must not reach the second.
        Appeal.objects.filter(submission=current).delete()
        Notice.objects.filter(submission=current).delete()
        Comment.objects.filter(submission=current).update(released=False)
        ImportEntry.objects.filter(submission=current).update(student=student)
        _change(
            *(teacher, current, Kind.MOVED),
            student=student,
            attempt=next_attempt(student, current.assignment),
            state=_unreleased(current),
            released_at=None,
            released_by=None,
            withdrawn=False,
            chosen=False,
            request="",
        )
        # The two students' accommodations may differ.
        rescore_unreleased(Submission.objects.filter(pk=current.pk))
        notices.handed_in(current)


def choose(teacher: User, submission: Submission) -> None:
    """It counts from now on, whatever the student hands in later."""
    with _changing(teacher, submission) as current:
        _require_not_withdrawn(current)
        if current.state == State.REFUSED:
            raise ValidationError(_("This file could not be used, so it cannot count."))
        if not current.chosen:
            _unchoose_all(teacher, current)
            # A replacement would no longer count.
            for asked in _attempts(current).exclude(request=""):
                _change(teacher, asked, Kind.REQUEST_CANCELLED, request="")
            _change(teacher, current, Kind.CHOSEN, chosen=True)


def unchoose(teacher: User, submission: Submission) -> None:
    with _changing(teacher, submission) as current:
        if current.chosen:
            _change(teacher, current, Kind.UNCHOSEN, chosen=False)


def request_recording(teacher: User, submission: Submission, message: str) -> None:
    """The attempt is given back, and the next usable one counts, even after the cut-off."""
    with _changing(teacher, submission) as current:
        _require_not_withdrawn(current)
        if obstacle := current.assignment.course.obstacle:
            raise ValidationError(obstacle)
        if not (message := checked_text("message", message, MAX_REQUEST_CHARACTERS)):
            raise ValidationError({"message": _("Tell the student what to do differently.")})
        if message == current.request:
            return
        if Submission.objects.filter(usable_after(), pk=current.pk).exists():
            newer = _("The student has handed in a newer recording. Look at it first.")
            raise ValidationError(newer)
        _unchoose_all(teacher, current)
        event = _change(teacher, current, Kind.REQUESTED, message, request=message)
        notices.recording_requested(current, event.pk)


def cancel_request(teacher: User, submission: Submission) -> None:
    with _changing(teacher, submission) as current:
        if current.request:
            _change(teacher, current, Kind.REQUEST_CANCELLED, request="")


@contextmanager
def _changing(teacher: User, submission: Submission) -> Iterator[Submission]:
    """Under the lock that a hand-in takes, so that the student's attempts stay as they are read."""
    require_marker(teacher, submission)
    with transaction.atomic():
        Assignment.objects.select_for_update(no_key=True).get(pk=submission.assignment_id)
        current = Submission.objects.select_for_update(no_key=True).get(pk=submission.pk)
        graded = _attempts(current).filter(HAS_THE_GRADE)
        before = graded.first()
        first_owner = current.student_id
        with refreshed_once():
            yield current
            # Whose work it is, and what it replaces, decide how late it is.
            recalculate(current.assignment, {first_owner, current.student_id})
        # To a host that hears only of releases, another attempt's grade is a correction.
        if (after := graded.first()) and after != before:
            grade_released.send(Submission, submission=after, decision=after.decision)


def _attempts(current: Submission) -> QuerySet[Submission]:
    own = {"assignment": current.assignment_id, "student": current.student_id}
    return Submission.objects.filter(HANDED_IN, **own)


def _require_not_withdrawn(current: Submission) -> None:
    if current.withdrawn:
        raise ValidationError(_("This hand-in is withdrawn. Put it back first."))


def _unreleased(current: Submission) -> str:
    return State.DECIDED if current.state == State.RELEASED else current.state


def _unchoose_all(teacher: User, current: Submission) -> None:
    for each in _attempts(current).filter(chosen=True):
        _change(teacher, each, Kind.UNCHOSEN, chosen=False)


def _change(
    teacher: User, current: Submission, kind: Kind, detail: str = "", **fields: Any
) -> MarkingEvent:
    if fields.get("state", current.state) != current.state:
        # The course's model learns from released grades.
        mark_stale([current.assignment.course])
    if fields.get("withdrawn", current.withdrawn) != current.withdrawn:
        relearn_ticked_points(current)
    Submission.objects.filter(pk=current.pk).update(**fields)
    current.refresh_from_db()
    audit.record(teacher, AUDITED_AS[kind], current)
    event = history.event(teacher, current, kind, detail)
    event.save()
    return event

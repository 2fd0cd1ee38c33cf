"""Takes an assignment's due date from a launch.

Canvas has a date for each student. The earliest is the class's, and a later one is an extension.
"""

from datetime import UTC, datetime

from cies_app.adapter import Role, User, get_adapter
from cies_app.lti import claims
from cies_app.lti.models import Activity
from cies_app.models import Assignment, Extension
from cies_app.services import audit
from cies_app.services.marking.totals.recalculation import recalculate
from cies_app.services.queue_entries.attempt_rules import refreshed_once

OWN, EVERYONES = "cies_due", "cies_all_due"
# Custom parameters. A platform sends back as it is each variable that it cannot fill in.
PARAMETERS = {
    OWN: "$ResourceLink.submission.endDateTime",
    EVERYONES: "$Canvas.assignment.allDueAts.iso8601",
}
GRANTED_BY = "LMS"
YEARS = range(2000, 3000)


@refreshed_once()
def follow(activity: Activity, user: User, role: str, message: claims.Claims) -> None:
    """Inside the transaction that holds the activity and saves it."""
    custom = claims.part(message, claims.LTI + "custom")
    own, everyones = _dates(custom, OWN), _dates(custom, EVERYONES)
    if activity.assignment_id is None or not (own or everyones):
        return
    # A hand-in takes the same lock, so none is marked late by terms that have just changed.
    assignment = Assignment.objects.select_for_update(no_key=True).get(pk=activity.assignment_id)
    # Canvas's list is empty until the course has a student.
    dates = own if role == Role.TEACHER and own and not any(everyones) else everyones
    # Where some have no due date, nobody can be held to one.
    if dates and (due_at := _earliest(dates)) != activity.due_at:
        if due_at and activity.due_at and activity.due_at in dates:
            _keep_for_the_class(assignment, activity.due_at)
        activity.due_at = due_at
        _move(assignment, due_at)
    if role == Role.STUDENT:
        theirs = _earliest(own)
        is_later = theirs and activity.due_at and theirs > activity.due_at
        _extend(assignment, user, theirs if is_later else None)


def _dates(custom: claims.Claims, name: str) -> list[datetime | None]:
    """None stands for no due date. The list is empty if the platform has not said."""
    if not isinstance(custom.get(name), str):
        return []
    try:
        return [_date(each.strip()) for each in custom[name].split(",")]
    except ValueError:
        return []


def _date(text: str) -> datetime | None:
    if not text:
        return None
    time = datetime.fromisoformat(text)
    if time.tzinfo is None or time.year not in YEARS:
        raise ValueError(text)
    # Canvas gives one date with milliseconds and the others without.
    return time.astimezone(UTC).replace(microsecond=0)


def _earliest(dates: list[datetime | None]) -> datetime | None:
    return None if None in dates else min(filter(None, dates), default=None)


def _move(assignment: Assignment, due_at: datetime | None) -> None:
    if due_at == assignment.due_at:
        return
    assignment.due_at = due_at
    if due_at and assignment.closes_at:
        assignment.closes_at = max(assignment.closes_at, due_at)
    assignment.save(update_fields=["due_at", "closes_at"])
    recalculate(assignment)
    audit.record(None, "changed_assignment", assignment)


def _keep_for_the_class(assignment: Assignment, due_at: datetime) -> None:
    """Somebody has been given an earlier date, and only their own launch will tell who."""
    extended = Extension.objects.filter(assignment=assignment).values("student")
    for student in get_adapter().students_in(assignment.course.key).exclude(pk__in=extended):
        _extend(assignment, student, due_at)


def _extend(assignment: Assignment, student: User, due_at: datetime | None) -> None:
    """An extension that a teacher gave here is never cut short."""
    held = Extension.objects.filter(assignment=assignment, student=student).first()
    held = held or Extension(assignment=assignment, student=student, granted_by_name=GRANTED_BY)
    if held.granted_by_name != GRANTED_BY:
        due_at = max(filter(None, (held.due_at, due_at)), default=None)
    if due_at == held.due_at:
        return
    held.due_at = due_at
    if due_at:
        held.save()
    else:
        held.delete()
    recalculate(assignment, [student.pk])
    audit.record(None, "gave_extension" if due_at else "withdrew_extension", assignment, student)

"""A unit's audit log, as its administrator may read it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from cies_app.adapter import User, get_adapter
from cies_app.models import Assignment, AuditEntry, Submission, TeachingUnit
from cies_app.models.submissions import HANDED_IN
from cies_app.services import access, units
from cies_app.services.shared.names import code_of, coded_name

PAGE_SIZE = 50


@dataclass(frozen=True)
class Line:
    entry: AuditEntry
    # Names, or the code that the reader marks a student under.
    actor: str
    student: str
    # The name that the entry keeps, or else that of its assignment while there is one.
    title: str | None


@dataclass(frozen=True)
class LogPage:
    lines: list[Line]
    # The `before` of the next page, if there is one.
    older: int | None


def page_of(
    administrator: User, unit: TeachingUnit, person: User | None = None, before: int | None = None
) -> LogPage:
    """Newest first. With `person`, what they did and what was done with their work."""
    units.require_administrator(administrator, unit)
    entries = AuditEntry.objects.filter(unit=unit).select_related("course", "student")
    if person:
        entries = entries.filter(Q(actor=person) | Q(student=person))
        entries = without_unmasking(entries, administrator, person)
    else:
        # One export logs all of a student's work at once, so a code would stand beside its name.
        taught = access.keys_taught_by(administrator)
        coded = Assignment.objects.filter(course__key__in=taught, anonymous=True).values("course")
        entries = entries.exclude(action="exported_own_work", course__in=coded)
    if before is not None:
        entries = entries.filter(pk__lt=before)
    found = list(entries.order_by("-pk")[: PAGE_SIZE + 1])
    shown = found[:PAGE_SIZE]
    return LogPage(_lines(administrator, shown), shown[-1].pk if found != shown else None)


def nameless_to(reader: User) -> QuerySet[Submission]:
    """The hand-ins that they mark without knowing whose they are."""
    taught = access.keys_taught_by(reader)
    return Submission.objects.filter(
        HANDED_IN, assignment__course__key__in=taught, assignment__anonymous=True
    )


def without_unmasking(
    entries: QuerySet[AuditEntry], reader: User, student: User
) -> QuerySet[AuditEntry]:
    """For a list that is known to be about this student, in which a code would hide nothing."""
    keys = nameless_to(reader).filter(student=student).values_list("pk", flat=True)
    return entries.exclude(subject__in=[f"submission:{key}" for key in keys])


def _key_of(entry: AuditEntry) -> UUID | None:
    kind, _colon, key = entry.subject.partition(":")
    return UUID(key) if kind in ("assignment", "submission") else None


def _lines(reader: User, entries: Collection[AuditEntry]) -> list[Line]:
    keys = list(filter(None, map(_key_of, entries)))
    titles, name_of = _titles(keys), get_adapter().name_of
    nameless = nameless_to(reader).filter(pk__in=keys).values_list("pk", "student", "assignment")
    codes = {key: coded_name(code_of(*owner)) for key, *owner in nameless}
    lines = []
    for entry in entries:
        key = _key_of(entry)
        code = codes.get(key)
        own = entry.serializable_value("actor") == entry.serializable_value("student")
        actor = code if code and own else entry.actor_name
        student = code or (name_of(entry.student) if entry.student else "")
        lines.append(Line(entry, actor, student, entry.subject_name or titles.get(key)))
    return lines


def _titles(keys: Iterable[UUID]) -> dict[UUID | None, str]:
    assignments = Assignment.objects.filter(pk__in=keys).order_by().values_list("pk", "title")
    work = Submission.objects.filter(pk__in=keys).values_list("pk", "assignment__title")
    return dict(assignments.union(work))

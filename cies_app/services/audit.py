"""The log of who saw, changed and released what."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from cies_app.adapter import User, get_adapter
from cies_app.models import Assignment, AuditEntry, Course, Submission, TeachingUnit
from cies_app.services import units

Subject = TeachingUnit | Course | Assignment | Submission


def record(actor: User | None, action: str, subject: Subject, student: User | None = None) -> None:
    """`actor` is None for what CIES does by itself. A submission names its student itself."""
    _entry(actor, action, subject, student).save()


def record_each(actor: User | None, action: str, subjects: Iterable[Subject]) -> None:
    AuditEntry.objects.bulk_create(_entry(actor, action, each, None) for each in subjects)


def _entry(actor: User | None, action: str, subject: Subject, student: User | None) -> AuditEntry:
    within = subject.assignment if isinstance(subject, Submission) else subject
    within = within.course if isinstance(within, Assignment) else within
    course = within if isinstance(within, Course) else None
    return AuditEntry(
        unit_id=course.unit_id if course else within.pk,
        course=course,
        actor_id=actor and actor.pk,
        actor_name=get_adapter().name_of(actor) if actor else "",
        student_id=student.pk if student else getattr(subject, "student_id", None),
        action=action,
        subject=f"{subject._meta.model_name}:{subject.pk}",
    )


def log_of(
    administrator: User, unit: TeachingUnit, person: User | None = None
) -> QuerySet[AuditEntry]:
    """Newest first. With `person`, what they did and what was done with their work."""
    units.require_administrator(administrator, unit)
    entries = AuditEntry.objects.filter(unit=unit).select_related("course", "student")
    if person:
        entries = entries.filter(Q(actor=person) | Q(student=person))
    return entries.order_by("-pk")


def assignment_titles(entries: Iterable[AuditEntry]) -> dict[str, str]:
    """By subject, for the assignments and submissions that still exist."""
    subjects = {
        entry.subject.partition(":")[2]: entry.subject
        for entry in entries
        if entry.subject.startswith(("assignment:", "submission:"))
    }
    assignments = Assignment.objects.filter(pk__in=subjects).order_by().values_list("pk", "title")
    work = Submission.objects.filter(pk__in=subjects).values_list("pk", "assignment__title")
    return {subjects[str(key)]: title for key, title in assignments.union(work)}

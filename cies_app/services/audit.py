"""The log of who saw, changed and released what."""

from collections.abc import Iterable
from typing import Any

from cies_app.adapter import User, get_adapter
from cies_app.models import Assignment, AuditEntry, Course, Submission, TeachingUnit

Subject = TeachingUnit | Course | Assignment | Submission


def record(
    actor: User | None,
    action: str,
    subject: Subject,
    student: User | None = None,
    *,
    name: str = "",
    changes: dict[str, tuple[Any, Any]] | None = None,
) -> None:
    """`actor` is None for what CIES does by itself. A submission names its student itself."""
    entry = _entry(actor, action, subject, student)
    entry.subject_name, entry.changes = name, changes or {}
    entry.save()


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

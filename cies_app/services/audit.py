"""The log of who saw, changed and released what."""

from cies_app.adapter import User
from cies_app.models import Assignment, AuditEntry, Course, Submission, TeachingUnit

Subject = TeachingUnit | Course | Assignment | Submission


def record(actor: User | None, action: str, subject: Subject) -> None:
    """`actor` is None for what CIES does by itself."""
    within = subject.assignment if isinstance(subject, Submission) else subject
    within = within.course if isinstance(within, Assignment) else within
    course = within if isinstance(within, Course) else None
    AuditEntry.objects.create(
        unit_id=course.unit_id if course else within.pk,
        course=course,
        actor=actor,
        action=action,
        subject=f"{subject._meta.model_name}:{subject.pk}",
    )

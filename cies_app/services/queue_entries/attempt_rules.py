"""Which hand-ins are late, which use up an attempt, which one counts, and which has the grade.

The answers are stored, for queues to sort and count. `refresh` works them out, and the receivers
at the end call it in the transaction of every write that could change one.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import BooleanField, Case, Exists, Expression, F, OuterRef, Q, QuerySet, When
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from cies_app.adapter import User
from cies_app.models import Assignment, Extension, Grade, QueueEntry, Submission
from cies_app.models.submissions import HANDED_IN, submissions_changed
from cies_app.services.queue_entries import tallies
from cies_app.services.queue_entries.entries import entry_of, with_findings
from cies_app.services.shared.names import searchable_name
from cies_app.signals import grade_changed

State = Submission.State
Owner = tuple[UUID, Any]

STUDENTS_AT_ONCE = 500
BY_STUDENT = Q(sent_by_name="")
# A recording is taken to be usable until the quick check or the analysis finds otherwise.
# What the verdict is plays no part, or a student could read it from their attempts.
_IN_HAND = Q(state__in=[State.WAITING, State.ANALYSING]) | ~Q(verdict="")
_RELEASED = Q(state=State.RELEASED)
# A teacher who releases a pass has found the recording good enough.
_PASSED = _RELEASED & Q(decision__grade=Grade.QUALIFIED)
UNUSABLE = Q(state=State.REFUSED) | ~Q(request="") | (Q(looks_unusable=True) & ~_PASSED)
USABLE = (_IN_HAND | _RELEASED) & ~UNUSABLE
USES_AN_ATTEMPT = BY_STUDENT & USABLE & Q(practice=False, withdrawn=False)
# The hand-in whose decision is its student's released grade at the assignment.
HAS_THE_GRADE = Q(queue_entry__grade_key__isnull=False)
_COLUMNS = [field.attname for field in QueueEntry._meta.fields if not field.primary_key]

_put_off: ContextVar[set[Owner] | None] = ContextVar("put_off", default=None)


def _whether(condition: Q) -> Expression:
    return Case(When(condition, then=True), default=False, output_field=BooleanField())


def _late() -> Expression:
    """A teacher's upload says nothing of when the student was ready, so it is never late."""
    excused = Extension.objects.filter(
        assignment=OuterRef("assignment"),
        student=OuterRef("student"),
        due_at__gte=OuterRef("handed_in_at"),
    )
    overdue = Q(handed_in_at__gt=F("assignment__due_at"))
    return _whether(BY_STUDENT & overdue & ~Q(Exists(excused)))


def with_status(submissions: QuerySet[Submission]) -> QuerySet[Any]:
    """Each with `late`, `unusable`, `uses_an_attempt`, `counts` and `has_the_grade`."""
    return submissions.annotate(
        late=_whether(Q(queue_entry__late=True)),
        unusable=_whether(UNUSABLE),
        uses_an_attempt=_whether(USES_AN_ATTEMPT),
        counts=_whether(Q(queue_entry__counts=True)),
        has_the_grade=_whether(HAS_THE_GRADE),
    )


def usable_after() -> Exists:
    """Whether the hand-in's student has sent a usable one since."""
    own = {"assignment": OuterRef("assignment"), "student": OuterRef("student")}
    later = Submission.objects.filter(HANDED_IN, **own, attempt__gt=OuterRef("attempt"))
    return Exists(later.filter(withdrawn=False).exclude(UNUSABLE))


def open_requests() -> QuerySet[Submission]:
    """The hand-ins whose replacement a teacher still waits for, oldest first."""
    asked = Submission.objects.filter(withdrawn=False).exclude(request="")
    return asked.exclude(usable_after()).order_by("attempt")


def _ranked(attempts: list[Any]) -> list[Any]:
    """One student's attempts, from the one that counts. Each line of `merit` breaks a tie."""
    last_request = max((each.attempt for each in attempts if each.request), default=0)

    def merit(each: Any) -> tuple[Any, ...]:
        return (
            each.chosen,
            # Asking for a new recording sets the earlier ones aside.
            each.attempt >= last_request,
            each.state != State.REFUSED,
            not each.unusable,
            not each.late,
            each.usable,
            each.attempt,
        )

    return sorted(attempts, key=merit, reverse=True)


def refresh(owners: Collection[Owner]) -> None:
    """Bring these students' queue entries, and the tallies, up to date."""
    students = defaultdict(list)
    for assignment_id, student_id in sorted(owners, key=str):
        students[assignment_id].append(student_id)
    with transaction.atomic(savepoint=False):
        for assignment_id, keys in students.items():
            for start in range(0, len(keys), STUDENTS_AT_ONCE):
                _refresh(assignment_id, keys[start : start + STUDENTS_AT_ONCE])


def _refresh(assignment_id: UUID, student_ids: list[Any]) -> None:
    rows = QueueEntry.objects.filter(assignment=assignment_id, person__in=student_ids)
    # First the lock and then the reads, which so see all that an earlier holder wrote.
    list(rows.select_for_update().order_by("person_id", "pk").values("pk"))
    stored = {row.pk: row for row in rows}
    attempts = defaultdict(list)
    hand_ins = Submission.objects.select_related("student").filter(
        assignment=assignment_id, student__in=student_ids, practice=False
    )
    for each in with_findings(hand_ins).annotate(
        late=_late(), usable=_whether(USABLE), unusable=_whether(UNUSABLE)
    ):
        attempts[each.student_id].append(each)
    on_a_scale = any(each.level is not None for own in attempts.values() for each in own)
    schemes = list(Assignment(pk=assignment_id).schemes().values()) if on_a_scale else []
    earlier_grades = {row.person_id: row.grade_key for row in stored.values() if row.grade_key}
    changes: Counter[tuple[str, ...]] = Counter()
    written, holders = [], {}
    for student_id, own in attempts.items():
        ranked = _ranked([each for each in own if not each.withdrawn])
        counting = next(iter(ranked), None)
        # A released grade stands until a better attempt's is released.
        holder = holders[student_id] = next((e for e in ranked if e.state == State.RELEASED), None)
        for each in own:
            new, old = entry_of(each, counting, holder, schemes), stored.pop(each.pk, None)
            if old is None or any(getattr(new, name) != getattr(old, name) for name in _COLUMNS):
                written.append(new)
                changes.update(map(tuple, new.tallied))
                changes.subtract(map(tuple, old.tallied if old else ()))
    for gone in stored.values():
        changes.subtract(map(tuple, gone.tallied))
    if stored:
        QueueEntry.objects.filter(pk__in=stored).delete()
    QueueEntry.objects.bulk_create(
        written, update_conflicts=True, unique_fields=["submission"], update_fields=_COLUMNS
    )
    tallies.add(assignment_id, changes)
    # An attempt that is left while a student's work is being deleted is not their new grade.
    deleted = {row.person_id for row in stored.values()}
    for student_id in student_ids:
        if student_id not in deleted:
            earlier = earlier_grades.get(student_id)
            _announce(assignment_id, student_id, holders.get(student_id), earlier)


def _announce(
    assignment_id: UUID, student_id: Any, holder: Submission | None, earlier_key: int | None
) -> None:
    # Django unlinks the decision of a hand-in that it is about to delete.
    being_deleted = holder and holder.decision_id is None
    if not being_deleted and (holder.decision_id if holder else None) != earlier_key:
        grade_changed.send(
            Submission, assignment_id=assignment_id, student_id=student_id, submission=holder
        )


@contextmanager
def refreshed_once() -> Iterator[None]:
    """A transaction for many writes, whose queue entries are worked out together at its end."""
    owners: set[Owner] = set()
    with transaction.atomic():
        token = _put_off.set(owners)
        try:
            yield
        finally:
            _put_off.reset(token)
        _follow_hand_ins(owners)


@receiver(submissions_changed)
def _follow_hand_ins(owners: set[Owner], **_: Any) -> None:
    if (put_off := _put_off.get()) is None:
        refresh(owners)
    else:
        put_off.update(owners)


@receiver([post_save, post_delete], sender=Extension)
def _follow_extension(instance: Extension, **_: Any) -> None:
    _follow_hand_ins({(instance.assignment_id, instance.student_id)})


@receiver(post_save, sender=Assignment)
def _follow_due_date(instance: Assignment, **_: Any) -> None:
    hand_ins = Submission.objects.filter(assignment=instance, practice=False)
    moved = hand_ins.alias(late=_late()).exclude(late=F("queue_entry__late"))
    _follow_hand_ins(set(moved.values_list("assignment", "student")))


@receiver(post_save, sender=settings.AUTH_USER_MODEL)
def _follow_name(instance: User, created: bool, **_: Any) -> None:
    """Signing in saves the user too, which catches a name that a host keeps elsewhere."""
    own = QueueEntry.objects.filter(person=instance.pk)
    if not created and own.exists():
        name = searchable_name(instance)
        own.exclude(name=name).update(name=name)

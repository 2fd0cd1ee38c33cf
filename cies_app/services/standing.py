"""Which hand-ins are late, which use up an attempt, and which one counts.

The rule is a query and nothing is stored, so a new due date, extension or verdict shows at once.
"""

from typing import Any

from django.db.models import (
    BooleanField,
    Case,
    Exists,
    Expression,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    When,
)

from cies_app.models import Extension, Submission

State = Submission.State

BY_STUDENT = Q(sent_by_name="")
ACCEPTED = ~Q(state=State.REFUSED)
# A recording is taken to be usable until the quick check or the analysis finds otherwise.
# What the verdict is plays no part, or a student could read it from their attempts.
_IN_HAND = Q(state__in=[State.WAITING, State.ANALYSING]) | ~Q(verdict="")
USABLE = (_IN_HAND & Q(looks_unusable=False)) | Q(state=State.RELEASED)
USES_AN_ATTEMPT = BY_STUDENT & USABLE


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


def with_standing(submissions: QuerySet[Submission]) -> QuerySet[Any]:
    """Each with `late`, `uses_an_attempt` and `counts`. Exactly one of a student's counts.

    Accepted beats refused, then on time beats late, then usable beats unusable, then newest wins.
    """
    own = Submission.objects.filter(assignment=OuterRef("assignment"), student=OuterRef("student"))
    best_first = own.order_by(
        _whether(ACCEPTED).desc(), _late(), _whether(USABLE).desc(), "-handed_in_at", "-attempt"
    )
    # Most students hand in once, and the index alone says so.
    alone = ~Q(Exists(own.exclude(attempt=OuterRef("attempt"))))
    return submissions.annotate(
        late=_late(),
        uses_an_attempt=_whether(USES_AN_ATTEMPT),
        counts=_whether(alone | Q(attempt=Subquery(best_first.values("attempt")[:1]))),
    )

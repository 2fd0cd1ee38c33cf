"""A course's assignments as the gradebook's columns, and what each weighs in the total."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.i18n.decimals import rounded
from cies_app.models import Assignment, Course, CriteriaVersion, Submission
from cies_app.scheme import Scheme
from cies_app.services import access, audit
from cies_app.services.queue_entries import tallies

MAX_WEIGHT = 1000
NEEDS_NO_RELEASE = (Submission.State.RELEASED, Submission.State.REFUSED)


@dataclass(frozen=True)
class Column:
    assignment: Assignment
    # Of each version of its criteria by the version's key, from the newest.
    schemes: dict[int, Scheme]
    # Its part of all the course's weights, in percent.
    share: Decimal
    # While nameless work is being marked, to show who is missing would show whose it is.
    hides_names: bool

    @property
    def scheme(self) -> Scheme:
        return next(iter(self.schemes.values()))

    @property
    def out_of(self) -> Decimal:
        return self.scheme.max_score

    @property
    def weight(self) -> Decimal:
        return rounded(self.assignment.weight)


def columns_of(teacher: User, course: Course) -> list[Column]:
    """In the order in which they were set, so that a new due date moves no column."""
    access.require(Role.TEACHER, teacher, course)
    assignments = list(Assignment.objects.filter(course=course).order_by("created_at"))
    schemes: dict[UUID, dict[int, Scheme]] = {each.pk: {} for each in assignments}
    versions = CriteriaVersion.objects.filter(assignment__in=assignments).order_by("-number")
    for key, version, stored in versions.values_list("assignment", "pk", "scheme_definition"):
        schemes[key][version] = Scheme.from_dict(stored)
    nameless = tallies.kinds([each.pk for each in assignments if each.anonymous])
    whole = sum(each.weight for each in assignments) or 1
    return [
        Column(
            each,
            schemes[each.pk],
            rounded(each.weight * 100 / whole),
            any(k.counts and k.state not in NEEDS_NO_RELEASE for k in nameless.get(each.pk, ())),
        )
        for each in assignments
    ]


def check_weight(weight: Decimal) -> None:
    if not 0 <= weight <= MAX_WEIGHT:
        raise ValidationError(_("A weight is a number from 0 to %(most)d.") % {"most": MAX_WEIGHT})


@transaction.atomic
def set_weights(teacher: User, course: Course, weights: Mapping[Assignment, Decimal]) -> None:
    """All of them or none. An assignment that is not named keeps its weight."""
    access.require(Role.TEACHER, teacher, course)
    for assignment in sorted(weights, key=lambda each: each.pk):
        check_weight(weight := weights[assignment])
        row = Assignment.objects.filter(course=course, pk=assignment.pk)
        if row.exclude(weight=weight).update(weight=weight):
            audit.record(teacher, "changed_weight", assignment)

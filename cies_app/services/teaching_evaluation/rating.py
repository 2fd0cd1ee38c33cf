"""Filling in the form: by name as an expert or peer, and anonymously as a student."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Appraisal, Ballot, Evaluation, Group, RatingPool, Round
from cies_app.services.access import seats
from cies_app.services.teaching_evaluation.rounds import hold_open
from cies_app.services.teaching_evaluation.scale import LEVELS

OVERALL = "overall"
LONGEST_COMMENT = 4000


@dataclass(frozen=True)
class Task:
    """A form that one person is asked to fill in."""

    evaluation: Evaluation
    group: str
    done: bool
    # None for a student.
    appraisal: Appraisal | None = None

    @property
    def codes(self) -> list[str]:
        return [*(item.code for item in self.evaluation.round.index.items), OVERALL]

    @property
    def levels(self) -> dict[str, float]:
        """What an expert or peer has saved. Nobody can find a student's again."""
        if not (self.appraisal and self.appraisal.rating):
            return {}
        items, overall = self.appraisal.rating
        return dict(zip(self.codes, [*items, overall], strict=True))

    @property
    def class_results(self) -> list[dict[str, Any]] | None:
        """Students are not shown their classmates' grades, even summed."""
        return self.evaluation.class_results if self.appraisal else None


def open_tasks(user: User) -> list[Task]:
    """Those still to do come first."""
    tasks = _tasks(user, Evaluation.objects.filter(round__state=Round.State.OPEN))
    return sorted(tasks, key=lambda task: (task.done, str(task.evaluation), task.evaluation.pk))


def task_for(user: User, evaluation_id: UUID) -> Task:
    """Also once the round has closed, so that a late rater is told why nothing is saved."""
    for task in _tasks(user, Evaluation.objects.filter(pk=evaluation_id)):
        return task
    raise Http404


def _tasks(user: User, evaluations: QuerySet[Evaluation]) -> list[Task]:
    if not (user.is_authenticated and user.is_active):
        return []
    held = seats(user)
    taught_it = Evaluation.objects.filter(
        round=OuterRef("round"), course=OuterRef("course"), teacher=user.pk
    )
    evaluations = evaluations.exclude(Exists(taught_it))
    appraisals = list(
        Appraisal.objects.filter(rater=user.pk, evaluation__in=evaluations)
        .exclude(evaluation__course__key__in=held)
        .select_related("evaluation__round__unit", "evaluation__round__index")
    )
    on_staff = {
        slug: any(member.pk == user.pk for member in get_adapter().staff_of(slug))
        for slug in {appraisal.evaluation.round.unit.slug for appraisal in appraisals}
    }
    taken = [key for key, seat in held.items() if seat.role == Role.STUDENT]
    ballot = Ballot.objects.filter(evaluation=OuterRef("pk"), student=user.pk)
    as_student: QuerySet[Any] = (
        evaluations.filter(course__key__in=taken, students_asked__gt=0)
        .annotate(asked=Exists(ballot), used=Exists(ballot.filter(used=True)))
        .select_related("round__unit", "round__index")
    )
    return [
        Task(each.evaluation, each.group, each.is_done, each)
        for each in appraisals
        if on_staff[each.evaluation.round.unit.slug]
    ] + [
        Task(each, Group.STUDENT, each.used)
        for each in as_student
        if each.asked or not each.round.is_open
    ]


@sensitive_variables()
@transaction.atomic
def rate(user: User, evaluation_id: UUID, levels: Mapping[str, float], comment: str = "") -> None:
    """`levels` has one for each item's code and for "overall". A student answers once.

    Every row is required: with gaps, a row's mean could come from fewer than five students.
    """
    task = task_for(user, evaluation_id)
    hold_open(task.evaluation.round)
    wrong = [code for code in task.codes if levels.get(code) not in LEVELS]
    if wrong := wrong + [code for code in levels if code not in task.codes]:
        message = _("Each row of the form, and no other, needs one of the five levels: %(codes)s.")
        raise ValidationError(message % {"codes": ", ".join(wrong)})
    *items, overall = (float(levels[code]) for code in task.codes)
    if task.appraisal:
        if len(comment) > LONGEST_COMMENT:
            message = _("A comment has at most %(most)d characters.") % {"most": LONGEST_COMMENT}
            raise ValidationError({"comment": message})
        appraisal = Appraisal.objects.filter(pk=task.appraisal.pk)
        if not appraisal.update(rating=(items, overall), comment=comment.strip()):
            raise Http404
        return
    if comment:
        raise ValidationError(_("A student's answer takes no comment: wording can name a person."))
    ballot = Ballot.objects.filter(evaluation=task.evaluation, student=user.pk, used=False)
    if not ballot.update(used=True):
        raise ValidationError(_("You have answered already."), code="conflict")
    pool = RatingPool.objects.get(evaluation=task.evaluation, group=Group.STUDENT)
    pool.mix_in([(items, overall)])
    pool.save()

"""Opening a round, and following how far it has come."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Ballot, Course, Evaluation, Group, RatingPool, Round, TeachingUnit
from cies_app.services import audit, units
from cies_app.services.teaching_evaluation import access, class_results
from cies_app.services.teaching_evaluation.indices import current_index
from cies_app.services.teaching_evaluation.scale import FEWEST_STUDENTS


@dataclass(frozen=True)
class Offer:
    """A course that can be evaluated."""

    key: str
    name: str
    teachers: list[User] = field(default_factory=list)


def courses_to_evaluate(administrator: User, unit: TeachingUnit) -> list[Offer]:
    units.require_administrator(administrator, unit)
    # A course stays in the unit that first held it, and so do its results.
    elsewhere = set(Course.objects.exclude(unit=unit).values_list("key", flat=True))
    teachers: dict[tuple[str, str], dict[Any, User]] = defaultdict(dict)
    for taught in get_adapter().teaching_in(unit.slug):
        teachers[str(taught.course_key), taught.course_name][taught.teacher.pk] = taught.teacher
    offers = [Offer(*course, list(people.values())) for course, people in teachers.items()]
    return sorted(
        (offer for offer in offers if offer.key not in elsewhere),
        key=lambda offer: (offer.name.casefold(), offer.key),
    )


def add_round(
    administrator: User, unit: TeachingUnit, name: str, held_on: date, **fields: Any
) -> Round:
    """An empty round on the unit's current index. Call it in the transaction that fills it."""
    units.lock(administrator, unit)
    name = " ".join(name.split())
    if Round.objects.filter(unit=unit, name__iexact=name).exists():
        raise ValidationError({"name": _("The unit already has a round of this name.")})
    index = current_index(administrator, unit)
    round = Round(unit=unit, index=index, name=name, held_on=held_on, **fields)
    round.full_clean()
    round.save()
    return round


@transaction.atomic
def open_round(
    administrator: User,
    unit: TeachingUnit,
    name: str,
    courses: Collection[str],
    *,
    ask_students: bool = True,
    synthetic: bool = False,
) -> Round:
    """`courses` holds the adapter's keys. Each teacher of each course is evaluated apart."""
    offers = [offer for offer in courses_to_evaluate(administrator, unit) if offer.key in courses]
    if not offers or len(offers) != len(set(courses)):
        raise ValidationError({"courses": _("Choose one or more of the unit's courses.")})
    round = add_round(administrator, unit, name, timezone.localdate(), synthetic=synthetic)
    for offer in offers:
        _add_course(round, offer, ask_students)
    audit.record(administrator, "opened_round", unit, name=round.name)
    return round


def _add_course(round: Round, offer: Offer, ask_students: bool) -> None:
    adapter = get_adapter()
    defaults = {"name": offer.name, "unit": round.unit}
    course = Course.objects.get_or_create(defaults, key=offer.key)[0]
    # The class as it is now. Were later accounts let in, a teacher could add four, answer with
    # them, and subtract their answers from a real student's.
    students = set(adapter.students_in(offer.key).values_list("pk", flat=True))
    students -= {teacher.pk for teacher in offer.teachers}
    if not ask_students or len(students) < FEWEST_STUDENTS:
        students = set()
    results = class_results.snapshot(course)
    for teacher in offer.teachers:
        evaluation = Evaluation.objects.create(
            round=round,
            course=course,
            course_name=offer.name,
            teacher=teacher,
            teacher_name=adapter.name_of(teacher),
            students_asked=len(students),
            class_results=results,
        )
        RatingPool.objects.create(round=round, evaluation=evaluation, group=Group.STUDENT)
        Ballot.objects.bulk_create(Ballot(evaluation=evaluation, student_id=pk) for pk in students)


def rounds_of(administrator: User) -> QuerySet[Any]:
    """Newest first, each with its `evaluation_count`."""
    rounds = access.rounds_run_by(administrator).annotate(evaluation_count=Count("evaluations"))
    return rounds.order_by("-held_on", "-created_at")


def evaluations_in(administrator: User, round: Round) -> QuerySet[Any]:
    """Each with its raters, and with `answered`: the students' answers, rounded down to fives.

    An exact count would show who had just answered, to anyone who watched it.
    """
    units.require_administrator(administrator, round.unit)
    pool = RatingPool.objects.filter(evaluation=OuterRef("pk"), group=Group.STUDENT)
    size = Coalesce(Subquery(pool.values("size")), 0)
    return (
        Evaluation.objects.filter(round=round)
        .annotate(answered=size - size % FEWEST_STUDENTS)
        .prefetch_related("appraisals")
    )


def hold_open(round: Round) -> None:
    """Refuses unless the round is open, and keeps it so until the transaction ends."""
    if not Round.objects.select_for_update().get(pk=round.pk).is_open:
        raise ValidationError(_("This round has closed."), code="conflict")


@dataclass(frozen=True)
class Gaps:
    """What closing a round now would leave out."""

    forms_due: int
    too_few_students: int
    without_rating: int


def gaps_in(administrator: User, round: Round) -> Gaps:
    forms_due = too_few_students = without_rating = 0
    for evaluation in evaluations_in(administrator, round):
        rated = [appraisal.is_done for appraisal in evaluation.appraisals.all()]
        forms_due += rated.count(False)
        too_few_students += bool(evaluation.students_asked and not evaluation.answered)
        without_rating += not (evaluation.answered or any(rated))
    return Gaps(forms_due, too_few_students, without_rating)

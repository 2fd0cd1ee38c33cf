"""Bringing in ratings that were collected elsewhere, as a round that is already closed."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.http import Http404
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Evaluation, Group, RatingPool, Round, TeachingUnit
from cies_app.models.teaching import Rating
from cies_app.services import audit, units
from cies_app.services.teaching_evaluation import rounds
from cies_app.services.teaching_evaluation.closing import close_round
from cies_app.services.teaching_evaluation.indices import current_index
from cies_app.services.teaching_evaluation.past_sheet import (
    PastRating,
    Scale,
    fault_at,
    read_past_ratings,
)
from grading.tables.sheets import LeftOut

MAX_BYTES = 2 * 1024**2
MAX_REPORTS = 500


@dataclass(frozen=True)
class Outcome:
    round: Round
    kept: int
    # Students' ratings of courses that fewer than five of them rated.
    left_out: int
    unused_columns: list[str]
    unused_rows: list[LeftOut]


def refuse_if_too_large(size: int) -> None:
    if size > MAX_BYTES:
        message = _("A sheet of ratings is at most %(limit)s.")
        raise ValidationError(message % {"limit": filesizeformat(MAX_BYTES)}, code="too_large")


def bring_in(
    administrator: User,
    unit: TeachingUnit,
    name: str,
    held_on: date,
    file: "File[Any]",
    scale: str = Scale.LEVELS,
    group: str = Group.STUDENT,
    *,
    synthetic: bool = False,
) -> Outcome:
    """The whole sheet, or nothing. The file itself is not kept."""
    index = current_index(administrator, unit)
    refuse_if_too_large(file.size)
    if held_on > timezone.localdate():
        raise ValidationError({"held_on": _("This day has not come yet.")})
    content = file.read()
    try:
        sheet = read_past_ratings(content, [item.code for item in index.items], scale, group)
    except ValidationError as error:
        raise ValidationError({"file": error.messages}) from error
    digest = hashlib.sha256(content).hexdigest()
    with transaction.atomic():
        units.lock(administrator, unit)
        if twin := Round.objects.filter(unit=unit, sheet_sha256=digest).first():
            message = _("This file came in already, as “%(name)s”.") % {"name": twin.name}
            raise ValidationError({"file": message})
        round = rounds.add_round(
            administrator,
            unit,
            name,
            held_on,
            state=Round.State.CLOSING,
            closed_at=timezone.now(),
            sheet_sha256=digest,
            synthetic=synthetic,
        )
        if round.index != index:
            raise ValidationError(_("The indicators changed just now. Check the sheet's columns."))
        _store(administrator, round, sheet.ratings)
        audit.record(administrator, "imported_round", unit, name=round.name)
    close_round(administrator, round)
    kept = sum(RatingPool.objects.filter(round=round).values_list("size", flat=True))
    return Outcome(round, kept, len(sheet.ratings) - kept, sheet.unused_columns, sheet.unused_rows)


def _store(administrator: User, round: Round, ratings: list[PastRating]) -> None:
    offers = rounds.courses_to_evaluate(administrator, round.unit)
    course_names = {offer.key.casefold(): offer.name for offer in offers}
    teachers = {teacher for offer in offers for teacher in offer.teachers}
    directory = _Directory({*teachers, *get_adapter().staff_of(round.unit.slug)})
    evaluations: dict[tuple[str, object], Evaluation] = {}
    pooled: dict[tuple[Evaluation | None, str], list[Rating]] = defaultdict(list)
    for each in ratings:
        evaluation = None
        if each.teacher:
            teacher, name = directory.find(each)
            course = course_names.get(each.course.casefold(), each.course)
            evaluation = evaluations.setdefault(
                (course.casefold(), teacher or name.casefold()),
                Evaluation(round=round, course_name=course, teacher=teacher, teacher_name=name),
            )
        pooled[evaluation, each.group].append(each.rating)
    if len(evaluations) > MAX_REPORTS:
        message = _("The sheet would make %(count)d reports, and the limit is %(most)d.")
        raise ValidationError({"file": message % {"count": len(evaluations), "most": MAX_REPORTS}})
    pools = []
    for (evaluation, group), given in pooled.items():
        pools.append(RatingPool(round=round, evaluation=evaluation, group=group))
        pools[-1].mix_in(given)
    Evaluation.objects.bulk_create(evaluations.values())
    RatingPool.objects.bulk_create(pools)


class _Directory:
    """The unit's staff, by sign-in name and by name."""

    def __init__(self, staff: set[User]) -> None:
        self.name_of = get_adapter().name_of
        self.known_as = defaultdict(set)
        for member in staff:
            for name in (member.get_username(), self.name_of(member)):
                self.known_as[name.casefold()].add(member)

    def find(self, rating: PastRating) -> tuple[User | None, str]:
        """Someone who has left keeps the sheet's name, and has no account."""
        matches = self.known_as[rating.teacher.casefold()]
        if len(matches) > 1:
            cause = _("several people are called “%(name)s”. Give the sign-in name.")
            fault = fault_at(rating.row, "teacher", cause % {"name": rating.teacher})
            raise ValidationError({"file": fault})
        teacher = next(iter(matches), None)
        return teacher, self.name_of(teacher) if teacher else rating.teacher


@transaction.atomic
def remove(administrator: User, round: Round) -> None:
    """For a sheet brought in by mistake. A round that was held here cannot be removed."""
    units.require_administrator(administrator, round.unit)
    if not round.is_imported:
        raise Http404
    round.delete()
    audit.record(administrator, "deleted_round", round.unit, name=round.name)

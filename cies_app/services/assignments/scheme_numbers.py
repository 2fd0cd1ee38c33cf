"""What the points, values and ties of a scheme must be like for an assignment to take them."""

from collections.abc import Sequence
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.measures import MEASURES
from cies_app.models.assignments import MAX_POINTS
from cies_app.scheme import POINTS_MADE, RubricRow, Scale, Scheme, Tie, best_total
from grading.criteria import Criteria
from grading.registry import BOUNDS


def check_numbers(scheme: Scheme) -> None:
    for row in scheme.rubric:
        _check_row(row)
    if scheme.scale and scheme.scale.values:
        check_values(scheme.scale)
    if scheme.scale and (scheme.scale.boundaries or scheme.max_points):
        check_boundaries(scheme.scale)
    if scheme.max_points is not None:
        _check_points(scheme, scheme.max_points)
    elif scheme.pass_points is not None or scheme.late_penalty:
        raise ValidationError(_("A pass mark or a late penalty needs a maximum under “Out of”."))


def _check_points(scheme: Scheme, most: Decimal) -> None:
    if not 0 < most <= MAX_POINTS:
        refusal = _("An assignment is out of more than 0 points, and of %(most)d at most.")
        raise ValidationError(refusal % {"most": MAX_POINTS})
    if scheme.scored_rows and (total := best_total(scheme.rubric)) != most:
        refusal = _("The rubric adds up to %(total)s points, but the work is out of %(most)s.")
        raise ValidationError(refusal % {"total": total, "most": most})
    if not 0 <= scheme.pass_mark <= most:
        raise ValidationError(_("The pass mark is from 0 to %(most)s points.") % {"most": most})
    if scheme.pass_points not in (None, scheme.pass_mark):
        refusal = _("By the letters, the pass mark is %(mark)s. Give that, or none.")
        raise ValidationError(refusal % {"mark": scheme.pass_mark})
    penalty = scheme.late_penalty
    if penalty and not 0 < penalty.percent_per_day <= penalty.max_percent <= 100:
        raise ValidationError(
            _("A day's penalty is above 0, and no more than the whole penalty, which is up to 100.")
        )


def _rise(numbers: Sequence[Decimal], most: int) -> bool:
    bounded = [Decimal(0), *numbers, Decimal(most)]
    return bounded == sorted(bounded)


def check_values(scale: Scale) -> None:
    values = scale.values
    if len(values) != len(scale.levels):
        refusal = _("Give %(count)d values, one for each level, or none.")
        raise ValidationError(refusal % {"count": len(scale.levels)})
    if not _rise(values, 100):
        raise ValidationError(_("Values are from 0 to 100, and no better level is worth less."))
    if values[scale.pass_from] == values[scale.pass_from - 1]:
        raise ValidationError(_("A level that qualifies is worth more than one that does not."))


def check_boundaries(scale: Scale) -> None:
    ends = scale.boundaries
    if len(ends) != len(scale.levels):
        refusal = _("With points, each of the %(count)d letters needs its lowest percentage.")
        raise ValidationError(refusal % {"count": len(scale.levels)})
    if ends[0] or not _rise(ends, 100) or len(set(ends)) < len(ends):
        raise ValidationError(
            _("The worst letter starts at 0, and each better one higher up, at 100 at most.")
        )


def _check_row(row: RubricRow) -> None:
    about = {"title": row.title, "most": MAX_POINTS}
    if len(row.points) not in (0, len(row.levels)):
        raise ValidationError(_("Give points to each level of “%(title)s”, or to none.") % about)
    if not _rise(row.points, MAX_POINTS):
        refusal = _(
            "In “%(title)s”, points are from 0 to %(most)d, and a better level never earns fewer."
        )
        raise ValidationError(refusal % about)
    if row.tie:
        _check_tie(row, row.tie)


def _check_tie(row: RubricRow, tie: Tie) -> None:
    about = {"title": row.title}
    if tie.measure not in (POINTS_MADE, *BOUNDS):
        raise ValidationError(_("“%(title)s” is tied to a measure that does not exist.") % about)
    if len(tie.bands) != len(row.levels) - 1 and (tie.bands or tie.measure != POINTS_MADE):
        raise ValidationError(_("Give a limit to each level of “%(title)s” but the worst.") % about)
    most = BOUNDS[tie.measure].maximum if tie.measure in BOUNDS else 1
    ends = [(band.low or 0, most if band.high is None else band.high) for band in tie.bands]
    for at, (low, high) in enumerate(ends):
        taken = any(start <= low and high <= end for start, end in ends[at + 1 :])
        if taken or max(low, high) > most:
            refusal = _("With these limits, “%(level)s” in “%(title)s” could never be proposed.")
            raise ValidationError(refusal % (about | {"level": row.levels[at + 1]}))


def check_ties(scheme: Scheme, criteria: Criteria) -> None:
    for title, tie in ((row.title, row.tie) for row in scheme.rubric if row.tie):
        if tie.measure == POINTS_MADE and not criteria.points:
            refusal = _("“%(title)s” is tied to the points to make, but there are none.")
            raise ValidationError(refusal % {"title": title})
        if tie.measure in criteria.off:
            refusal = _("“%(title)s” is tied to “%(measure)s”, which is off.")
            raise ValidationError(
                refusal % {"title": title, "measure": MEASURES[tie.measure].label}
            )

"""The points of a typed or pasted rubric. A weight becomes points, so that only points are kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Decimal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.i18n.decimals import HUNDREDTH, NUMBER, POINTS_WORD, decimal_in, plain, rounded
from cies_app.scheme import RubricRow

# Of a range, such as 9-10, the upper end.
_AMOUNT = rf"(?:{NUMBER} ?- ?)?(?P<number>{NUMBER})"
_FIGURE = re.compile(
    rf"[x\u00d7*]? ?{_AMOUNT} ?(?:(?P<percent>%)|(?P<word>{POINTS_WORD})|[x\u00d7])?", re.IGNORECASE
)
_BRACKETED = re.compile(r"[(\[\uff08]([^()\[\]\uff08\uff09]{1,30})[)\]\uff09]")
# Three thirds, typed as 33%.
MAX_PERCENT_OFF = 1


@dataclass(frozen=True)
class Figure:
    number: Decimal
    is_percent: bool = False
    is_points: bool = False


@dataclass(frozen=True)
class Level:
    name: str
    description: str = ""
    points: Figure | None = None


@dataclass(frozen=True)
class WeightedRow:
    title: str
    # As typed: best first, unless their points say otherwise.
    levels: Sequence[Level]
    weight: Figure | None = None


def figure_in(text: str) -> Figure | None:
    """If that is all that it is: 4, 2,5 points, 40% or x2."""
    found = _FIGURE.fullmatch(plain(text)[:60])
    return found and Figure(decimal_in(found["number"]), *map(bool, found.group("percent", "word")))


def without_figure(text: str) -> tuple[str, Figure | None]:
    """A name with a figure in brackets, such as “Clear (4)”, as the two."""
    for found in _BRACKETED.finditer(text):
        rest = " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())
        if rest and (figure := figure_in(found[1])):
            return rest, figure
    return " ".join(text.split()), None


def rows_of(typed: Sequence[WeightedRow], out_of: Decimal | None) -> tuple[RubricRow, ...]:
    rows = tuple(map(_row, typed))
    weights = [each.weight for each in typed if each.weight]
    if not weights:
        return rows
    if lacking := next((each for each in typed if not each.weight), None):
        raise ValidationError(_("Give “%(title)s” a weight, as the others have.") % vars(lacking))
    shares = [each.number for each in weights]
    total = Decimal(sum(shares))
    if all(each.is_points for each in weights):
        return shared_out(rows, shares, rounded(total))
    if any(each.is_percent for each in weights) and abs(total - 100) > MAX_PERCENT_OFF:
        refusal = _("The weights add up to %(total)s percent, and not to 100.")
        raise ValidationError(refusal % {"total": rounded(total)})
    if abs(total - 100) <= MAX_PERCENT_OFF or abs(total - 1) <= HUNDREDTH:
        return shared_out(rows, shares, out_of or Decimal(100))
    # Such as 2, 1 and 1: each multiplies its row's points.
    shares = [share * max(row.points, default=1) for row, share in zip(rows, shares, strict=True)]
    return shared_out(rows, shares, out_of or rounded(sum(shares)))


def _row(typed: WeightedRow) -> RubricRow:
    levels = list(reversed(typed.levels))
    points = [rounded(each.points.number) for each in levels if each.points]
    if points and len(points) < len(levels):
        raise ValidationError(
            _("Give points to each level of “%(title)s”, or to none.") % vars(typed)
        )
    if points and points[0] > points[-1]:
        levels.reverse()
        points.reverse()
    described = tuple(" ".join(each.description.split()) for each in levels)
    names = tuple(each.name for each in levels)
    return RubricRow(typed.title, names, described if any(described) else (), points=tuple(points))


def shared_out(
    rows: Sequence[RubricRow], shares: Sequence[Decimal], total: Decimal
) -> tuple[RubricRow, ...]:
    """The best levels add up to exactly `total`, and each row keeps its proportions."""
    if not (whole := sum(shares)):
        raise ValidationError(_("Give at least one row some points or a weight."))
    exact = [share * total / whole for share in shares]
    best = [each.quantize(HUNDREDTH, ROUND_FLOOR) for each in exact]
    # The hundredths that are left go to the rows that lost most by rounding down.
    by_loss = sorted(range(len(rows)), key=lambda at: best[at] - exact[at])
    for at in by_loss[: int((total - sum(best)) / HUNDREDTH)]:
        best[at] += HUNDREDTH
    return tuple(map(_worth, rows, best))


def _worth(row: RubricRow, best: Decimal) -> RubricRow:
    """Levels without points are spaced evenly, from nothing for the worst."""
    steps = row.points or tuple(map(Decimal, range(len(row.levels))))
    top = max(steps, default=0) or 1
    return replace(row, points=tuple(rounded(best * step / top) for step in steps))

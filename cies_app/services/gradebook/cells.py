"""Where one student stands at one assignment, and what their assignments come to together."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import User
from cies_app.grade_value import ZERO, GradeValue
from cies_app.i18n.decimals import rounded
from cies_app.models import Grade
from cies_app.services.gradebook.columns import Column


class Standing(TextChoices):
    GRADED = "graded", _("Graded")
    MISSING = "missing", _("Missing")
    NOT_RELEASED = "not_released", _("Not released")
    NOT_DUE = "not_due", _("Not due")
    EXCUSED = "excused", _("Excused")
    NAMES_HIDDEN = "names_hidden", _("Names hidden")
    # Missing work can no longer be told from work that the unit's retention period has deleted.
    NO_RECORD = "no_record", _("No record")


@dataclass(frozen=True)
class Cell:
    column: Column
    standing: Standing
    # The released grade as it was given. An excused student keeps theirs.
    value: GradeValue | None = None
    # Never where names are hidden, since it would tie the name to the student's code.
    submission_id: UUID | None = None

    @property
    def number(self) -> Decimal | None:
        """Out of the column's maximum. None where the cell is left out of the total."""
        if self.standing == Standing.GRADED and self.value:
            counted = self.value.counted_on(self.column.schemes.values())
            return rounded(counted.number * self.column.out_of / counted.scheme.max_score)
        return ZERO if self.standing == Standing.MISSING else None

    @property
    def percent(self) -> Decimal | None:
        return None if (number := self.number) is None else in_percent(number, self.column.out_of)

    @property
    def label(self) -> str:
        """The grade as the student reads it."""
        if self.value is None:
            return ""
        return self.value.reworded(self.column.scheme).label or str(Grade(self.value.grade).label)

    @property
    def level_name(self) -> str:
        return self.value.reworded(self.column.scheme).level_name if self.value else ""

    @property
    def is_converted(self) -> bool:
        """It was given before the assignment's maximum changed."""
        return bool(self.value and self.value.scheme.max_score != self.column.out_of)


@dataclass(frozen=True)
class Row:
    student: User
    cells: list[Cell]

    @property
    def total(self) -> Decimal | None:
        """In percent, from the cells as they are shown. None while nothing counts."""
        earned = weights = Fraction()
        for cell in self.cells:
            if (number := cell.number) is not None:
                weight = Fraction(cell.column.assignment.weight)
                # Fractions, so that thirds add up and the one rounding comes last.
                earned += weight * Fraction(number) / Fraction(cell.column.out_of)
                weights += weight
        return in_percent(earned, weights) if weights else None


def in_percent(part: Decimal | Fraction, whole: Decimal | Fraction) -> Decimal:
    share = Fraction(part) / Fraction(whole)
    return rounded(Decimal(100 * share.numerator) / share.denominator)

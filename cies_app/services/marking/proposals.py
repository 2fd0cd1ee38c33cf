"""The marks that CIES proposes: from a row's tie to the evidence, or else from the model."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any, Self

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cies_app.grade_value import GradeValue
from cies_app.i18n.punctuation import run_on
from cies_app.mark_steps import MarkSteps
from cies_app.models import Grade
from cies_app.scheme import POINTS_MADE, RubricRow, Scale, Scheme
from grading import assessment as engine
from grading.criteria import PICTURE_FAULTS, SOUND_FAULTS, Band
from grading.judging.content import is_made, is_open
from grading.registry import REGISTRY
from grading.units import Unit

_FAULTS = {"sound": SOUND_FAULTS, "picture": PICTURE_FAULTS}


@dataclass(frozen=True)
class Evidence:
    """The fields of an assessment that a proposal reads, since a list cannot load whole ones."""

    levels: Mapping[str, engine.ProposedLevel] | None = None
    points: Sequence[engine.PointResult] | None = None
    measures: engine.Measures | None = None
    oral: engine.OralScores | None = None
    media: engine.Media | None = None
    problems: Sequence[engine.Problem] | None = None

    @classmethod
    def needed_for(cls, scheme: Scheme) -> list[str]:
        tied = any(row.tie for row in scheme.rubric)
        return [each.name for each in fields(cls)] if tied else ["levels"]

    @classmethod
    def of(cls, source: Any, prefix: str = "") -> Self:
        return cls(*(getattr(source, prefix + each.name, None) for each in fields(cls)))


@dataclass(frozen=True)
class Proposal(GradeValue):
    # Why it cannot be confirmed as it is. Empty if it can.
    obstacle: str = ""


def propose(verdict: str, evidence: Evidence, scheme: Scheme, days_late: int = 0) -> Proposal:
    """No level of a scale contradicts the verdict. Points that do are flagged."""
    if verdict not in Grade.values:
        return Proposal(obstacle=_("It has no proposed grade."))
    learnt = _learnt(evidence)
    found = {row: _row_level(row, evidence, learnt) for row in scheme.rubric}
    rows = {row.key: level for row, level in found.items() if isinstance(level, int)}
    gaps = {row: why for row, why in found.items() if isinstance(why, str)}
    proposal = Proposal(verdict, None, rows, scheme, days_late=days_late)
    if (steps := MarkSteps.of(scheme)) and steps.key in learnt:
        proposal = replace(proposal, typed_points=steps.points_at(learnt[steps.key]))
    if scheme.max_points:
        return _in_points(proposal, gaps)
    return _on_scale(proposal, scheme.scale, learnt, gaps) if scheme.scale else proposal


def proposed_level(row: RubricRow, evidence: Evidence) -> int | None:
    level = _row_level(row, evidence, _learnt(evidence))
    return level if isinstance(level, int) else None


def _learnt(evidence: Evidence) -> dict[str, int]:
    return {key: each.level for key, each in (evidence.levels or {}).items()}


def _in_points(proposal: Proposal, gaps: Mapping[RubricRow, str]) -> Proposal:
    if not proposal.can_be_totalled:
        causes = [gaps[row] for row in proposal.unmarked_rows] or [_how_to_get_one()]
        return replace(proposal, obstacle=run_on([_("It has no proposed total."), *causes[:2]]))
    totalled = proposal.totalled()
    if totalled.on_merit.grade == proposal.grade:
        return totalled
    return replace(totalled, obstacle=_("The proposed total and the verdict disagree."))


def _on_scale(
    proposal: Proposal, scale: Scale, learnt: Mapping[str, int], gaps: Mapping[RubricRow, str]
) -> Proposal:
    """The model's level, or the one at the rubric's mean height, or the only one that is left."""
    fitting = [at for at in range(len(scale.levels)) if scale.grade_at(at) == proposal.grade]
    candidates, causes = [learnt.get(scale.key)], list(gaps.values())[:2] or [_how_to_get_one()]
    if scale.key in learnt:
        causes = [_("The model's level and the verdict disagree.")]
    if (marked := proposal.rubric_rows) and not gaps:
        height = sum(Fraction(at, len(row.levels) - 1) for row, at in marked) / len(marked)
        candidates.append(math.ceil(height * (len(scale.levels) - 1) - Fraction(1, 2)))
        causes = [_("The rubric's proposed levels and the verdict disagree.")]
    candidates += fitting if len(fitting) == 1 else []
    if (level := next((each for each in candidates if each in fitting), None)) is not None:
        return replace(proposal, level=level)
    return replace(proposal, obstacle=run_on([_("It has no proposed level."), *causes]))


def _how_to_get_one() -> str:
    return _("To get one, tie each row of a rubric to the points to make or to a measure.")


def _row_level(row: RubricRow, evidence: Evidence, learnt: Mapping[str, int]) -> int | str:
    """The level, or the sentence that says why there is none."""
    if row.tie is None:
        found: int | str = _("“%(row)s” is not tied to anything.") % {"row": row.title}
    elif row.tie.measure == POINTS_MADE:
        found = _by_points_made(row, row.tie.bands, evidence.points or ())
    else:
        found = _by_measure(row, row.tie.measure, row.tie.bands, evidence)
    return learnt.get(row.key, found) if isinstance(found, str) else found


def _by_points_made(
    row: RubricRow, bands: Sequence[Band], points: Sequence[engine.PointResult]
) -> int | str:
    """Only a level that holds however the open points are settled."""
    if not points:
        return _("“%(row)s” waits for the points to make to be checked.") % {"row": row.title}

    def level(made: int) -> int:
        if bands:
            return _best_holding(Unit.PERCENT.rounded(made / len(points)), bands)
        return made * (len(row.levels) - 1) // len(points)

    made, unsettled = sum(map(is_made, points)), sum(map(is_open, points))
    if len({level(made + more) for more in range(unsettled + 1)}) == 1:
        return level(made)
    return ngettext(
        "“%(row)s” depends on %(count)d point to make that you have yet to settle.",
        "“%(row)s” depends on %(count)d points to make that you have yet to settle.",
        unsettled,
    ) % {"row": row.title, "count": unsettled}


def _by_measure(row: RubricRow, name: str, bands: Sequence[Band], evidence: Evidence) -> int | str:
    measure, about = REGISTRY[name], {"row": row.title}
    value = getattr(getattr(evidence, measure.kept_in), name, None)
    if value is None:
        return _("The measure behind “%(row)s” was not taken for this student.") % about
    faults = _FAULTS.get(measure.channel or "", frozenset())
    if any(problem.code in faults for problem in evidence.problems or ()):
        return _("A problem with the recording may have affected “%(row)s”.") % about
    return _best_holding(measure.unit.rounded(value), bands)


def _best_holding(value: float, bands: Sequence[Band]) -> int:
    return max((level for level, band in enumerate(bands, 1) if value in band), default=0)

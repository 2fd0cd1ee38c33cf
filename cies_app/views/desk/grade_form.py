"""The choices that the desk offers, best first, and what is filled in when it opens."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from cies_app.adapter import User, get_adapter
from cies_app.forms.marking import DecisionForm
from cies_app.grade_value import Choice
from cies_app.i18n.decimals import signed
from cies_app.i18n.punctuation import listed
from cies_app.models import Grade, Submission
from cies_app.scheme import RubricRow, Scheme
from cies_app.services import double_marking, review
from cies_app.services.by_point.levels import levels_given
from cies_app.services.marking.grades import has_sure_verdict, proposal_for
from cies_app.services.marking.marks import marks_on
from cies_app.services.marking.totals.recalculation import total_now
from cies_app.views.desk.totals import scoring_of


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    chosen: bool
    proposed: bool
    # It gives the verdict's grade, so it needs no reason.
    confirms: bool = False
    description: str = ""
    points: Decimal | None = None


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    options: list[Option]
    # The total waits for it.
    is_scored: bool = False

    @property
    def chosen(self) -> Option | None:
        return next((option for option in self.options if option.chosen), None)


def grade_form_of(
    teacher: User, submission: Submission, refused: DecisionForm | None, stale: bool
) -> dict[str, Any]:
    version = submission.assignment.current_criteria()
    scheme, marks = version.scheme, marks_on(submission)
    proposal, own_mark = proposal_for(submission, scheme), marks.by(teacher)
    moderating = submission.decision is None and len(marks.standing) > 1
    earlier = submission.decision or (None if moderating else own_mark)
    by_row = levels_given(teacher, submission.assignment, scheme, [submission.pk])[submission.pk]
    if refused:
        # A grade chosen on a stale page is not carried over to what it was not chosen on.
        choice = Choice(rubric=refused.choice().rubric) if stale else refused.choice()
    elif moderating:
        choice = double_marking.common_ground(marks, scheme)
    elif earlier:
        choice = earlier.as_given.on(scheme)
    else:
        choice = _with_levels(proposal, by_row.rubric, scheme)
    typed = {"reason": earlier.reason, "comment": earlier.comment} if earlier else {}
    figures = {
        "points": choice.typed_points,
        "adjustment": signed(choice.adjustment) if choice.adjustment else "",
    }
    form = refused or DecisionForm(scheme, initial=typed | figures | {"played": by_row.played})
    verdict = "" if submission.verdict_hidden else submission.verdict
    assigned = (submission.marker, submission.second_marker)
    return {
        "form": form,
        "scoring": scheme.max_points and scoring_of(teacher, submission, form, choice, proposal),
        "total_now": total_now(submission),
        "graded_another_way": earlier and earlier.criteria.scheme.max_points != scheme.max_points,
        "no_proposal": proposal.obstacle,
        "seen": review.Seen(submission.assessment_id, submission.decision_id, version.pk),
        "decidable": submission.state in review.DECIDABLE and not submission.withdrawn,
        "scale": scheme.scale,
        "options": _options(scheme, choice, proposal, verdict),
        "proposed_level": proposal.label,
        "proposes_levels": not earlier and bool(proposal.marks),
        "by_row": None if earlier or moderating else by_row,
        "sure_verdict": has_sure_verdict(submission),
        "has_proposal": bool(proposal.grade),
        "rubric": [_row(row, choice, proposal, row in scheme.scored_rows) for row in scheme.rubric],
        "sealed": marks.sealed,
        "moderating": moderating,
        "may_mark": not marks.sealed or double_marking.may_mark(teacher, submission, marks),
        "own_mark": own_mark,
        "marks_in": len(marks.standing),
        "marks": [] if marks.sealed else marks.standing,
        "markers": listed(get_adapter().name_of(each) for each in assigned if each),
    }


def _with_levels(proposal: Choice, given: dict[str, int], scheme: Scheme) -> Choice:
    """CIES's grade is filled in only while the teacher's levels are those that it proposed."""
    rubric = {**proposal.rubric, **given}
    summed = any(row.key in given for row in scheme.scored_rows)
    return Choice(rubric=rubric) if summed or rubric != proposal.rubric else proposal


def _best_first(levels: Sequence[str]) -> list[tuple[int, str]]:
    return list(enumerate(levels))[::-1]


def _options(scheme: Scheme, choice: Choice, proposal: Choice, verdict: str) -> list[Option]:
    if scale := scheme.scale:
        return [
            Option(
                str(level),
                name,
                chosen=level == choice.level,
                proposed=level == proposal.level,
                confirms=scale.grade_at(level) == verdict,
                description=str(Grade(scale.grade_at(level)).label),
            )
            for level, name in _best_first(scale.levels)
        ]
    return [
        Option(grade, str(name), grade == choice.grade, grade == proposal.grade, grade == verdict)
        for grade, name in Grade.choices
    ]


def _row(row: RubricRow, choice: Choice, proposal: Choice, is_scored: bool) -> Row:
    options = [
        Option(
            str(level),
            name,
            chosen=level == choice.rubric.get(row.key),
            proposed=level == proposal.rubric.get(row.key),
            description=row.descriptions[level] if row.descriptions else "",
            points=row.points[level] if is_scored else None,
        )
        for level, name in _best_first(row.levels)
    ]
    return Row(f"row_{row.key}", row.title, options, is_scored)

"""What went well and what to work on, from the teacher's marks and the points of the talk.

The drafted comment and the student's page both come from here, so they agree with each other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from cies_app.grade_value import GradeValue
from cies_app.i18n.punctuation import run_on
from cies_app.models import Grade
from cies_app.scheme import POINTS_MADE, RubricRow
from cies_app.services.students.pointers import Pointers
from cies_app.services.students.pointers.talk import Span, share_a_second
from cies_app.services.students.points import ToldPoints
from grading.assessment import PointResult
from grading.judging.content import is_made, is_open

MAX_POINTS_PRAISED = 3
MAX_POINTS_FAULTED = 5
MAX_ROWS = 3
MAX_QUOTE_CHARACTERS = 160

Marked = tuple[RubricRow, int]


@dataclass(frozen=True)
class Remark:
    text: str
    # The passage of the talk that it is about.
    span: Span | None = None

    @property
    def seconds(self) -> float | None:
        return self.span[0] if self.span else None


@dataclass(frozen=True)
class Summary:
    # Says how the work stands where the remarks alone would mislead.
    opening: str = ""
    went_well: tuple[Remark, ...] = ()
    to_work_on: tuple[Remark, ...] = ()
    next_levels: tuple[Remark, ...] = ()
    # Before any late penalty. Empty until the teacher has chosen.
    grade: str = ""

    @property
    def sections(self) -> list[tuple[str, tuple[Remark, ...]]]:
        """Each heading with its remarks. A fail does not open on praise."""
        both = [(_("What went well:"), self.went_well), (_("To work on:"), self.to_work_on)]
        ordered = both[::-1] if self.grade == Grade.UNQUALIFIED else both
        return [
            each for each in (*ordered, (_("For the next level:"), self.next_levels)) if each[1]
        ]

    def kept_apart(self, pointers: Pointers) -> Pointers:
        """No advice on a passage that is praised here, and no praise for one that is faulted."""
        praised, faulted = _spans(self.went_well), _spans(self.to_work_on)
        return Pointers(
            tuple(each for each in pointers.strengths if not share_a_second(each.span, faulted)),
            tuple(each for each in pointers.next_steps if not share_a_second(each.span, praised)),
        )


def summary_of(value: GradeValue, found: ToldPoints, *, name_points: bool = True) -> Summary:
    """Without `name_points`, a point is told by the student's own words alone."""
    merit = value.on_merit
    points = [each for each in found.points if _stands(each, merit, praises=is_made(each))]
    stated = [each for each in found.misconceptions if is_made(each)]
    stated = [each for each in stated if _stands(each, merit, praises=False)]
    faults = list(dict.fromkeys(_faults(points, stated, name_points)))[:MAX_POINTS_FAULTED]
    made = [each for each in points if is_made(each)]
    praise = list(dict.fromkeys(_praise(made, _spans(faults), name_points)))[:MAX_POINTS_PRAISED]

    worst_first = sorted(merit.rubric_rows, key=height_of)
    good = [each for each in worst_first if _is_good(each, merit.grade)][::-1]
    weak = [each for each in worst_first if each not in good]
    scored = value.scored_comments
    went_well = (
        *praise,
        *map(_level, good[:MAX_ROWS]),
        *(Remark(each.text) for each in scored if each.points > 0),
    )
    to_work_on = (
        *faults,
        *map(_level, weak[:MAX_ROWS]),
        *(Remark(each.text) for each in scored if each.points < 0),
    )
    next_levels = tuple(_next_levels(worst_first))[:MAX_ROWS]
    opening = _opening(value, bool(went_well), bool(to_work_on))
    return Summary(opening, went_well, to_work_on, next_levels, merit.grade)


def height_of(marked: Marked) -> float:
    """From 0 for a row's worst level to 1 for its best."""
    row, level = marked
    return level / max(1, len(row.levels) - 1)


def _is_good(marked: Marked, grade: str) -> bool:
    """The middle level goes with the grade."""
    return height_of(marked) > 0.5 or (height_of(marked) == 0.5 and grade == Grade.QUALIFIED)


def _stands(point: PointResult, merit: GradeValue, *, praises: bool) -> bool:
    """A tick always does. CIES's own finding must point the same way as the teacher's marks."""
    if point.ticked or is_open(point):
        return point.ticked
    marked = merit.rubric_rows
    tied = [each for each in marked if each[0].tie and each[0].tie.measure == POINTS_MADE]
    # Where no row is tied to the points, any row may be the one about content.
    lowest = min(map(height_of, tied or marked), default=0.5)
    if praises:
        return merit.grade == Grade.QUALIFIED and lowest >= 0.5
    return merit.grade == Grade.UNQUALIFIED and lowest < 1


def _praise(made: Sequence[PointResult], faulted: Sequence[Span], named: bool) -> Iterator[Remark]:
    for point in sorted(made, key=lambda each: (not each.ticked, not each.required)):
        if (span := _passage(point)) and share_a_second(span, faulted):
            point = replace(point, start=None, end=None, quote=None)
        if named:
            yield _quoting(_("You made this point: %(point)s") % _words_of(point), point)
        elif _passage(point):
            yield _quoting(_("This is what I was looking for."), point)


def _faults(
    points: Sequence[PointResult], stated: Sequence[PointResult], named: bool
) -> Iterator[Remark]:
    wrong = [
        *((_("This goes against the point: %(point)s"), p) for p in points if _is_wrong(p)),
        *((_("This is a misconception: %(point)s"), each) for each in stated),
    ]
    missing = [each for each in points if each.status == "missing"]
    not_all = Remark(_("The talk does not get across all that I was looking for."))
    for wording, point in wrong:
        if named:
            yield _quoting(wording % _words_of(point), point)
        else:
            yield _quoting(_("This is not right."), point) if _passage(point) else not_all
    for point in sorted(missing, key=lambda each: not each.required):
        if named and point.required:
            yield Remark(_("This point is missing: %(point)s") % _words_of(point))
        elif named:
            yield Remark(_("You could also make this point: %(point)s") % _words_of(point))
        elif point.required:
            yield not_all


def _is_wrong(point: PointResult) -> bool:
    return point.status == "contradicted"


def _words_of(point: PointResult) -> dict[str, str]:
    return {"point": point.point}


def _passage(point: PointResult) -> Span | None:
    if point.start is None or not point.quote:
        return None
    return point.start, point.start if point.end is None else point.end


def _quoting(text: str, point: PointResult) -> Remark:
    if not (span := _passage(point)):
        return Remark(text)
    quote = Truncator(" ".join(str(point.quote).split())).chars(MAX_QUOTE_CHARACTERS)
    wording = _("Your slide says “%(quote)s”") if point.on_slide else _("You said “%(quote)s”")
    return Remark(run_on([wording % {"quote": quote}, text]), span)


def _level(marked: Marked) -> Remark:
    row, level = marked
    given = _("%(row)s: %(level)s.") % {"row": row.title, "level": row.levels[level]}
    return Remark(run_on(filter(None, [given, *row.descriptions[level : level + 1]])))


def _next_levels(worst_first: Sequence[Marked]) -> Iterator[Remark]:
    for row, level in worst_first:
        if description := "".join(row.descriptions[level + 1 : level + 2]):
            words = {"row": row.title, "level": row.levels[level + 1], "description": description}
            yield Remark(_("%(row)s, to reach “%(level)s”: %(description)s") % words)


def _opening(value: GradeValue, praises: bool, faults: bool) -> str:
    grade = value.on_merit.grade
    if grade != value.grade:
        return _("The work itself would pass, but the late penalty takes it below the pass mark.")
    if grade == Grade.UNQUALIFIED and not faults:
        return _("The talk does not yet meet what the assignment asks for.")
    if grade == Grade.QUALIFIED and not praises:
        return _("The talk meets what the assignment asks for.")
    return ""


def _spans(remarks: Sequence[Remark]) -> list[Span]:
    return [each.span for each in remarks if each.span]

"""Whether a candidate model has earned the place of what is in use. It needs no torch."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from grading.network.agreement import student_numbers

# The chance, over all tries together, that a candidate which is no better takes over.
RISK = 0.08
# The first try spends a fifth of the risk, and the first four spend half.
HALF_SPENT_AFTER_TRIES = 4
# With fewer, even a faultless candidate could not pass more than the first few tries.
STUDENTS_PER_GRADE = 8
STUDENTS_PER_SCALE = 12
GROWTH_BETWEEN_TRIES, MIN_NEW_LABELS = 1.25, 4
# The test is exact on leads that are rounded to this many steps of the largest.
LEAD_STEPS = 60


@dataclass(frozen=True)
class Case:
    """One graded video, with verdicts from a candidate and a rival that did not train on it."""

    student: Hashable
    qualified: bool
    candidate: bool
    # `None` if it proposed nothing, which counts as a guess.
    in_use: bool | None
    # The teacher saw no verdict before grading.
    blind: bool = False


@dataclass(frozen=True)
class Outcome:
    """`candidate` and `in_use` are balanced accuracies. A win is a p-value up to the threshold."""

    takes_over: bool
    candidate: float
    in_use: float
    p_value: float
    threshold: float
    students: int
    on_blind_marks: bool = False


@dataclass(frozen=True)
class Needed:
    """How many more students of each grade. False if there are enough."""

    qualified: int
    unqualified: int

    def __bool__(self) -> bool:
        return bool(self.qualified or self.unqualified)


def still_needed(grades: Iterable[tuple[Hashable, bool]], each: int = STUDENTS_PER_GRADE) -> Needed:
    given = [qualified for _, qualified in set(grades)]
    return Needed(max(0, each - given.count(True)), max(0, each - given.count(False)))


def enough_levels(given: Collection[tuple[Hashable, int]]) -> bool:
    """Whether these students' levels on one scale, rubric row or mark can be learnt and tested."""
    students, levels = ({pair[side] for pair in given} for side in (0, 1))
    return len(students) >= STUDENTS_PER_SCALE and len(levels) > 1


def next_try_at(labels_at_last_try: int) -> int:
    """Each try spends some of the risk, so it waits for labels that could change the outcome."""
    grown = ceil(GROWTH_BETWEEN_TRIES * labels_at_last_try)
    return max(grown, labels_at_last_try + MIN_NEW_LABELS)


def contest(cases: Sequence[Case], earlier_tries: int) -> Outcome:
    """The candidate must beat both what is in use and guessing, student by student.

    Teachers tend to confirm the verdict that they see, which favours what is in use. So once the
    blind marks are enough for a test of their own, they get half of this try's risk.
    """
    if earlier_tries < 0:
        raise ValueError("earlier_tries counts from zero")
    # These shares add up to 1 over any number of tries.
    turn = earlier_tries + HALF_SPENT_AFTER_TRIES
    threshold = RISK * HALF_SPENT_AFTER_TRIES / (turn * (turn + 1))
    blind = [case for case in cases if case.blind]
    if len(blind) == len(cases) or _too_few(blind):
        return _test(cases, threshold)
    on_all, on_blind = _test(cases, threshold / 2), _test(blind, threshold / 2, on_blind_marks=True)
    return on_blind if on_blind.takes_over else on_all


def _too_few(cases: Sequence[Case]) -> bool:
    return bool(still_needed((case.student, case.qualified) for case in cases))


def _test(cases: Sequence[Case], threshold: float, on_blind_marks: bool = False) -> Outcome:
    qualified = np.array([case.qualified for case in cases], bool)
    students = student_numbers([case.student for case in cases])
    # Both grades weigh the same, so that passing everyone wins nothing.
    weights = 0.5 / np.where(qualified, qualified.sum(), (~qualified).sum())
    ours = np.array([case.candidate == case.qualified for case in cases], float)
    theirs = np.array([0.5 if c.in_use is None else c.in_use == c.qualified for c in cases], float)
    p_value = max(
        _chance_of_lead(np.bincount(students, weights * (ours - rival))) for rival in (theirs, 0.5)
    )
    return Outcome(
        takes_over=p_value <= threshold and not _too_few(cases),
        candidate=round(float(weights @ ours), 3),
        in_use=round(float(weights @ theirs), 3),
        p_value=p_value,
        threshold=threshold,
        students=len(np.unique(students)),
        on_blind_marks=on_blind_marks,
    )


def _chance_of_lead(leads: np.ndarray) -> float:
    """How often the students' leads would add up to as much, were each as likely to be a loss."""
    if leads.sum() <= 1e-9:
        return 1.0
    # Rounding down never flatters the candidate.
    steps = np.floor(leads / np.abs(leads).max() * LEAD_STEPS + 1e-9).astype(int)
    chances = np.zeros(np.abs(steps).sum() + 1)
    chances[0], reach = 1.0, 1
    for step in np.sort(np.abs(steps[steps != 0])):
        chances[:reach] /= 2
        chances[step : step + reach] += chances[:reach].copy()
        reach += step
    return min(float(chances[steps[steps > 0].sum() :].sum()), 1.0)

"""How well proposed grades agree with teachers' grades. Light enough for a web process."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

# The usual standard for automated scoring.
MIN_WEIGHTED_KAPPA = 0.70
MAX_BELOW_TEACHERS = 0.10
MAX_MEAN_DIFFERENCE = 0.15
MAX_GROUP_DIFFERENCE = 0.10

DRAWS = 2000
# Imagined students, spread over the matrix, thinly where levels lie far apart. They keep a perfect
# score on few students from looking certain. For two grades this is Jeffreys' prior.
PRIOR_STUDENTS = 2.0
DIGITS = 3

FlagKind = Literal["weighted_kappa", "below_teachers", "mean_difference", "group_difference"]


@dataclass(frozen=True)
class Figure:
    """With its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Agreement:
    """A figure is `None` where these grades do not define it. Kappa's weights are quadratic."""

    pairs: int
    students: int
    accuracy: Figure | None
    balanced_accuracy: Figure | None
    kappa: Figure | None
    weighted_kappa: Figure | None
    # By the level given, then the level proposed.
    confusion: tuple[tuple[int, ...], ...]
    mean_difference: float | None


@dataclass(frozen=True)
class Bin:
    """The mean probability of the proposals between two ends, and the share graded qualified."""

    low: float
    high: float
    count: int
    probability: float
    share: float


@dataclass(frozen=True)
class Calibration:
    bins: tuple[Bin, ...]
    error: float | None


@dataclass(frozen=True)
class Flag:
    kind: FlagKind
    value: float
    limit: float
    group: str = ""


def agreement(
    given: ArrayLike, proposed: ArrayLike, students: Sequence[Hashable], levels: int = 2
) -> Agreement:
    """Levels count from 0, the worst. One student's videos are one piece of evidence."""
    given, proposed = np.asarray(given, int), np.asarray(proposed, int)
    if not len(given) == len(proposed) == len(students):
        raise ValueError("each pair of grades needs one student")
    if not np.isin([given, proposed], range(levels)).all():
        raise ValueError(f"a level is from 0 to {levels - 1}")
    numbers = student_numbers(students)
    by_student = np.zeros((len(set(students)), levels, levels), int)
    np.add.at(by_student, (numbers, given, proposed), 1)
    confusion = by_student.sum(0)
    matrix = tuple(map(tuple, confusion.tolist()))
    if not len(given):
        return Agreement(0, 0, None, None, None, None, matrix, None)
    used = confusion.any(1)
    values, draws = _figures(confusion[None], used), _figures(_redrawn(by_student), used)
    figures = {name: _with_interval(values[name][0], draws[name]) for name in values}
    return Agreement(
        pairs=len(given),
        students=len(by_student),
        confusion=matrix,
        mean_difference=mean_difference(given, proposed),
        **figures,
    )


def student_numbers(students: Sequence[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(student, len(numbers)) for student in students], int)


def calibration(qualified: ArrayLike, probabilities: ArrayLike, bins: int = 10) -> Calibration:
    """The error is the mean gap between probability and share, over bins of equal width."""
    qualified, probabilities = np.asarray(qualified, float), np.asarray(probabilities, float)
    if not len(probabilities):
        return Calibration((), None)
    places = np.minimum((probabilities * bins).astype(int), bins - 1)
    found, gaps = [], 0.0
    for place in np.unique(places).tolist():
        inside = places == place
        said, share = probabilities[inside].mean(), qualified[inside].mean()
        gaps += inside.mean() * abs(said - share)
        ends = place / bins, (place + 1) / bins
        found.append(Bin(*ends, int(inside.sum()), _rounded(said), _rounded(share)))
    return Calibration(tuple(found), _rounded(gaps))


def mean_difference(
    given: ArrayLike, proposed: ArrayLike, everyone: tuple[ArrayLike, ArrayLike] | None = None
) -> float | None:
    """Proposed minus given, in pooled standard deviations: for a group, those of `everyone`."""
    if not np.size(given):
        return None
    spread = np.asarray(everyone or (given, proposed), float).var(axis=1).mean() ** 0.5
    gap = np.subtract(proposed, given, dtype=float).mean()
    return _rounded(gap / spread) if spread else None


def flags(
    model: Agreement,
    teachers: Agreement | None = None,
    groups: Mapping[str, float | None] | None = None,
) -> tuple[Flag, ...]:
    """What falls below the standard. `groups` holds each group's mean difference."""
    found = []
    if ours := model.weighted_kappa:
        if ours.value < MIN_WEIGHTED_KAPPA:
            found.append(Flag("weighted_kappa", ours.value, MIN_WEIGHTED_KAPPA))
        theirs = teachers.weighted_kappa if teachers else None
        if theirs and (gap := _rounded(theirs.value - ours.value)) > MAX_BELOW_TEACHERS:
            found.append(Flag("below_teachers", gap, MAX_BELOW_TEACHERS))
    if model.mean_difference and abs(model.mean_difference) > MAX_MEAN_DIFFERENCE:
        found.append(Flag("mean_difference", model.mean_difference, MAX_MEAN_DIFFERENCE))
    for group, difference in (groups or {}).items():
        if difference and abs(difference) > MAX_GROUP_DIFFERENCE:
            found.append(Flag("group_difference", difference, MAX_GROUP_DIFFERENCE, group))
    return tuple(found)


def _redrawn(by_student: np.ndarray) -> np.ndarray:
    """Confusion matrices from a Bayesian bootstrap over students."""
    random = np.random.default_rng(0)
    # Students with the same matrix share one draw, so a large course costs little more.
    kinds, counts = np.unique(by_student, axis=0, return_counts=True)
    seen = np.tensordot(random.gamma(counts, size=(DRAWS, len(counts))), kinds, 1)
    nearness = _in_range(by_student.sum(0)) / (_apart(len(kinds[0])) ** 2).clip(min=1)
    imagined = random.gamma(PRIOR_STUDENTS * nearness / nearness.sum(), size=seen.shape)
    return seen + imagined * by_student.sum() / len(by_student)


def _in_range(confusion: np.ndarray) -> np.ndarray:
    """The cells from the lowest level in use to the highest, or all if only one is in use.

    Imagined students who agreed on marks far from any real one would pass for real agreement.
    """
    used = np.flatnonzero(confusion.any(0) | confusion.any(1))
    levels = np.arange(len(confusion))
    inside = (used[0] <= levels) & (levels <= used[-1]) | (len(used) == 1)
    return np.outer(inside, inside)


def _figures(matrices: np.ndarray, used: np.ndarray) -> dict[str, np.ndarray]:
    shares = matrices / matrices.sum((1, 2), keepdims=True)
    right, given = shares.diagonal(axis1=1, axis2=2), shares.sum(2)
    by_chance = given[:, :, None] * shares.sum(1)[:, None, :]
    apart = _apart(len(used))
    # While teachers have given one grade only, nothing can be said of telling grades apart.
    defined = 1.0 if used.sum() > 1 else np.nan

    def kappa(costs: np.ndarray) -> np.ndarray:
        return 1 - (shares * costs).sum((1, 2)) / (defined * (by_chance * costs).sum((1, 2)))

    return {
        "accuracy": right.sum(1),
        "balanced_accuracy": defined * (right[:, used] / given[:, used]).mean(1),
        "kappa": kappa(apart != 0),
        "weighted_kappa": kappa(apart**2),
    }


def _apart(levels: int) -> np.ndarray:
    return np.subtract.outer(range(levels), range(levels))


def _with_interval(value: float, draws: np.ndarray) -> Figure | None:
    if np.isnan(value):
        return None
    low, high = np.percentile(draws, [2.5, 97.5])
    return Figure(_rounded(value), _rounded(min(low, value)), _rounded(max(high, value)))


def _rounded(value: float) -> float:
    # Adding zero turns -0.0 into 0.0.
    return round(float(value), DIGITS) + 0.0

"""Fit a model to a unit's overall ratings, and score new rows with it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from grading.teaching.card import TeachingCard
from grading.teaching.figures import figures
from grading.teaching.gaps import filled, share_given
from grading.teaching.grades import Grading
from grading.teaching.intervals import COVERAGE, Intervals, checked_coverage, scatter_of
from grading.teaching.methods.catalogue import Learnt, mean_over, methods_for
from grading.teaching.methods.choice import LevelChoice
from grading.teaching.rows import FOLDS, Rows, deal, deal_by_teacher, varied
from grading.teaching.scales import describe_stray, find_scales, outside, with_leeway
from grading.teaching.settings import ElmSettings
from grading.teaching.storage import pack, unpack
from grading.teaching.threads import one_thread
from grading.teaching.validation import validate

MIN_ROWS = 50
DEFAULT_ELM = ElmSettings()


@dataclass(frozen=True)
class Prediction:
    """`low` to `high` holds a rater's overall rating as often as the card's coverage says."""

    scores: np.ndarray
    low: np.ndarray
    high: np.ndarray
    grades: np.ndarray


@dataclass(frozen=True, eq=False)
class TeachingModel:
    """A score is the mean of the models that cross-validation made, one for each fold."""

    card: TeachingCard
    scales: np.ndarray  # each column's lowest and highest allowed rating
    bounds: tuple[float, float]  # of a score
    learnt: dict[str, list[Learnt]]
    settlers: list[LevelChoice]
    intervals: Intervals

    @property
    def grading(self) -> Grading:
        return Grading(self.card.grades, self.card.grade_edges)

    @one_thread()
    def predict(self, ratings: np.ndarray) -> Prediction:
        """`ratings` has a row for each score wanted, in the order of the card's columns.

        NaN is a missing rating, and a row with no other gets NaN for an answer.
        """
        ratings = _checked(ratings, self.card.columns)
        _refuse_strays(ratings, self.card.columns, with_leeway(self.scales))
        given = share_given(ratings)
        # Far from what they learnt, the methods' curves mean nothing.
        ratings = filled(ratings, self.scales).clip(*self.scales.T)
        scores = np.zeros(len(ratings))
        for name, share in self.card.shares.items():
            predictors = [model.predict for model in self.learnt[name]]
            scores += share * mean_over(predictors, ratings).clip(*self.bounds)
        if self.settlers:
            chances = mean_over([model.chances for model in self.settlers], ratings)
            scores = self.grading.settle(scores, chances)
        reach = self.intervals.half_width(scatter_of(ratings, self.scales))
        # Filled gaps make a row look more sure of itself than it is.
        reach = reach + (1 - given) * self.intervals.half_widths.max()
        scores, low, high = np.clip([scores, scores - reach, scores + reach], *self.bounds)
        return Prediction(*np.where(given, [scores, low, high, self.grading.grade(scores)], np.nan))

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "TeachingModel":
        """Raises ValueError, with a sentence that says what is wrong with the bytes."""
        return unpack(bytes(data), cls)


@one_thread()
def fit(
    ratings: np.ndarray,
    overall: np.ndarray,
    columns: Sequence[str],
    *,
    levels: Sequence[float] | None = None,
    seed: int = 0,
    scales: np.ndarray | None = None,
    elm: ElmSettings = DEFAULT_ELM,
    teachers: Sequence[Hashable] | None = None,
    settle: bool = True,
) -> TeachingModel:
    """Raises ValueError, with a sentence for the user, on rows that cannot be learnt from.

    `levels` are the five values that grades take. `scales` has each column's lowest and highest
    allowed rating; without it they are those of `levels` if the ratings fit, or else found.
    `teachers` says whom each row rates, so that the card holds for a teacher not yet seen.
    Without `settle`, no score jumps at a grade's edge: for scores that are averaged or compared.
    NaN is a missing rating. A row without the overall rating, or without any other, is not used.
    """
    ratings, overall = _checked(ratings, columns), np.asarray(overall, float)
    if overall.shape != (len(ratings),) or np.isinf(overall).any():
        raise ValueError("Each row needs one overall rating.")
    if teachers is not None and len(teachers) != len(ratings):
        raise ValueError("Each row needs one teacher.")
    rated = ~np.isnan(overall) & (share_given(ratings) > 0)
    if rated.sum() < MIN_ROWS:
        raise ValueError(f"A model needs {MIN_ROWS} rated rows, and there are {rated.sum()}.")
    for name in compress(columns, np.isnan(ratings).all(axis=0)):
        raise ValueError(f"Column {name} has no ratings.")
    overall = overall[rated]
    if not np.ptp(overall):
        raise ValueError("Every overall rating is the same, so there is nothing to learn.")
    grading = Grading.of(overall, levels)
    if scales is None:
        scales = np.tile([grading.grades[0], grading.grades[-1]], (len(columns), 1))
        if levels is None or outside(ratings, scales).any():
            scales = find_scales(ratings)
    if not (np.isfinite(scales).all() and (np.diff(scales) > 0).all()):
        raise ValueError("A scale runs from a lower number to a higher one.")
    _refuse_strays(ratings, columns, scales)

    rng = np.random.default_rng(seed)
    ratings = filled(ratings[rated], scales)
    rows = Rows.of(ratings, overall)
    by_teacher = None if teachers is None else deal_by_teacher([*compress(teachers, rated)])
    fold_of = deal(len(rows), rng) if by_teacher is None else by_teacher
    possible = np.r_[overall, () if levels is None else levels]
    bounds, span = (float(possible.min()), float(possible.max())), float(np.ptp(possible))
    methods = methods_for(rows, grading, elm)
    outcome = validate(methods, rows, fold_of, grading, bounds, rng, settle=settle)
    scatter, errors = scatter_of(ratings, scales), outcome.scores - overall
    own = figures(outcome.method, outcome.scores, overall, grading)
    some = varied(ratings)
    card = TeachingCard(
        **vars(own),
        shares=outcome.shares,
        rows=len(rows),
        columns=tuple(columns),
        varied_rows=int(some.sum()),
        varied=figures(own.method, outcome.scores[some], overall[some], grading)
        if some.any()
        else None,
        stated_coverage=COVERAGE,
        coverage=checked_coverage(scatter, errors, span, fold_of),
        grades=grading.grades,
        grade_edges=grading.edges,
        comparison=outcome.comparison,
        folds=FOLDS,
        seed=seed,
        by_teacher=by_teacher is not None,
    )
    intervals = Intervals.of(scatter, errors, span)
    return TeachingModel(card, scales, bounds, outcome.learnt, outcome.settlers, intervals)


def _checked(ratings: np.ndarray, columns: Sequence[str]) -> np.ndarray:
    ratings = np.asarray(ratings, float)
    if ratings.ndim != 2 or ratings.shape[1] != len(columns) or not len(columns):
        raise ValueError(f"Each row needs one rating for each of the {len(columns)} columns.")
    for row, column in np.argwhere(np.isinf(ratings)):
        raise ValueError(f"Row {row + 1}, column {columns[column]} is not a finite number.")
    return ratings


def _refuse_strays(ratings: np.ndarray, columns: Sequence[str], scales: np.ndarray) -> None:
    for row, column in np.argwhere(outside(ratings, scales)):
        stray = describe_stray(row + 1, columns[column], ratings[row, column], scales[column])
        raise ValueError(stray)

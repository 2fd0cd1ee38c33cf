"""Conformal intervals, wider for rows whose ratings scatter more."""

import math
from dataclasses import dataclass

import numpy as np

COVERAGE = 0.9
MAX_GROUPS = 6
MIN_ROWS_A_GROUP = 100
# Rows of one answer throughout are so easy that they would narrow the others' intervals, so they
# stand apart as soon as both sides have a quantile at all.
MIN_ROWS_APART = 10
# As a share of the scores' range. Equal rows have equal errors, so a quantile alone can claim a
# precision that the next fit does not keep.
MIN_HALF_WIDTH = 0.02


@dataclass(frozen=True)
class Intervals:
    """Group i has the rows whose scatter is over `edges[i - 1]`, up to and with `edges[i]`."""

    edges: np.ndarray
    half_widths: np.ndarray

    @classmethod
    def of(cls, scatter: np.ndarray, errors: np.ndarray, span: float) -> "Intervals":
        """`errors` must come from models that did not see their rows."""
        edges: list[float] = []
        for edge in (0, *np.quantile(scatter, np.arange(1, MAX_GROUPS) / MAX_GROUPS)):
            below = (scatter <= edge) & (scatter > (edges[-1] if edges else -1))
            least = MIN_ROWS_A_GROUP if edge else MIN_ROWS_APART
            if min(below.sum(), (scatter > edge).sum()) >= least:
                edges.append(edge)
        group_of = np.searchsorted(edges, scatter)
        groups = [np.sort(np.abs(errors[group_of == at])) for at in range(len(edges) + 1)]
        widths = [group[math.ceil(COVERAGE * (len(group) + 1)) - 1] for group in groups]
        return cls(np.array(edges, float), np.maximum(widths, MIN_HALF_WIDTH * span))

    def half_width(self, scatter: np.ndarray) -> np.ndarray:
        return self.half_widths[np.searchsorted(self.edges, scatter)]


def scatter_of(ratings: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Each row's standard deviation, with its ratings as shares of their scales."""
    low, high = scales.T
    return ((ratings - low) / (high - low)).std(axis=1).round(9)


def checked_coverage(
    scatter: np.ndarray, errors: np.ndarray, span: float, fold_of: np.ndarray
) -> float:
    """How often each fold's errors lie within the intervals that the other folds give."""
    covered = 0
    for fold in np.unique(fold_of):
        held = fold_of == fold
        reach = Intervals.of(scatter[~held], errors[~held], span).half_width(scatter[held])
        covered += int((np.abs(errors[held]) <= reach).sum())
    return covered / len(errors)

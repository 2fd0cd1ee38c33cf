"""The plain mean and ridge regression."""

from dataclasses import dataclass

import numpy as np

from grading.teaching.rows import Rows

RIDGE_PENALTIES = np.logspace(-3, 3, 13)


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray
    intercept: float

    def predict(self, ratings: np.ndarray) -> np.ndarray:
        return ratings @ self.weights + self.intercept


def plain_mean(rows: Rows, rng: np.random.Generator) -> Linear:
    columns = rows.ratings.shape[1]
    return Linear(np.full(columns, 1 / columns), 0.0)


def ridge(rows: Rows, rng: np.random.Generator) -> Linear:
    """The penalty is the one with the least leave-one-out error."""
    centre, spread = rows.centre_and_spread()
    inputs = (rows.ratings - centre) / spread
    mean = np.average(rows.overall, weights=rows.counts)
    strengths, axes = np.linalg.eigh(inputs.T * rows.counts @ inputs)
    turned = inputs @ axes
    shrinking = 1 / (strengths[:, None] + RIDGE_PENALTIES)
    solutions = (turned.T @ (rows.counts * (rows.overall - mean)))[:, None] * shrinking
    leverage = turned**2 @ shrinking + 1 / rows.counts.sum()
    errors = ((rows.overall - mean)[:, None] - turned @ solutions) / (1 - leverage)
    weights = axes @ solutions[:, np.argmin(rows.counts @ errors**2)] / spread
    return Linear(weights, float(mean - centre @ weights))

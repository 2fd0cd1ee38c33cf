"""Kernel ridge regression, as strong as suits speakers that it has not heard."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import inv

STRENGTHS = (0.25, 0.5, 1.0, 2.0, 4.0)


class Ridge(NamedTuple):
    dual: np.ndarray
    missed: np.ndarray  # each row's target, less its estimate from the other speakers alone


def best_ridge(kernel: np.ndarray, targets: np.ndarray, speakers: np.ndarray, judged: int) -> Ridge:
    """The first `judged` columns of the targets choose the strength."""
    ridges = (fit_ridge(kernel, targets, speakers, strength) for strength in STRENGTHS)
    return min(ridges, key=lambda ridge: (ridge.missed[:, :judged] ** 2).mean())


def fit_ridge(
    kernel: np.ndarray, targets: np.ndarray, speakers: np.ndarray, strength: float
) -> Ridge:
    # In LAPACK's order, so that this one copy becomes the inverse.
    steadied = kernel.copy(order="F")
    steadied[np.diag_indices_from(steadied)] += strength
    inverse = inv(steadied, overwrite_a=True)
    dual = inverse @ targets
    missed = np.empty_like(dual)
    for speaker in np.unique(speakers):
        own = speakers == speaker
        # Exactly what a fit without these rows would miss, at no cost of another fit.
        missed[own] = np.linalg.solve(inverse[np.ix_(own, own)], dual[own])
    return Ridge(dual, missed)

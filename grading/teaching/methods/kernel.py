"""The kernel ELM: a Gaussian kernel for a hidden layer, on what ridge regression leaves over."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from grading.teaching.methods.linear import ridge
from grading.teaching.rows import Rows, deal

# A solve takes the cube of its rows in time, so more are solved in parts, and averaged.
MAX_ROWS_A_SOLVE = 1500
# In single precision the kernel is twice as quick, and its error is far below the penalty.
KERNEL_TYPE = np.float32
# Without a floor, a row given thousands of times would make the system singular.
MIN_PENALTY = 0.005


@dataclass(frozen=True)
class KernelElm:
    weights: np.ndarray
    intercept: float
    centre: np.ndarray
    stretch: np.ndarray
    anchors: np.ndarray
    output: np.ndarray

    def predict(self, ratings: np.ndarray) -> np.ndarray:
        places = ((ratings - self.centre) * self.stretch).astype(KERNEL_TYPE)
        return ratings @ self.weights + self.intercept + _kernel(places, self.anchors) @ self.output


def kernel_elm(rows: Rows, rng: np.random.Generator) -> KernelElm:
    """Near rows decide, and columns count by their weight in the regression: for noisy ratings."""
    return _learn(rows, rng, sharpness=0.8, penalty=1.0, by_relevance=True)


def smooth_kernel_elm(rows: Rows, rng: np.random.Generator) -> KernelElm:
    """Wide, with columns alike: for an overall score that follows a curve closely."""
    return _learn(rows, rng, sharpness=0.2, penalty=0.05, by_relevance=False)


def _learn(
    rows: Rows, rng: np.random.Generator, *, sharpness: float, penalty: float, by_relevance: bool
) -> KernelElm:
    rows = rows.merged()
    line = ridge(rows, rng)
    centre, spread = rows.centre_and_spread()
    relevance = np.abs(line.weights) * rows.ratings.std(axis=0)
    if not by_relevance or not relevance.any():
        relevance = np.ones_like(relevance)
    stretch = np.sqrt(sharpness * relevance / relevance.sum()) / spread
    anchors = ((rows.ratings - centre) * stretch).astype(KERNEL_TYPE)
    left_over = (rows.overall - line.predict(rows.ratings)).astype(KERNEL_TYPE)

    parts = ceil(len(rows) / MAX_ROWS_A_SOLVE)
    part_of = deal(len(rows), rng, parts)
    output = np.empty(len(rows))
    for part in range(parts):
        within = part_of == part
        system = _kernel(anchors[within], anchors[within])
        system[np.diag_indices_from(system)] += np.maximum(
            penalty / rows.counts[within], MIN_PENALTY
        )
        factor = cho_factor(system.T, overwrite_a=True, check_finite=False)
        output[within] = cho_solve(factor, left_over[within]) / parts
    return KernelElm(line.weights, line.intercept, centre, stretch, anchors, output)


def _kernel(places: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    exponent = 2 * places @ anchors.T
    exponent -= (places**2).sum(axis=1)[:, None]
    exponent -= (anchors**2).sum(axis=1)
    return np.exp(exponent, out=exponent)

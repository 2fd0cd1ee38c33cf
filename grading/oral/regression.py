"""From a phrase's evidence to scores: a linear estimate, then a small curved correction."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from grading.features.phrases import TOP_SCORE, Evidence

KERNEL_GAMMA = 0.07


@dataclass(frozen=True, eq=False)
class Linear:
    """One column for each score and, if ages were given, a last one for a child's voice."""

    low: np.ndarray
    high: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    def estimate(self, evidence: Evidence) -> np.ndarray:
        # Held within bounds, so that one odd value cannot carry a score away.
        return np.clip(linear_inputs(evidence), self.low, self.high) @ self.weights + self.bias


@dataclass(frozen=True, eq=False)
class Correction:
    """Kernel ridge regression of what the linear estimate missed on unseen speakers."""

    centre: np.ndarray
    scale: np.ndarray
    support: np.ndarray
    weights: np.ndarray
    slopes: np.ndarray
    bias: np.ndarray

    def of(self, inputs: np.ndarray) -> np.ndarray:
        scaled = (inputs - self.centre) / self.scale
        return nearness(scaled, self.support) @ self.weights + scaled @ self.slopes + self.bias


@dataclass(frozen=True, eq=False)
class Regression:
    names: tuple[str, ...]
    linear: Linear
    correction: Correction

    def predict(self, evidence: Evidence) -> np.ndarray:
        """A row for each phrase, and a column for each name."""
        count = len(self.names)
        estimates = self.linear.estimate(evidence)
        inputs = correction_inputs(estimates, count, evidence)
        return np.clip(estimates[:, :count] + self.correction.of(inputs), 0, TOP_SCORE)


def linear_inputs(evidence: Evidence) -> np.ndarray:
    return np.hstack([evidence.means, evidence.spreads, evidence.prosody, evidence.pace])


def correction_inputs(estimates: np.ndarray, scores: int, evidence: Evidence) -> np.ndarray:
    child = estimates[:, scores:].clip(0, 1)
    return np.hstack([estimates[:, :scores], child, evidence.pace, evidence.recognition])


def nearness(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.exp(-KERNEL_GAMMA * cdist(rows, others, "sqeuclidean"))

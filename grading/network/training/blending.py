"""The choice between the network, the regression and their blend."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from grading.network.calibration import Calibrator
from grading.network.card import Method

# The regression's share in each.
SHARES: dict[Method, float] = {"blend": 0.5, "regression": 1.0, "network": 0.0}
# In log-likelihood, over all of the videos.
CLEARLY_LIKELIER = 2.0


def choose(merits: Mapping[Method, float], margin: float) -> Method:
    """On few videos the lead of either is mostly luck, so the blend stays unless clearly beaten."""
    return max(merits, key=lambda method: merits[method] + margin * (method == "blend"))


@dataclass(frozen=True)
class Blend:
    """Factors for the network's logit and the regression's score, and the sum's calibration."""

    method: Method
    factors: tuple[float, float]
    calibrator: Calibrator

    @classmethod
    def each_method(cls, scores: np.ndarray, qualified: np.ndarray) -> dict[Method, Self]:
        """`scores` has a column for each of the two, from training without that row's student."""
        network, regression = (Calibrator.fitted_to(each, qualified).slope for each in scores.T)
        blends = {}
        for method, share in SHARES.items():
            factors = (1 - share) * network, share * regression
            blends[method] = cls(method, factors, Calibrator.fitted_to(scores @ factors, qualified))
        return blends

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return self.calibrator.probabilities(scores @ self.factors)

    def log_likelihood(self, scores: np.ndarray, qualified: np.ndarray) -> float:
        odds = self.calibrator.log_odds(scores @ self.factors)
        return float((qualified * odds - np.logaddexp(0, odds)).sum())

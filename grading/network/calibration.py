"""Platt's scaling: from a network's logits to log-odds that can be taken at their word."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

# A network that did worse than guessing is flattened, and never turned round.
MIN_SLOPE = 0.01
# The network weighs both grades alike, so the offset is expected near the course's own log-odds.
OFFSET_PRIOR_SPREAD = 1.0


@dataclass(frozen=True)
class Calibrator:
    slope: float
    offset: float

    @classmethod
    def fitted_to(cls, logits: np.ndarray, qualified: np.ndarray) -> Self:
        """The logits must be of students whom their network did not train on."""
        passes, fails = qualified.sum(), (~qualified).sum()
        # A few videos without an error do not prove that there will never be one.
        targets = np.where(qualified, (passes + 0.5) / (passes + 1), 0.5 / (fails + 1))
        usual = np.log((passes + 0.5) / (fails + 0.5))

        def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
            odds, shift = line[0] * logits + line[1], (line[1] - usual) / OFFSET_PRIOR_SPREAD
            errors = expit(odds) - targets
            gradient = np.array([errors @ logits, errors.sum() + shift / OFFSET_PRIOR_SPREAD])
            return (np.logaddexp(0, odds) - targets * odds).sum() + shift**2 / 2, gradient

        best = minimize(loss, [1.0, usual], jac=True, bounds=[(MIN_SLOPE, None), (None, None)])
        return cls(*best.x.tolist())

    def log_odds(self, logits: np.ndarray) -> np.ndarray:
        return self.slope * logits + self.offset

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        """Rounded as they are shown, so that the verdict never disagrees with its figure."""
        return expit(self.log_odds(logits)).round(4)

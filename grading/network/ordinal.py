"""An ordinal head: one score for a video, and a cut between each two levels of a scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from grading.assessment import ProposedLevel
from grading.network.relevance import relevance

WEIGHT_PRIOR_SPREAD = 2.0
# Keeps the cuts around a level that nobody was given finite and apart.
CUT_PRIOR_SPREAD, MIN_GAP = 10.0, 0.05
TINY = 1e-9


@dataclass(frozen=True, eq=False)
class OrdinalHead:
    """Proportional odds, over the means of the network's inputs and then any tasks' columns."""

    weights: np.ndarray
    cuts: np.ndarray

    @classmethod
    def fitted_to(cls, means: np.ndarray, levels: np.ndarray, count: int) -> Self:
        gain = relevance(means, levels.astype(float))
        columns = (means * gain).astype(float)

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights, cuts = flat[: len(gain)], flat[len(gain) :].cumsum()
            edges, scores = np.r_[-np.inf, cuts, np.inf], columns @ weights
            below, up_to = expit(edges[levels] - scores), expit(edges[levels + 1] - scores)
            chance = up_to - below + TINY
            lower, upper = below * (1 - below) / chance, up_to * (1 - up_to) / chance
            by_edge = np.bincount(levels, lower, count + 1)
            by_edge -= np.bincount(levels + 1, upper, count + 1)
            by_cut = by_edge[1:-1] + cuts / CUT_PRIOR_SPREAD**2
            by_weight = (upper - lower) @ columns + weights / WEIGHT_PRIOR_SPREAD**2
            prior = weights @ weights / WEIGHT_PRIOR_SPREAD**2 + cuts @ cuts / CUT_PRIOR_SPREAD**2
            return prior / 2 - np.log(chance).sum(), np.r_[by_weight, by_cut[::-1].cumsum()[::-1]]

        # The first cut and then the gaps are sought, which keeps the cuts in order.
        shares = (np.bincount(levels, minlength=count) + 1) / (len(levels) + count)
        start = np.r_[np.zeros(len(gain)), np.diff(logit(shares.cumsum()[:-1]), prepend=0)]
        bounds = [(None, None)] * (len(gain) + 1) + [(MIN_GAP, None)] * (count - 2)
        best = minimize(loss, start, jac=True, bounds=bounds).x
        return cls(best[: len(gain)] * gain, best[len(gain) :].cumsum())

    def margins(self, row: np.ndarray) -> np.ndarray:
        """How far each cut lies above a talk's score."""
        return self.cuts - row @ self.weights


def median_level(
    margins: np.ndarray,
    pass_from: int | None = None,
    qualified: float = 0.5,
    *,
    weighed: bool = False,
) -> ProposedLevel:
    """With a pass mark, the passing levels share `qualified`, and it is moved to that side.

    It is the head's own median, or if `weighed`, that of the chances once they are so shared.
    """
    chances = np.diff(expit(margins), prepend=0, append=1).clip(min=0) + TINY
    level = int((margins < 0).sum())
    if pass_from is not None:
        chances[:pass_from] *= (1 - qualified) / chances[:pass_from].sum()
        chances[pass_from:] *= qualified / chances[pass_from:].sum()
        if weighed:
            level = int(np.searchsorted(chances.cumsum(), 0.5))
        level = max(level, pass_from) if qualified >= 0.5 else min(level, pass_from - 1)
    return ProposedLevel(level, tuple(chances.round(3).tolist()))

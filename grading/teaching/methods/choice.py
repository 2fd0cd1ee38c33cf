"""Which level a rater picks: a conditional logit, for an overall rating given on the levels.

Raters tend to repeat a level that they gave to the questions that matter most, and seldom
average. A regression cannot say so; this model gives each level its chance.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from grading.teaching.methods.linear import ridge
from grading.teaching.rows import Rows, varied

PENALTY = 15.0
MAX_STEPS = 60
PAIRED_COLUMNS = 6  # the weightiest columns, whose agreement counts pair by pair
# The size of a trait sets how hard the one penalty bears on it.
SINGLE_COLUMN_SIZE = 0.3
SUPPORT_SIZE = 3.0
RESTLESS_SIZE = 2.0
USUAL_SHARE_OF_CHANGES = 0.25


@dataclass(frozen=True)
class LevelChoice:
    levels: np.ndarray
    weights: np.ndarray
    intercept: float
    output: np.ndarray

    def chances(self, ratings: np.ndarray) -> np.ndarray:
        places = _places(ratings, self.levels)
        traits = _traits(places, len(self.levels), self.weights, self.intercept)
        return softmax(traits @ self.output, axis=1)

    def predict(self, ratings: np.ndarray) -> np.ndarray:
        return self.chances(ratings) @ self.levels


def level_choice(rows: Rows, rng: np.random.Generator, *, levels: np.ndarray) -> LevelChoice:
    rows = Rows(_places(rows.ratings, levels), _places(rows.overall, levels), rows.counts).merged()
    line = ridge(rows, rng)
    traits = _traits(rows.ratings, len(levels), line.weights, line.intercept)
    traits = traits.reshape(-1, traits.shape[2])
    picked = (np.rint(rows.overall)[:, None] == np.arange(len(levels))) * rows.counts[:, None]

    def loss(output: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax((traits @ output).reshape(picked.shape), axis=1)
        surplus = np.exp(logs) * rows.counts[:, None] - picked
        return (
            PENALTY * output @ output / 2 - (picked * logs).sum(),
            PENALTY * output + surplus.ravel() @ traits,
        )

    start = np.zeros(traits.shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": MAX_STEPS})
    return LevelChoice(levels, line.weights, line.intercept, best.x)


def _places(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Levels as 0, 1, 2 and so on, however unevenly they are spaced."""
    return np.interp(values, levels, np.arange(len(levels)))


def _traits(places: np.ndarray, levels: int, weights: np.ndarray, intercept: float) -> np.ndarray:
    """What speaks for each level: rows by levels by traits."""
    say = np.maximum(weights, 0) ** 2
    say /= say.sum() or 1
    gaps = np.abs(places[:, None, :] - np.arange(levels)[:, None])
    given = gaps < 0.5
    support = SUPPORT_SIZE * (given @ say)
    share = given.mean(axis=2)
    miss = (places @ weights + intercept)[:, None] - np.arange(levels)
    scatter = np.sqrt((places - (places @ say)[:, None]) ** 2 @ say)[:, None]
    weightiest = np.argsort(-weights, kind="stable")[:PAIRED_COLUMNS]
    summaries = [
        *(np.abs(miss), miss**2, miss**2 / (1 + 3 * scatter), gaps @ say),
        *(miss * scatter, np.abs(miss) * scatter, miss**2 * scatter),
        np.abs(miss) * ~varied(places)[:, None],
        *(share > 0, np.sqrt(share), support, support**2 / SUPPORT_SIZE, support * scatter),
        *(np.broadcast_to(level, miss.shape) for level in np.eye(levels)),
    ]
    # A rater who changes answer at most questions is less likely to repeat one here.
    changes = (np.diff(places, axis=1) != 0).sum(axis=1, keepdims=True) / places.shape[1]
    restless = RESTLESS_SIZE * (changes - USUAL_SHARE_OF_CHANGES)
    pairs = [given[..., one] & given[..., other] for one, other in combinations(weightiest, 2)]
    singles = SINGLE_COLUMN_SIZE * given
    together = np.stack([*summaries, *(each * restless for each in summaries), *pairs], axis=2)
    return np.concatenate([singles, together], axis=2)

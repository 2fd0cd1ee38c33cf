"""Ridge regression on the whole talk: its mean signals, its points and its wording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from grading.network.digest import Digest
from grading.network.inputs import COLUMNS
from grading.network.relevance import relevance
from grading.network.tasks import Tasks

# How much of the grade the measures and the wording may explain, against 1 for all else.
MEASURE_VARIANCES = (0.1, 0.5, 2.0, 8.0)
WORDING_VARIANCES = (0.0, 4.0)
# In log-likelihood. A teacher who sets points marks content, so the wording is read unless the
# grades speak against that. Otherwise they must speak for it.
WORDING_LEAD_WITH_POINTS, WORDING_LEAD_WITHOUT = 3.0, -1.5
MEAN_VARIANCE = 10.0
# In spreads of single seconds. A signal in which talks hardly differed is not magnified.
MIN_SPREAD = 0.3
TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Fit:
    """In the grades' spreads from their mean. `scores` and `duals` have one entry a video."""

    scores: np.ndarray
    # Of each video that it learnt from, as if that one had been left out.
    left_out: np.ndarray
    weights: np.ndarray
    bias: float
    duals: np.ndarray
    # The spread of what the wording adds to a score.
    wording_effect: float


class Regression:
    """Its inputs for every video, scaled on the `seen` ones. It can be fitted to any grade."""

    def __init__(
        self,
        digests: Sequence[Digest],
        means: np.ndarray,
        seen: np.ndarray,
        qualified: np.ndarray,
        students: np.ndarray,
    ) -> None:
        self._digests, self._means, self._seen = digests, means.astype(float), seen
        taught = [digests[row] for row in np.flatnonzero(seen).tolist()]
        self.tasks = Tasks.fitted_to(taught, qualified[seen], students[seen])
        has_points = any(each.content.chances for each in taught)
        self._wording_lead = WORDING_LEAD_WITH_POINTS if has_points else WORDING_LEAD_WITHOUT
        self.spreads = means[seen].std(0)
        # The wording has thousands of columns, so only the talks' likeness is kept.
        self._likeness = np.zeros((len(digests), len(digests)), np.float32)
        for rows, table in self._answers():
            self._likeness[np.ix_(rows, rows)] = table @ table.T

    def fit(self, grades: np.ndarray, known: np.ndarray | bool = True) -> Fit:
        """The strength of each penalty is the one under which these grades are likeliest."""
        rows = np.flatnonzero(self._seen & known)
        given = grades[rows].astype(float)
        given = (given - given.mean()) / (given.std() + TINY)
        centre, gain = self._means[rows].mean(0), self._gain(rows, given)
        measures = (self._means - centre) * gain
        alike, worded = measures[rows] @ measures[rows].T, self._likeness[np.ix_(rows, rows)]

        def covariance(variances: tuple[float, float]) -> np.ndarray:
            return variances[0] * alike + variances[1] * worded + np.eye(len(rows)) + MEAN_VARIANCE

        def evidence(variances: tuple[float, float]) -> float:
            return _evidence(covariance(variances), given) + self._wording_lead * (variances[1] > 0)

        choices = [(m, w) for w in WORDING_VARIANCES for m in MEASURE_VARIANCES]
        of_measures, of_wording = best = max(choices, key=evidence)
        inverse = np.linalg.inv(covariance(best))
        solved, duals = inverse @ given, np.zeros(len(grades))
        duals[rows] = of_wording * solved
        weights = of_measures * solved @ measures[rows] * gain
        bias = MEAN_VARIANCE * solved.sum() - centre @ weights
        from_wording = self._likeness @ duals
        from_others = from_wording - self._likeness.diagonal() * duals
        scores = self._means @ weights + from_wording + bias
        left_out = given - solved / inverse.diagonal()
        return Fit(scores, left_out, weights, bias, duals, float(from_others[rows].std()))

    def wording_weights(self, fit: Fit) -> np.ndarray:
        """For `tasks.of`."""
        parts = [fit.duals[rows] @ table for rows, table in self._answers()]
        return np.concatenate([np.zeros(0), *parts])

    def _gain(self, rows: np.ndarray, given: np.ndarray) -> np.ndarray:
        """Without the embeddings of picture and sound, which are the network's to read."""
        gain = relevance(self._means[rows], given) * ~COLUMNS.is_embedding
        gain = gain / self.spreads.clip(min=MIN_SPREAD)
        return gain / max(float(np.linalg.norm(gain * self.spreads)), 1)

    def _answers(self) -> Iterator[tuple[list[int], np.ndarray]]:
        found = {task: self.tasks.find(task) for task in {d.content.task for d in self._digests}}
        for task in self.tasks.each:
            rows = [row for row, d in enumerate(self._digests) if found[d.content.task] is task]
            yield rows, np.stack([task.of(self._digests[row]) for row in rows])


def _evidence(covariance: np.ndarray, given: np.ndarray) -> float:
    """The log-likelihood of the grades, less a constant, at the scale that suits them best."""
    factor = cho_factor(covariance, check_finite=False)
    misfit = given @ cho_solve(factor, given, check_finite=False)
    return float(-len(given) / 2 * np.log(misfit + TINY) - np.log(factor[0].diagonal()).sum())

"""Cross-validates the ordinal head of one scale or rubric row, to see if it is of any use."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from grading.network.agreement import agreement
from grading.network.card import Method, ScaleCard
from grading.network.ordinal import OrdinalHead, median_level
from grading.network.training.blending import SHARES, choose
from grading.network.training.examples import NO_LEVEL, Graded
from grading.network.training.folds import Folds, Scaled
from grading.network.training.promotion import enough_levels
from grading.network.training.regression import TINY, Fit

# The low end of weighted kappa's interval, below which a proposal would only distract.
MIN_USEFUL_KAPPA = 0.3
CLEARLY_HIGHER_KAPPA = 0.03
# A normal error of this spread is close to the logistic one.
LOGISTIC_SPREAD = 1.7
# In levels.
MIN_ERROR = 0.25


def has_enough(students: np.ndarray, given: np.ndarray) -> bool:
    known = given != NO_LEVEL
    return enough_levels(list(zip(students[known], given[known], strict=True)))


def scales_of(graded: Graded, folds: Folds) -> dict[str, "Scale"]:
    """Those that can be tested."""
    return {
        key: Scale(folds, given, graded.level_counts[key])
        for key, given in graded.levels.items()
        # Two folds may be held out at once: one to test on, and one to choose the method.
        if has_enough(graded.students, given) and len(set(folds.fold_of[given != NO_LEVEL])) > 2
    }


@dataclass(frozen=True, eq=False)
class _Rivals:
    """The head over the network's inputs, and the regression with cuts of its own."""

    scaled: Scaled
    head: OrdinalHead
    fit: Fit
    slope: float
    cuts: np.ndarray

    @classmethod
    def fitted_to(cls, scaled: Scaled, given: np.ndarray, count: int) -> Self:
        rows = scaled.seen & (given != NO_LEVEL)
        levels, fit = given[rows], scaled.regression.fit(given, rows)
        # A regression shuns the ends. These cuts give each level as often as the teacher did.
        stretch = levels.std() / (fit.left_out.std() + TINY)
        steps, scores = np.arange(1, count), stretch * fit.left_out
        cuts = np.quantile(scores, (levels[:, None] < steps).mean(0))
        cuts += (steps - levels.max()).clip(min=0) - (levels.min() + 1 - steps).clip(min=0)
        sharpness = LOGISTIC_SPREAD / max((scores - levels).std(), MIN_ERROR)
        head = OrdinalHead.fitted_to(scaled.means[rows], levels, count)
        return cls(scaled, head, fit, sharpness * stretch, sharpness * cuts)

    def margins(self, method: Method) -> np.ndarray:
        """By video, how far each cut lies above its score."""
        network = self.head.cuts - (self.scaled.means @ self.head.weights)[:, None]
        regression = self.cuts - self.slope * self.fit.scores[:, None]
        return (1 - SHARES[method]) * network + SHARES[method] * regression

    def blended(self, method: Method) -> OrdinalHead:
        share, fit = SHARES[method], self.fit
        weights = (1 - share) * self.head.weights + share * self.slope * fit.weights
        wording = share * self.slope * self.scaled.regression.wording_weights(fit)
        cuts = (1 - share) * self.head.cuts + share * (self.cuts - self.slope * fit.bias)
        return OrdinalHead(np.r_[weights, wording], cuts)


class Scale:
    """`given` has each video's level, or `NO_LEVEL`."""

    def __init__(self, folds: Folds, given: np.ndarray, count: int) -> None:
        self._folds, self._given, self._count = folds, given, count
        self._known = given != NO_LEVEL
        self._fitted: dict[frozenset[int], _Rivals] = {}

    def head(self) -> OrdinalHead:
        return self._rivals().blended(self._method())

    def held_out_levels(
        self, pass_from: int | None = None, probabilities: np.ndarray | float = 0.5
    ) -> np.ndarray:
        """With a pass mark, each is moved to the side of that video's held-out verdict."""
        proposed = np.zeros_like(self._given)
        qualified = np.broadcast_to(probabilities, len(proposed))
        for fold in self._folds.all:
            margins = self._rivals(fold).margins(self._method(fold))
            for row in np.flatnonzero(self._folds.fold_of == fold):
                proposed[row] = median_level(margins[row], pass_from, qualified[row]).level
        return proposed

    def card(self, proposed: np.ndarray, pass_from: int | None = None) -> ScaleCard:
        known, method, rivals = self._known, self._method(), self._rivals()
        students = self._folds.students[known].tolist()
        found = agreement(self._given[known], proposed[known], students, self._count)
        assert found.weighted_kappa
        assert found.accuracy
        return ScaleCard(
            levels=self._count,
            pass_from=pass_from,
            videos=found.pairs,
            weighted_kappa=found.weighted_kappa.value,
            weighted_kappa_interval=(found.weighted_kappa.low, found.weighted_kappa.high),
            accuracy=found.accuracy.value,
            confusion=found.confusion,
            proposed=found.weighted_kappa.low >= MIN_USEFUL_KAPPA,
            method=method,
            wording_effect=round(
                SHARES[method] * float(rivals.slope) * rivals.fit.wording_effect, 3
            ),
        )

    def _method(self, *without: int) -> Method:
        """By a cross-validation within the other folds."""
        fold_of, merits = self._folds.fold_of, {}
        tested = self._known & ~np.isin(fold_of, without)
        for method in SHARES:
            proposed = np.zeros_like(self._given)
            for fold in set(fold_of[tested].tolist()):
                margins = self._rivals(fold, *without).margins(method)
                proposed[fold_of == fold] = (margins[fold_of == fold] < 0).sum(1)
            merits[method] = _weighted_kappa(self._given[tested], proposed[tested])
        return choose(merits, CLEARLY_HIGHER_KAPPA)

    def _rivals(self, *without: int) -> _Rivals:
        if (held := frozenset(without)) not in self._fitted:
            scaled = self._folds.scaled(held)
            self._fitted[held] = _Rivals.fitted_to(scaled, self._given, self._count)
        return self._fitted[held]


def _weighted_kappa(given: np.ndarray, proposed: np.ndarray) -> float:
    """As `agreement` gives it, without the time that its interval takes."""
    by_chance = given.var() + proposed.var() + (given.mean() - proposed.mean()) ** 2
    return float(1 - ((given - proposed) ** 2).mean() / (by_chance + TINY))

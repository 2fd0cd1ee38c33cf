"""Cross-validation by student. Nothing that predicts a fold has seen any of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from grading.network.card import Method
from grading.network.digest import Digest
from grading.network.head import Network
from grading.network.inputs import Inputs
from grading.network.training.blending import CLEARLY_LIKELIER, Blend, choose
from grading.network.training.examples import MIN_STUDENTS_PER_GRADE, Graded
from grading.network.training.learning import learn
from grading.network.training.regression import Fit, Regression

MAX_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Scaled:
    """Every video's inputs, scaled on some of the folds. Each array has a row a video."""

    seen: np.ndarray
    inputs: Inputs
    means: np.ndarray
    regression: Regression


@dataclass(frozen=True, eq=False)
class Trained:
    """The network and the regression of the verdict, from some of the folds."""

    network: Network
    fit: Fit
    # The network's logit and the regression's score. NaN for a video that they learnt from.
    scores: np.ndarray


class Folds:
    def __init__(
        self,
        graded: Graded,
        seed: int,
        recurrent: bool = True,
        on_trained: Callable[[int], None] = lambda networks: None,
    ) -> None:
        digests, qualified, students = graded.digests, graded.qualified, graded.students
        self.digests, self.qualified, self.students = digests, qualified, students
        self._seed, self._recurrent, self._on_trained = seed, recurrent, on_trained
        self._scaled: dict[frozenset[int], Scaled] = {}
        self._trained: dict[frozenset[int], Trained] = {}
        self._blends: dict[tuple[int, ...], dict[Method | None, Blend]] = {}
        self._blended: dict[tuple[int, ...], Network] = {}
        rarer = min(len(set(students[qualified == grade])) for grade in (True, False))
        # A grade that is too rare for a model of the verdict has no say in the split.
        by_grade = rarer >= MIN_STUDENTS_PER_GRADE
        count = min(MAX_FOLDS, rarer) if by_grade else MAX_FOLDS
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
        self.fold_of = np.zeros(len(digests), int)
        for fold, (_, held) in enumerate(splitter.split(qualified, qualified & by_grade, students)):
            self.fold_of[held] = fold
        # Students with videos of both grades can leave a fold empty.
        self.all = np.unique(self.fold_of).tolist()

    def scaled(self, without: Iterable[int] = ()) -> Scaled:
        if (held := frozenset(without)) not in self._scaled:
            seen = ~np.isin(self.fold_of, list(held))
            inputs = Inputs.fitted_to(self._digests_of(seen), self.qualified[seen])
            means = np.stack([inputs.of(each).mean((0, 1)) for each in self.digests])
            regression = Regression(self.digests, means, seen, self.qualified, self.students)
            self._scaled[held] = Scaled(seen, inputs, means, regression)
        return self._scaled[held]

    def trained(self, without: Iterable[int] = ()) -> Trained:
        if (held := frozenset(without)) not in self._trained:
            self._trained[held] = self._train(self.scaled(held))
            self._on_trained(len(self._trained))
        return self._trained[held]

    def blend(self, without: tuple[int, ...] = (), method: Method | None = None) -> Blend:
        """For `trained(without)`, from a cross-validation within the folds that it trained on.

        That also chooses the method, unless one is named.
        """
        if without not in self._blends:
            scores, seen = np.zeros((len(self.digests), 2)), ~np.isin(self.fold_of, without)
            for fold in set(self.all).difference(without):
                scores[self.fold_of == fold] = self._scores(fold, [fold, *without])
            unseen = scores[seen], self.qualified[seen]
            blends = Blend.each_method(*unseen)
            merits = {name: each.log_likelihood(*unseen) for name, each in blends.items()}
            chosen = blends[choose(merits, CLEARLY_LIKELIER)]
            self._blends[without] = dict([*blends.items(), (None, chosen)])
        return self._blends[without][method]

    def blended(self, without: tuple[int, ...] = ()) -> Network:
        """The regression reads the means that the network's output does, so the two become one."""
        if without not in self._blended:
            trained, regression = self.trained(without), self.scaled(without).regression
            of_network, of_regression = self.blend(without).factors
            network, fit = trained.network, trained.fit
            linear = of_regression * fit.weights, of_regression * fit.bias
            wording = of_regression * regression.wording_weights(fit)
            head = network.head.blended(of_network, *linear)
            self._blended[without] = Network(network.inputs, head, regression.tasks, wording)
        return self._blended[without]

    def probabilities(self, method: Method | None = None) -> np.ndarray:
        found = np.zeros(len(self.digests))
        for fold in self.all:
            scores = self._scores(fold, [fold])
            found[self.fold_of == fold] = self.blend((fold,), method).probabilities(scores)
        return found

    def probability_of(self, digest: Digest, student: str) -> float:
        """Of a video that nothing trained on, by a model that has not met its student either."""
        without = tuple(np.unique(self.fold_of[self.students == student]).tolist())
        logit = np.array(self.blended(without).logit(digest))
        return float(self.blend(without).calibrator.probabilities(logit))

    def verdicts_from(self, folds: int) -> np.ndarray:
        """Each fold's verdicts by a model that trained on so many other folds.

        All sizes share the fold's calibration, which moves the threshold where one grade is rare.
        """
        found = np.zeros(len(self.digests), bool)
        for place, fold in enumerate(self.all):
            unseen = np.roll(self.all, -place)[: len(self.all) - folds]
            scores = self._scores(fold, unseen.tolist())
            found[self.fold_of == fold] = self.blend((fold,)).probabilities(scores) >= 0.5
        return found

    def _scores(self, fold: int, without: Iterable[int]) -> np.ndarray:
        return self.trained(without).scores[self.fold_of == fold]

    def _digests_of(self, chosen: np.ndarray) -> list[Digest]:
        return [self.digests[row] for row in np.flatnonzero(chosen)]

    def _train(self, scaled: Scaled) -> Trained:
        seen, taught = scaled.seen, self._digests_of(scaled.seen)
        network = learn(taught, scaled.inputs, self.qualified[seen], self._seed, self._recurrent)
        fit, scores = scaled.regression.fit(self.qualified), np.full((len(seen), 2), np.nan)
        for row in np.flatnonzero(~seen):
            scores[row] = network.logit(self.digests[row]), fit.scores[row]
        return Trained(network, fit, scores)

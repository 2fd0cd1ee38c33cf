"""Cross-validation by student. Nothing that predicts a fold has seen any of it."""

from collections.abc import Callable, Iterable

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from grading.network.calibration import Calibrator
from grading.network.digest import Digest
from grading.network.head import Network
from grading.network.training.examples import Graded
from grading.network.training.learning import learn

MAX_FOLDS = 5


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
        self._networks: dict[frozenset[int], Network] = {}
        self._calibrators: dict[tuple[int, ...], Calibrator] = {}
        self._means: dict[tuple[int, ...], np.ndarray] = {}
        count = min(MAX_FOLDS, *(len(set(students[qualified == g])) for g in (True, False)))
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
        self.fold_of = np.zeros(len(digests), int)
        for fold, (_, held) in enumerate(splitter.split(qualified, qualified, students)):
            self.fold_of[held] = fold
        # Students with videos of both grades can leave a fold empty.
        self.all = np.unique(self.fold_of).tolist()

    def network(self, without: Iterable[int] = ()) -> Network:
        if (held := frozenset(without)) not in self._networks:
            seen = ~np.isin(self.fold_of, list(held))
            self._networks[held] = learn(
                self._digests(seen), self.qualified[seen], self._seed, self._recurrent
            )
            self._on_trained(len(self._networks))
        return self._networks[held]

    def means(self, without: tuple[int, ...] = ()) -> np.ndarray:
        """Each video's mean inputs, as `network(without)` scales them."""
        if without not in self._means:
            inputs = self.network(without).inputs
            self._means[without] = np.stack([inputs.of(d).mean((0, 1)) for d in self.digests])
        return self._means[without]

    def calibrator(self, without: tuple[int, ...] = ()) -> Calibrator:
        """For `network(without)`, from a cross-validation within the folds that it trained on."""
        if without not in self._calibrators:
            logits, seen = np.zeros(len(self.digests)), ~np.isin(self.fold_of, without)
            for fold in set(self.all).difference(without):
                logits[self.fold_of == fold] = self._logits(fold, [fold, *without])
            self._calibrators[without] = Calibrator.fitted_to(logits[seen], self.qualified[seen])
        return self._calibrators[without]

    def probabilities(self) -> np.ndarray:
        found = np.zeros(len(self.digests))
        for fold in self.all:
            logits = self._logits(fold, [fold])
            found[self.fold_of == fold] = self.calibrator((fold,)).probabilities(logits)
        return found

    def probability_of(self, digest: Digest, student: str) -> float:
        """Of a video that nothing trained on, by a network that has not met its student either."""
        without = tuple(np.unique(self.fold_of[self.students == student]).tolist())
        logit = np.array(self.network(without).logit(digest))
        return float(self.calibrator(without).probabilities(logit))

    def verdicts_from(self, folds: int) -> np.ndarray:
        """Each fold's verdicts by a network that trained on so many other folds.

        All sizes share the fold's calibration, which moves the threshold where one grade is rare.
        """
        found = np.zeros(len(self.digests), bool)
        for place, fold in enumerate(self.all):
            unseen = np.roll(self.all, -place)[: len(self.all) - folds]
            logits = self._logits(fold, unseen.tolist())
            found[self.fold_of == fold] = self.calibrator((fold,)).probabilities(logits) >= 0.5
        return found

    def _logits(self, fold: int, without: Iterable[int]) -> np.ndarray:
        network = self.network(without)
        return np.array([network.logit(each) for each in self._digests(self.fold_of == fold)])

    def _digests(self, chosen: np.ndarray) -> list[Digest]:
        return [self.digests[index] for index in np.flatnonzero(chosen)]

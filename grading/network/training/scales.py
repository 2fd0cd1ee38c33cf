"""Cross-validates the ordinal head of one scale or rubric row, to see if it is of any use."""

import numpy as np

from grading.network.agreement import agreement
from grading.network.card import ScaleCard
from grading.network.ordinal import OrdinalHead
from grading.network.training.examples import NO_LEVEL
from grading.network.training.folds import Folds

MIN_STUDENTS = 12
# The low end of weighted kappa's interval, below which a proposal would only distract.
MIN_USEFUL_KAPPA = 0.3


def can_be_tested(folds: Folds, given: np.ndarray) -> bool:
    known = given != NO_LEVEL
    varied = len(set(given[known])) > 1 and len(set(folds.fold_of[known])) > 1
    return varied and len(set(folds.students[known])) >= MIN_STUDENTS


def fit_scale(
    folds: Folds, given: np.ndarray, count: int, without: tuple[int, ...] = ()
) -> OrdinalHead:
    seen = (given != NO_LEVEL) & ~np.isin(folds.fold_of, without)
    return OrdinalHead.fitted_to(folds.means(without)[seen], given[seen], count)


def held_out_levels(
    folds: Folds, given: np.ndarray, count: int, pass_from: int | None, probabilities: np.ndarray
) -> np.ndarray:
    proposed = np.zeros_like(given)
    for fold in folds.all:
        head, means = fit_scale(folds, given, count, (fold,)), folds.means((fold,))
        for index in np.flatnonzero(folds.fold_of == fold):
            proposed[index] = head.propose(means[index], pass_from, probabilities[index]).level
    return proposed


def scale_card(
    given: np.ndarray, proposed: np.ndarray, students: np.ndarray, count: int, pass_from: int | None
) -> ScaleCard:
    known = given != NO_LEVEL
    found = agreement(given[known], proposed[known], students[known].tolist(), count)
    assert found.weighted_kappa
    assert found.accuracy
    return ScaleCard(
        levels=count,
        pass_from=pass_from,
        videos=found.pairs,
        weighted_kappa=found.weighted_kappa.value,
        weighted_kappa_interval=(found.weighted_kappa.low, found.weighted_kappa.high),
        accuracy=found.accuracy.value,
        confusion=found.confusion,
        proposed=found.weighted_kappa.low >= MIN_USEFUL_KAPPA,
    )

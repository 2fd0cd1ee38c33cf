"""Fits the regression. Its strength and its correction come from speakers held out in turn."""

from collections.abc import Sequence

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.svm import SVR

from grading.oral.phrases import Evidence
from grading.oral.regression import (
    KERNEL_GAMMA,
    Correction,
    Linear,
    Regression,
    correction_inputs,
    linear_inputs,
)

FOLDS = 5
RIDGE_STRENGTHS = (0.25, 0.5, 1.0, 2.0, 4.0)
MOST_DEVIATIONS = 5
# The variance given to the encoder's means, its spreads, prosody and pace.
INPUT_SHARES = (0.68, 0.3, 0.02, 0.03)
# In the correction, against 1 for each estimate: the two values of pace, then of recognition.
WORD_WEIGHTS = (0.7, 0.7, 0.4, 0.4)
CORRECTION_COST = 0.3
FORGIVEN_POINTS = 0.5
TINY = 1e-6


def speaker_folds(speakers: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Rows to train on and rows to test on, with no speaker on both sides."""
    folds = GroupKFold(min(FOLDS, len(set(speakers))), shuffle=True, random_state=0)
    return list(folds.split(speakers, groups=speakers))


def fit_regression(
    names: Sequence[str],
    evidence: Evidence,
    scores: np.ndarray,
    rater_means: np.ndarray,
    speakers: np.ndarray,
    child: np.ndarray | None,
) -> Regression:
    """`scores` are to be matched. The raters' means, where they differ, steady the linear part."""
    count = len(names)
    targets = (scores + rater_means) / 2
    if child is not None and child.any() and not child.all():
        targets = np.column_stack([targets, child])
    linear, unseen = _fit_linear(evidence, targets, count, speakers)
    inputs = correction_inputs(unseen, count, evidence)
    correction = _fit_correction(inputs, scores - unseen[:, :count], targets[:, count:])
    return Regression(tuple(names), linear, correction)


def _fit_linear(
    evidence: Evidence, targets: np.ndarray, count: int, speakers: np.ndarray
) -> tuple[Linear, np.ndarray]:
    """Ridge regression, and its estimate for each row from the other speakers alone."""
    inputs = linear_inputs(evidence)
    centre, deviation = inputs.mean(axis=0), inputs.std(axis=0) + TINY
    low, high = centre - MOST_DEVIATIONS * deviation, centre + MOST_DEVIATIONS * deviation
    widths = [part.shape[1] for part in evidence[: len(INPUT_SHARES)]]
    gain = np.repeat(np.sqrt(np.divide(INPUT_SHARES, widths)), widths) / deviation
    scaled = (inputs.clip(low, high) - centre) * gain
    # The 1 leaves each fold free to find its own mean.
    kernel, mean = scaled @ scaled.T + 1, targets.mean(axis=0)
    folds = speaker_folds(speakers)
    ridges = [KernelRidge(alpha=strength, kernel="precomputed") for strength in RIDGE_STRENGTHS]
    unseen = [cross_val_predict(ridge, kernel, targets - mean, cv=folds) + mean for ridge in ridges]
    best = np.argmin([((each - targets)[:, :count] ** 2).mean() for each in unseen])
    dual = ridges[best].fit(kernel, targets - mean).dual_coef_
    weights = gain[:, None] * (scaled.T @ dual)
    return Linear(low, high, weights, mean + dual.sum(axis=0) - centre @ weights), unseen[best]


def _fit_correction(inputs: np.ndarray, errors: np.ndarray, child: np.ndarray) -> Correction:
    count, known = errors.shape[1], errors.shape[1] + child.shape[1]
    centre, scale = inputs.mean(axis=0), inputs.std(axis=0) + TINY
    scale[known:] /= WORD_WEIGHTS
    scaled = (inputs - centre) / scale
    weights, left = np.zeros_like(errors), errors.copy()
    for column in range(count):
        machine = SVR(C=CORRECTION_COST, gamma=KERNEL_GAMMA, epsilon=FORGIVEN_POINTS)
        machine.fit(scaled, errors[:, column])
        weights[machine.support_, column] = machine.dual_coef_[0]
        left[:, column] -= machine.predict(scaled) - machine.intercept_
    # Estimates shrink towards the common mean, which wrongs whichever age group is the better.
    # This line through the voice's childlikeness brings each group's mean error to zero.
    groups = np.column_stack([np.ones(len(child)), child])
    line = np.column_stack([np.ones(len(child)), scaled[:, count:known]])
    solved = np.linalg.lstsq(groups.T @ line, groups.T @ left)[0]
    slopes = np.zeros((inputs.shape[1], count))
    slopes[count:known] = solved[1:]
    return Correction(centre, scale, scaled, weights, slopes, solved[0])

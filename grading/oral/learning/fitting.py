"""Fits the regression. Its strengths and its correction come from speakers held out in turn."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grading.features.phrases import Evidence
from grading.oral.learning.ridge import best_ridge
from grading.oral.regression import (
    Correction,
    Linear,
    Regression,
    correction_inputs,
    linear_inputs,
    nearness,
)

MAX_DEVIATIONS = 5
# The variance given to the encoder's means, its spreads, prosody and pace.
INPUT_SHARES = (0.68, 0.3, 0.02, 0.03)
# In the correction, against 1 for each estimate: the two values of pace, then of recognition.
WORD_WEIGHTS = (0.7, 0.7, 0.4, 0.4)
# With fewer children or adults, balancing the two adds more error than it takes away.
MIN_GROUP_SPEAKERS = 15
TINY = 1e-6


def fit_regression(
    names: Sequence[str],
    evidence: Evidence,
    scores: np.ndarray,
    rater_means: np.ndarray,
    speakers: np.ndarray,
    child: np.ndarray | None,
) -> Regression:
    """`scores` are to be matched. The raters' means, where they differ, steady the fit."""
    count = len(names)
    targets = (scores + rater_means) / 2
    if child is not None and _enough_of_each(child, speakers):
        targets = np.column_stack([targets, child])
    linear, unseen = _fit_linear(evidence, targets, count, speakers)
    inputs = correction_inputs(unseen, count, evidence)
    curve = _fit_curve(inputs, (targets - unseen)[:, :count], speakers)
    correction = _levelled(curve, inputs, scores - unseen[:, :count], targets[:, count:])
    return Regression(tuple(names), linear, correction)


def _enough_of_each(child: np.ndarray, speakers: np.ndarray) -> bool:
    return all(len(set(speakers[group])) >= MIN_GROUP_SPEAKERS for group in (child, ~child))


def _fit_linear(
    evidence: Evidence, targets: np.ndarray, count: int, speakers: np.ndarray
) -> tuple[Linear, np.ndarray]:
    """Ridge regression, and its estimate for each row from the other speakers alone."""
    inputs = linear_inputs(evidence)
    centre, deviation = inputs.mean(axis=0), inputs.std(axis=0) + TINY
    low, high = centre - MAX_DEVIATIONS * deviation, centre + MAX_DEVIATIONS * deviation
    widths = [part.shape[1] for part in evidence[: len(INPUT_SHARES)]]
    gain = np.repeat(np.sqrt(np.divide(INPUT_SHARES, widths)), widths) / deviation
    scaled = (inputs.clip(low, high) - centre) * gain
    # The 1 leaves the mean free to move when a speaker is held out.
    kernel, mean = scaled @ scaled.T + 1, targets.mean(axis=0)
    dual, missed = best_ridge(kernel, targets - mean, speakers, count)
    weights = gain[:, None] * (scaled.T @ dual)
    return Linear(low, high, weights, mean + dual.sum(axis=0) - centre @ weights), targets - missed


def _fit_curve(inputs: np.ndarray, errors: np.ndarray, speakers: np.ndarray) -> Correction:
    count = errors.shape[1]
    centre, scale = inputs.mean(axis=0), inputs.std(axis=0) + TINY
    scale[-len(WORD_WEIGHTS) :] /= WORD_WEIGHTS
    scaled = (inputs - centre) / scale
    weights, _ = best_ridge(nearness(scaled, scaled), errors, speakers, count)
    return Correction(
        centre, scale, scaled, weights, np.zeros((len(scale), count)), np.zeros(count)
    )


def _levelled(
    curve: Correction, inputs: np.ndarray, errors: np.ndarray, child: np.ndarray
) -> Correction:
    """Adds a line through the voice's childlikeness that brings each group's mean error to zero.

    Estimates shrink towards the common mean, which wrongs whichever age group is the better.
    """
    childlike = slice(errors.shape[1], errors.shape[1] + child.shape[1])
    groups = np.column_stack([np.ones(len(child)), child])
    line = np.column_stack([np.ones(len(child)), curve.support[:, childlike]])
    solved = np.linalg.lstsq(groups.T @ line, groups.T @ (errors - curve.of(inputs)))[0]
    slopes = np.zeros_like(curve.slopes)
    slopes[childlike] = solved[1:]
    return replace(curve, slopes=slopes, bias=solved[0])

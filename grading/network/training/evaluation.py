"""The figures of a model's card, from predictions for students that were not trained on."""

from typing import Any

import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from grading.network.agreement import agreement, calibration
from grading.network.card import CurvePoint
from grading.network.training.blending import SHARES
from grading.network.training.folds import Folds

GRADES = {"qualified": 1, "unqualified": 0}


def verdict_figures(
    qualified: np.ndarray, probabilities: np.ndarray, students: np.ndarray
) -> dict[str, Any]:
    """Both grades must be among those given."""
    found = agreement(qualified, probabilities >= 0.5, students.tolist())
    balanced, calibrated = found.balanced_accuracy, calibration(qualified, probabilities)
    if not (found.accuracy and balanced and found.kappa):
        raise ValueError("one grade alone gives no figures")
    return {
        "accuracy": found.accuracy.value,
        "balanced_accuracy": balanced.value,
        "balanced_accuracy_interval": (balanced.low, balanced.high),
        "kappa": found.kappa.value,
        "auc": round(float(roc_auc_score(qualified, probabilities)), 3),
        "confusion": {
            given: {proposed: found.confusion[row][column] for proposed, column in GRADES.items()}
            for given, row in GRADES.items()
        },
        "calibration_error": calibrated.error,
        "calibration": calibrated.bins,
    }


def auc_by_method(folds: Folds) -> dict[str, float]:
    return {
        method: round(float(roc_auc_score(folds.qualified, folds.probabilities(method))), 3)
        for method in SHARES
    }


def learning_curve(folds: Folds, probabilities: np.ndarray) -> tuple[CurvePoint, ...]:
    """From one fold to train on, up to all but one, which is the card's own figure."""
    verdicts = [*map(folds.verdicts_from, range(1, len(folds.all) - 1)), probabilities >= 0.5]
    return tuple(
        CurvePoint(
            round(len(folds.digests) * trained_on / len(folds.all)),
            round(float(balanced_accuracy_score(folds.qualified, proposed)), 3),
        )
        for trained_on, proposed in enumerate(verdicts, 1)
    )

"""How well probabilities agree with the grades."""

from typing import Any

import numpy as np
from scipy.stats import beta
from sklearn import metrics

GRADES = ("qualified", "unqualified")
DRAWS = 4000


def agreement(
    qualified: np.ndarray, probabilities: np.ndarray, students: np.ndarray
) -> dict[str, Any]:
    """The figures of a model's card. `confusion` goes by the teacher's grade, then the model's."""
    proposed = probabilities >= 0.5
    confusion = metrics.confusion_matrix(qualified, proposed, labels=[True, False]).tolist()
    return {
        "accuracy": round(float(np.mean(qualified == proposed)), 3),
        "balanced_accuracy": round(metrics.balanced_accuracy_score(qualified, proposed), 3),
        "balanced_accuracy_interval": _interval(qualified, proposed, students),
        "kappa": round(metrics.cohen_kappa_score(qualified, proposed), 3),
        "auc": round(metrics.roc_auc_score(qualified, probabilities), 3),
        "confusion": {
            given: dict(zip(GRADES, row, strict=True))
            for given, row in zip(GRADES, confusion, strict=True)
        },
    }


def _interval(
    qualified: np.ndarray, proposed: np.ndarray, students: np.ndarray
) -> tuple[float, float]:
    """The 95% Jeffreys interval, which stays wide for a perfect score on few students."""
    random = np.random.default_rng(0)
    recalls, estimate = [], 0.0
    for grade in (True, False):
        recall = np.mean(proposed[qualified == grade] == grade)
        estimate += recall / 2
        # One student's videos are alike, so they count as one piece of evidence.
        count = len(set(students[qualified == grade]))
        hits, misses = recall * count + 0.5, (1 - recall) * count + 0.5
        recalls.append(beta.rvs(hits, misses, size=DRAWS, random_state=random))
    low, high = np.percentile(np.mean(recalls, axis=0), [2.5, 97.5])
    return round(float(min(low, estimate)), 3), round(float(max(high, estimate)), 3)

"""How close scores come to the overall ratings."""

from dataclasses import dataclass

import numpy as np

from grading.teaching.grades import Grading


@dataclass(frozen=True)
class Figures:
    """`r` is None where the scores or the ratings do not vary."""

    method: str
    rmse: float
    r: float | None
    accuracy: float


def figures(method: str, scores: np.ndarray, overall: np.ndarray, grading: Grading) -> Figures:
    return Figures(
        method,
        rmse(scores, overall),
        float(np.corrcoef(scores, overall)[0, 1]) if np.ptp(scores) and np.ptp(overall) else None,
        float(np.mean(grading.grade(scores) == grading.grade(overall))),
    )


def rmse(scores: np.ndarray, overall: np.ndarray) -> float:
    return float(np.sqrt(np.mean((scores - overall) ** 2)))

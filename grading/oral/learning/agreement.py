"""How well predicted scores agree with the raters'."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grading.oral.learning.examples import Example, names_of, scores_of


@dataclass(frozen=True)
class Agreement:
    """Exact and adjacent agreement compare whole points. `r` is `None` if nothing varies."""

    r: float | None
    exact: float
    adjacent: float
    rmse: float
    mean_error: dict[str, float]  # by group, in standard deviations of all ratings


def agreements(examples: Sequence[Example], predicted: np.ndarray) -> dict[str, Agreement]:
    ratings = [example.rating for example in examples]
    groups = {
        "children": np.array([rating.child is True for rating in ratings]),
        "adults": np.array([rating.child is False for rating in ratings]),
    }
    for gender in sorted({rating.gender for rating in ratings if rating.gender}):
        groups[f"gender {gender}"] = np.array([rating.gender == gender for rating in ratings])
    columns = zip(names_of(examples), predicted.T, scores_of(examples).T, strict=True)
    return {name: agreement(ours, theirs, groups) for name, ours, theirs in columns}


def agreement(predicted: np.ndarray, rated: np.ndarray, groups: dict[str, np.ndarray]) -> Agreement:
    errors = predicted - rated
    apart = np.abs(np.floor(predicted + 0.5) - np.floor(rated + 0.5))
    varies = np.ptp(rated) > 0 and np.ptp(predicted) > 0
    return Agreement(
        _rounded(np.corrcoef(predicted, rated)[0, 1]) if varies else None,
        _rounded((apart == 0).mean()),
        _rounded((apart <= 1).mean()),
        _rounded(np.sqrt((errors**2).mean())),
        {
            name: _rounded(errors[members].mean() / rated.std())
            for name, members in groups.items()
            if members.any() and varies
        },
    )


def _rounded(value: float) -> float:
    return round(float(value), 3)

"""Turns each input down by how far chance explains its link with the grades."""

import numpy as np

from grading.network.inputs import COLUMNS

# An embedding's components mostly tell people and rooms apart, so beside the measured signals they
# need stronger evidence.
CHANCE_Z, CHANCE_Z_EMBEDDING = 1.0, 3.0
MIN_RELEVANCE = 0.02
# A column with less than this share of its spread left only repeats the strongest one.
MIN_OWN_SPREAD = 0.3
TINY = 1e-6


def relevance(means: np.ndarray, grades: np.ndarray) -> np.ndarray:
    """A weight for each column, from its videos' means.

    A second look sets the strongest column aside: where work fails for one of two reasons, the
    rarer reason shows only then.
    """
    has_signals = means[:, ~COLUMNS.is_embedding].any()
    chance = np.where(COLUMNS.is_embedding & has_signals, CHANCE_Z_EMBEDDING, CHANCE_Z)
    means, grades = means - means.mean(0), grades - grades.mean()
    alone = _z(means, grades, len(grades) - 3) / chance

    strongest = means[:, alone.argmax()]
    strongest = strongest / (np.linalg.norm(strongest) + TINY)
    rest = means - strongest[:, None] * (strongest @ means)
    besides = _z(rest, grades - strongest * (strongest @ grades), len(grades) - 4) / chance
    besides *= np.linalg.norm(rest, axis=0) > MIN_OWN_SPREAD * np.linalg.norm(means, axis=0)

    evidence = np.maximum(alone, besides).clip(min=TINY)
    return (1 - evidence**-2).clip(min=MIN_RELEVANCE).astype(np.float32)


def _z(columns: np.ndarray, grades: np.ndarray, freedom: int) -> np.ndarray:
    """Fisher's z of each centred column's correlation with the centred grades."""
    lengths = np.linalg.norm(grades) * np.linalg.norm(columns, axis=0)
    correlation = np.abs(grades @ columns) / (lengths + TINY)
    return np.arctanh(correlation.clip(max=0.95)) * max(freedom, 1) ** 0.5

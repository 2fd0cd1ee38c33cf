"""The channels of a recording, reduced and scaled to what a few dozen videos can teach."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from grading.network.columns import COMPONENTS, EMBEDDING_WIDTHS
from grading.network.digest import DIGEST_COLUMNS, Digest, known_mean

# Of a new model's network.
COLUMNS = DIGEST_COLUMNS.reduced
# As many of each video, so that each counts the same however long it is.
SAMPLED_SECONDS = 16
# An input further from the training mean than this many spreads counts as only this far.
MAX_SPREADS = 3.0
MIN_SPREAD = 1e-3


@dataclass(frozen=True, eq=False)
class Inputs:
    """Takes a digest's columns to the network's, in spreads from the training mean."""

    centre: np.ndarray
    projection: np.ndarray
    # The mean of qualified work. It stands in for what is waived, which so can never count against.
    excused: np.ndarray

    @classmethod
    def fitted_to(cls, digests: Sequence[Digest], qualified: np.ndarray) -> Self:
        places = (np.arange(SAMPLED_SECONDS) + 0.5) / SAMPLED_SECONDS
        sample = np.concatenate([d.rows[(places * len(d.rows)).astype(int)] for d in digests])
        sample = sample.astype(np.float32)
        centre = np.nan_to_num(known_mean(sample))
        sample -= centre
        projection = np.zeros((len(DIGEST_COLUMNS), len(COLUMNS)), np.float32)
        for channel in EMBEDDING_WIDTHS:
            wide, narrow = DIGEST_COLUMNS.among([channel]), COLUMNS.among([channel])
            projection[np.ix_(wide, narrow)] = _whitening(sample[:, wide])
        signals = ~DIGEST_COLUMNS.is_embedding
        spreads = np.sqrt(known_mean(sample[:, signals] ** 2))
        projection[signals, ~COLUMNS.is_embedding] = _inverse(spreads)

        inputs = cls(centre, projection, np.zeros(len(COLUMNS), np.float32))
        good = np.stack([digest.means for digest in digests])[qualified]
        return replace(inputs, excused=inputs._scaled(known_mean(good)))

    def of(self, digest: Digest) -> np.ndarray:
        """By segment, second and column."""
        segments = self._scaled(digest.segments)
        if digest.removed:
            return np.where(digest.columns.reduced.among(digest.removed), self.excused, segments)
        return segments

    def _scaled(self, rows: np.ndarray) -> np.ndarray:
        centred = rows - self.centre
        # Zero is the training mean: what was not measured speaks neither for nor against.
        centred[np.isnan(centred)] = 0
        return (centred @ self.projection).clip(-MAX_SPREADS, MAX_SPREADS)


def _whitening(centred: np.ndarray) -> np.ndarray:
    """The principal components, in columns, each divided by its spread."""
    rows = centred[~np.isnan(centred[:, 0])].astype(float)
    variances, directions = np.linalg.eigh(rows.T @ rows / max(len(rows), 1))
    return (directions * _inverse(np.sqrt(variances.clip(0))))[:, -COMPONENTS:]


def _inverse(spreads: np.ndarray) -> np.ndarray:
    """Zero for an input that never varied in training, of which nothing can have been learnt."""
    return 1 / np.where(spreads > MIN_SPREAD, spreads, np.inf)

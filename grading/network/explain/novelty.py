"""Notices a recording unlike those that a model learnt from, where it may be sure and wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from grading.network.columns import Columns
from grading.network.digest import Digest, known_mean

# So that one column which hardly varied in training cannot make everything strange.
MIN_SPREAD, MAX_SPREADS = 0.03, 8.0
# A limit lies this far beyond the distance that all but a few unseen students stay within.
USUAL_PERCENTILE, MARGIN = 95, 1.3
LENGTH_FACTOR = 2.0


@dataclass(frozen=True, eq=False)
class Familiarity:
    """Keeps means and spreads only, and so nothing of any one student."""

    centre: np.ndarray
    spread: np.ndarray
    limits: np.ndarray
    seconds: np.ndarray

    @classmethod
    def fitted_to(cls, digests: Sequence[Digest], fold_of: np.ndarray) -> Self:
        means, columns = np.stack([digest.means for digest in digests]), digests[0].columns
        unseen = np.concatenate(
            [
                _distances(means[fold_of == fold], columns, *_usual(means[fold_of != fold]))
                for fold in np.unique(fold_of)
            ]
        )
        limits = MARGIN * np.percentile(unseen, USUAL_PERCENTILE, axis=0).clip(min=1)
        lengths = [digest.seconds for digest in digests]
        seconds = np.array([min(lengths) / LENGTH_FACTOR, max(lengths) * LENGTH_FACTOR])
        return cls(*_usual(means), limits, seconds)

    def knows(self, digest: Digest, any_length: bool = False) -> bool:
        distances = _distances(digest.means[None], digest.columns, self.centre, self.spread)
        near = (distances <= self.limits).all()
        return bool(near and (any_length or self.seconds[0] <= digest.seconds <= self.seconds[1]))


def _usual(means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centre = known_mean(means)
    return centre, np.sqrt(known_mean((means - centre) ** 2)).clip(min=MIN_SPREAD)


def _distances(
    means: np.ndarray, columns: Columns, centre: np.ndarray, spread: np.ndarray
) -> np.ndarray:
    """By video and part: the root mean square of spreads from the centre, or 0 if unmeasured."""
    # The picture's embedding, the sound's, and the signals of each.
    parts = [
        channel & (columns.is_embedding == embedding)
        for embedding in (True, False)
        for channel in (columns.from_picture, columns.from_sound)
    ]
    squares = ((means - centre) / spread).clip(-MAX_SPREADS, MAX_SPREADS) ** 2
    return np.nan_to_num(np.sqrt([known_mean(squares[:, part].T) for part in parts])).T

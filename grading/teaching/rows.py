"""Rated rows, and the ways to divide them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

FOLDS = 5
MAX_IN_A_FOLD = 0.5  # as a share of the rows


@dataclass(frozen=True)
class Rows:
    """`counts` says how many raters gave each row."""

    ratings: np.ndarray
    overall: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, ratings: np.ndarray, overall: np.ndarray) -> "Rows":
        return cls(ratings, overall, np.ones(len(overall)))

    def __len__(self) -> int:
        return len(self.overall)

    def __getitem__(self, which: np.ndarray | slice) -> "Rows":
        return Rows(self.ratings[which], self.overall[which], self.counts[which])

    def merged(self) -> "Rows":
        """Equal rows as one. Many raters give one answer throughout, so this halves the work."""
        table = np.ascontiguousarray(np.column_stack([self.ratings, self.overall]))
        keys = table.view(np.dtype((np.void, table[0].nbytes))).ravel()
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        return Rows(self.ratings[first], self.overall[first], np.bincount(group, self.counts))

    def centre_and_spread(self) -> tuple[np.ndarray, np.ndarray]:
        """A column that never varies has an infinite spread: divided by it, it has no say."""
        centre = np.average(self.ratings, axis=0, weights=self.counts)
        variance = np.average((self.ratings - centre) ** 2, axis=0, weights=self.counts)
        return centre, np.where(np.ptp(self.ratings, axis=0) > 0, np.sqrt(variance), np.inf)


def deal(rows: int, rng: np.random.Generator, parts: int = FOLDS) -> np.ndarray:
    """The part that each row falls in; the parts are equal to within a row."""
    return rng.permutation(rows) % parts


def deal_by_teacher(teachers: Sequence[Hashable]) -> np.ndarray | None:
    """Each row's fold, with a teacher's rows in one. None if that cannot fill the folds fairly."""
    sizes, fold_of = np.zeros(FOLDS, int), {}
    for teacher, rows in Counter(teachers).most_common():
        fold_of[teacher] = sizes.argmin()
        sizes[fold_of[teacher]] += rows
    if not sizes.all() or sizes.max() > MAX_IN_A_FOLD * len(teachers):
        return None
    return np.array([fold_of[teacher] for teacher in teachers])


def varied(ratings: np.ndarray) -> np.ndarray:
    """Which rows do not give one answer throughout."""
    return np.ptp(ratings, axis=1) > 0

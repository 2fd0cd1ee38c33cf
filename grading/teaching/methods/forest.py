"""Extra trees, kept as plain arrays so that a stored model needs no pickle."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from grading.teaching.rows import Rows

TREES = 24  # in each fold's model
SHARE_OF_COLUMNS_A_SPLIT = 1 / 3
MIN_ROWS_A_LEAF = 2
MAX_LEAVES = 1000  # bounds the size of a stored model
LEAF = -1  # scikit-learn's mark for no child


@dataclass(frozen=True)
class Forest:
    """All trees' nodes in a row. A child's place counts from its tree's root."""

    roots: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, grown: ExtraTreesRegressor) -> "Forest":
        trees = [each.tree_ for each in grown.estimators_]
        children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
        return cls(
            np.cumsum([0] + [tree.node_count for tree in trees[:-1]]),
            np.concatenate([np.maximum(tree.feature, 0) for tree in trees]).astype(np.int16),
            np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
            np.concatenate(children).astype(np.int16),
            np.concatenate([tree.value.ravel() for tree in trees]).astype(np.float32),
        )

    def predict(self, ratings: np.ndarray) -> np.ndarray:
        row = np.arange(len(ratings))[:, None]
        node = np.tile(self.roots, (len(ratings), 1))
        while (inner := self.children[node, 0] != LEAF).any():
            above = ratings[row, self.columns[node]] > self.thresholds[node]
            node = np.where(inner, self.roots + self.children[node, above.astype(int)], node)
        return self.values[node].mean(axis=1, dtype=float)


def extra_trees(rows: Rows, rng: np.random.Generator) -> Forest:
    rows = rows.merged()
    forest = ExtraTreesRegressor(
        TREES,
        min_samples_leaf=max(MIN_ROWS_A_LEAF, ceil(len(rows) / MAX_LEAVES)),
        max_features=SHARE_OF_COLUMNS_A_SPLIT,
        random_state=int(rng.integers(2**32)),
    )
    return Forest.of(forest.fit(rows.ratings, rows.overall, sample_weight=rows.counts))

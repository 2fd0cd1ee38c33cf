"""Groups of passages that say much the same, to be marked together. Loads no model."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from grading.content.likeness import Profiles
from grading.findings import Passage

MAX_PASSAGES = 2000
# Between any two of a group: one less their cosine, plus the gap between their judgements.
MAX_DISTANCE = 0.35


def group_passages(passages: Sequence[Passage]) -> list[list[int]]:
    """Indices of one point's passages: the largest group first, and in each the most typical."""
    if len(passages) > MAX_PASSAGES:
        raise ValueError(f"at most {MAX_PASSAGES:,} passages can be grouped at once")
    if len(passages) < 2:
        return [[0]] if passages else []
    profiles = Profiles(passages)
    alike = profiles.by_meaning(profiles)
    if np.isnan(alike).any():
        alike = np.where(np.isnan(alike), profiles.by_words(profiles), alike)
    # A claim and its denial have nearly the same embedding.
    judged = np.array([(each.covered or 0) - (each.contradicted or 0) for each in passages])
    distances = (1 - alike).clip(0) + abs(judged[:, None] - judged) / 2
    tree = linkage(distances[np.triu_indices(len(passages), 1)], "complete")
    labels = fcluster(tree, MAX_DISTANCE, "distance")
    groups = (np.flatnonzero(labels == label) for label in dict.fromkeys(labels))
    ordered = (g[distances[np.ix_(g, g)].sum(axis=1).argsort(kind="stable")] for g in groups)
    return sorted((group.tolist() for group in ordered), key=len, reverse=True)

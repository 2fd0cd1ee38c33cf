"""Choosing the few passages that the judge reads for a point."""

from collections.abc import Sequence

import numpy as np

from grading.content.sentences import Sentence, length_of

MAX_SENTENCES = 4
MAX_WORDS = 64
# Passages that share no sentence, and how much less like the point than the best they may be.
MAX_PLACES = 3
MAX_SHORTFALL = 0.15


class Index:
    """Every run of a few neighbouring sentences within a group, such as the speech or a slide."""

    def __init__(self, groups: Sequence[Sequence[Sentence]], vectors: np.ndarray) -> None:
        self._sentences = [sentence for group in groups for sentence in group]
        lengths = np.array([length_of(sentence.text) for sentence in self._sentences])
        sizes = np.array([len(group) for group in groups], int)
        ends = np.repeat(sizes.cumsum(), sizes)
        self._runs = np.array(
            [
                (first, stop)
                for first, end in enumerate(ends)
                for stop in range(first + 1, min(first + MAX_SENTENCES, end) + 1)
                if stop == first + 1 or lengths[first:stop].sum() <= MAX_WORDS
            ],
            int,
        ).reshape(-1, 2)
        # A run's embedding is the mean of its sentences', so no run needs a model call.
        before = np.cumsum(np.insert(vectors * lengths[:, None], 0, 0, axis=0), axis=0)
        sums = before[self._runs[:, 1]] - before[self._runs[:, 0]]
        self._vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def search(self, point: np.ndarray, places: int = MAX_PLACES) -> list[list[Sentence]]:
        """The runs most like the point, and the best of them again with its neighbours."""
        if not len(self._runs):
            return []
        likeness = self._vectors @ point
        firsts, stops = self._runs.T
        free, chosen = likeness >= likeness.max() - MAX_SHORTFALL, []
        while free.any() and len(chosen) < places:
            chosen.append(int(np.where(free, likeness, -np.inf).argmax()))
            free &= (stops <= firsts[chosen[-1]]) | (firsts >= stops[chosen[-1]])
        around = (firsts <= firsts[chosen[0]]) & (stops >= stops[chosen[0]])
        around &= (firsts >= firsts[chosen[0]] - 1) & (stops <= stops[chosen[0]] + 1)
        chosen.append(int(np.where(around, stops - firsts + likeness / 2, -np.inf).argmax()))
        return [self._sentences[slice(*self._runs[run])] for run in dict.fromkeys(chosen)]

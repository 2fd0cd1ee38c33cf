"""Choosing the few passages that the judge reads for a point."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from grading.content.likeness import stems
from grading.content.sentences import Sentence, length_of

MAX_SENTENCES = 4
MAX_WORDS = 64
# A run's score is its cosine with the point, plus this much if it has all of the point's words.
WORDS_WEIGHT = 0.6
# More sentences on the topic always raise a cosine a little, so each must earn its place.
SENTENCE_COST = 0.04
# Passages that share no sentence, and how far below the best they may score.
MAX_PLACES = 3
MAX_SHORTFALL = 0.25


class Index:
    """Every run of a few neighbouring sentences within a group, such as the speech or a slide."""

    def __init__(self, groups: Sequence[Sequence[Sentence]], vectors: np.ndarray) -> None:
        self._sentences = [sentence for group in groups for sentence in group]
        lengths = np.array([length_of(sentence.text) for sentence in self._sentences])
        sizes = np.array([len(group) for group in groups], int)
        runs = [
            (first, stop)
            for first, end in enumerate(np.repeat(sizes.cumsum(), sizes))
            for stop in range(first + 1, min(first + MAX_SENTENCES, end) + 1)
            if stop == first + 1 or lengths[first:stop].sum() <= MAX_WORDS
        ]
        self._firsts, self._stops = np.array(runs, int).reshape(-1, 2).T
        # A run's embedding is the mean of its sentences', so no run needs a model call.
        sums = self._totals(vectors * lengths[:, None])
        self._vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        self._said_in: dict[str, list[int]] = defaultdict(list)
        for index, sentence in enumerate(self._sentences):
            for stem in set(stems(sentence.text)):
                self._said_in[stem].append(index)

    def search(self, point: str, vector: np.ndarray) -> list[list[Sentence]]:
        """The runs most like the point, best first, and then the best with its neighbours."""
        if not self._sentences:
            return []
        firsts, stops = self._firsts, self._stops
        scores = self._vectors @ vector + WORDS_WEIGHT * self._share_said(point)
        scores -= SENTENCE_COST * (stops - firsts)
        free = scores >= scores.max() - MAX_SHORTFALL
        chosen: list[int] = []
        while free.any() and len(chosen) < MAX_PLACES:
            chosen.append(int(np.where(free, scores, -np.inf).argmax()))
            free &= (stops <= firsts[chosen[-1]]) | (firsts >= stops[chosen[-1]])
        before, after = firsts[chosen[0]] - firsts, stops - stops[chosen[0]]
        around = np.isin(before, (0, 1)) & np.isin(after, (0, 1))
        chosen.append(int(np.where(around, before + after + scores / 2, -np.inf).argmax()))
        return [self._sentences[firsts[run] : stops[run]] for run in dict.fromkeys(chosen)]

    def _share_said(self, point: str) -> np.ndarray:
        """Of the point's words in each run. One that is all over the talk counts for little."""
        wanted = sorted(set(stems(point)))
        said = np.zeros((len(self._sentences), len(wanted)))
        for column, stem in enumerate(wanted):
            said[self._said_in.get(stem, []), column] = 1
        rarity = np.log((len(said) + 2) / (said.sum(axis=0) + 1))
        return (self._totals(said) > 0) @ (rarity / rarity.sum())

    def _totals(self, rows: np.ndarray) -> np.ndarray:
        """From a row for each sentence to their sum over each run."""
        before = np.cumsum(np.insert(rows, 0, 0, axis=0), axis=0)
        return before[self._stops] - before[self._firsts]

"""What reads a passage and says whether it makes a point."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from typing import Protocol

import numpy as np

from grading.content.likeness import packed
from grading.content.models.embedder import embed
from grading.content.models.entailment import Entailment
from grading.findings import Passage
from grading.runtime.cores import CALLS_AT_ONCE

Pair = tuple[str, Passage]


class Judge(Protocol):
    def read(self, pairs: Sequence[Pair]) -> list[Passage]:
        """Each passage with the probabilities that it covers and that it contradicts its point."""
        ...


class LocalJudge:
    def __init__(self) -> None:
        self._model = Entailment()

    def read(self, pairs: Sequence[Pair]) -> list[Passage]:
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            return list(pool.map(self._read, pairs))

    def _read(self, pair: Pair) -> Passage:
        point, passage = pair
        logits, _ = self._model.read(passage.quote, point)
        odds = np.exp(logits - logits.max())
        covered, _, contradicted = (round(float(each), 4) for each in odds / odds.sum())
        vector = packed(embed([passage.quote])[0])
        return replace(passage, covered=covered, contradicted=contradicted, vector=vector)


@cache
def default_judge() -> LocalJudge:
    return LocalJudge()

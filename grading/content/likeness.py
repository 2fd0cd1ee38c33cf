"""How alike passages are, by their stored vectors and by their words. Loads no model."""

import base64
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from grading.findings import Passage
from grading.languages import HAN
from grading.runtime.pretrained import SENTENCE_MODEL

# Ticks outlive a change of model, and are then compared by their words alone.
_MADE_BY = f"{SENTENCE_MODEL.revision[:6]}:"
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
STEM_LETTERS = 5
WIDTH = 384


def packed(vector: np.ndarray) -> str:
    rounded = np.round(vector / np.abs(vector).max() * 127).astype(np.int8)
    return _MADE_BY + base64.b64encode(rounded.tobytes()).decode()


def stems(text: str) -> list[str]:
    return [word[:STEM_LETTERS] for word in _WORD.findall(text.casefold())]


class Profiles:
    """Passages made ready to be compared."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._terms = [{*words, *pairwise(words)} for words in (stems(p.quote) for p in passages)]
        self._vectors = np.reshape([_unpacked(each.vector) for each in passages], (-1, WIDTH))

    def __len__(self) -> int:
        return len(self._terms)

    def by_words(self, others: "Profiles") -> np.ndarray:
        """Cosines over stems and pairs of stems."""
        shared = [[len(one & another) for another in others._terms] for one in self._terms]
        own, other = ([max(len(terms), 1) for terms in each._terms] for each in (self, others))
        sizes = np.outer(own, other)
        return np.reshape(shared, sizes.shape) / np.sqrt(sizes)

    def by_meaning(self, others: "Profiles") -> np.ndarray:
        """Cosines, and NaN where either has no vector."""
        return self._vectors @ others._vectors.T


def _unpacked(text: str) -> np.ndarray:
    if not text.startswith(_MADE_BY):
        return np.full(WIDTH, np.nan)
    vector = np.frombuffer(base64.b64decode(text.removeprefix(_MADE_BY)), np.int8).astype(float)
    return vector / np.linalg.norm(vector)

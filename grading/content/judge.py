"""What reads a passage and says whether it makes a point."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file
from scipy.special import softmax

from grading.content.claims import combined, split_claims
from grading.content.likeness import packed
from grading.content.models.embedder import embed, load_embedder
from grading.content.models.entailment import Entailment
from grading.errors import BadInput
from grading.findings import Passage
from grading.runtime.cores import CALLS_AT_ONCE

SHIPPED = Path(__file__).parent / "models" / "shipped"
ADAPTER_FILE, HEAD_FILE = "adapter.safetensors", "head.safetensors"

Pair = tuple[str, Passage]


class Judge(Protocol):
    def read(self, pairs: Sequence[Pair]) -> list[Passage]:
        """Each passage with the probabilities that it covers and that it contradicts its point."""
        ...


class LocalJudge:
    """The entailment model with its adapter, and a logistic head over its `evidence`."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        try:
            self._head = load_file(folder / HEAD_FILE)
            safe_open(folder / ADAPTER_FILE, "numpy")
        except (OSError, SafetensorError) as error:
            raise BadInput(folder, "This is not a folder from `cies content train`.") from error
        self._model = Entailment(folder / ADAPTER_FILE)
        # Or else each thread would load one.
        load_embedder()

    def read(self, pairs: Sequence[Pair]) -> list[Passage]:
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            return list(pool.map(self._read, pairs))

    def _read(self, pair: Pair) -> Passage:
        point, passage = pair
        rows = [evidence(self._model, claim, passage.quote) for claim in split_claims(point)]
        made, _, denied = softmax(rows @ self._head["weight"].T + self._head["bias"], axis=1).T
        covered, contradicted = np.round(combined(made, denied), 4).tolist()
        vector = packed(embed([passage.quote])[0])
        return replace(passage, covered=covered, contradicted=contradicted, vector=vector)


def evidence(model: Entailment, point: str, quote: str) -> np.ndarray:
    """The log-odds of covered and of contradicted against missing, and the embeddings' cosine."""
    covered, missing, contradicted = model.logits(quote, point)
    cosine = np.dot(*embed([point, quote]))
    return np.array([covered - missing, contradicted - missing, cosine], float)


@cache
def default_judge() -> LocalJudge:
    return LocalJudge()

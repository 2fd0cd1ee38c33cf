"""The model that reads a passage and a point together."""

from pathlib import Path

import numpy as np

from grading.content.models.files import load_vocabulary, open_graph
from grading.content.models.positions import MAX_TOKENS, relative_positions
from grading.runtime.pretrained import JUDGE_MODEL

# In the order of the model's outputs: entailment, neutral and contradiction.
LABELS = ("covered", "missing", "contradicted")
MAX_PASSAGE_TOKENS = 192


def pair_tokens(passage: str, point: str) -> list[int]:
    vocabulary = load_vocabulary(JUDGE_MODEL)
    opening, closing = vocabulary.token("[CLS]"), vocabulary.token("[SEP]")
    first = [opening, *vocabulary.tokens(passage)[:MAX_PASSAGE_TOKENS], closing]
    return [*first, *vocabulary.tokens(point)[: MAX_TOKENS - len(first) - 1], closing]


class Entailment:
    def __init__(self, *adapter: Path) -> None:
        self._vocabulary = load_vocabulary(JUDGE_MODEL)
        self._session = open_graph(JUDGE_MODEL, *adapter)

    def logits(self, passage: str, point: str) -> np.ndarray:
        """One for each of `LABELS`."""
        tokens = pair_tokens(passage, point)
        positions, rows = relative_positions(len(tokens))
        inputs = {
            "tokens": self._vocabulary.vectors(tokens)[None],
            "positions": positions,
            "first_row": np.array([rows.start], np.int64),
            "end_row": np.array([rows.stop], np.int64),
        }
        return self._session.run(["logits"], inputs)[0].ravel().copy()

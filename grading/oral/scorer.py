"""Scores spoken English phrase by phrase, with no reference text."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from grading.features.phrases import Phrase, PhraseScore, stacked
from grading.oral.regression import Regression
from grading.oral.weights import SHIPPED, WEIGHTS_FILE, read_weights


@dataclass(frozen=True, eq=False)
class Scorer:
    """Where two regressions give the same score, the later one counts."""

    regressions: tuple[Regression, ...]
    version: str

    @property
    def trained(self) -> frozenset[str]:
        """The scores learnt from ratings. Expressiveness is otherwise a stated measure."""
        return frozenset(name for regression in self.regressions for name in regression.names)

    def score_phrases(self, phrases: Sequence[Phrase]) -> tuple[PhraseScore, ...]:
        if not phrases:
            return ()
        evidence = stacked([phrase.evidence for phrase in phrases])
        columns = {"expressiveness": np.array([p.stated_expressiveness for p in phrases])}
        for regression in self.regressions:
            columns.update(zip(regression.names, regression.predict(evidence).T, strict=True))
        return tuple(
            PhraseScore(
                round(phrase.start, 3),
                round(phrase.end, 3),
                **{name: round(float(column[row]), 2) for name, column in columns.items()},
            )
            for row, phrase in enumerate(phrases)
        )


def load_scorer(folder: str | PathLike[str] | None = None) -> Scorer:
    """The shipped scorer, with whatever scores the one in `folder` was trained for laid over it.

    Without a folder, it is the one that `CIES_ORAL_MODEL` names, if any.
    """
    folder = folder or os.environ.get("CIES_ORAL_MODEL") or None
    folders = [SHIPPED] if folder is None else [SHIPPED, folder]
    regressions = tuple(read_weights(each) for each in folders)
    weights = b"".join(Path(each, WEIGHTS_FILE).read_bytes() for each in folders)
    return Scorer(regressions, hashlib.sha256(weights).hexdigest()[:12])

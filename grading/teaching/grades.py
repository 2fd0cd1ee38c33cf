"""From a score to one of five grades."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

GRADES = 5
PUBLISHED_LEVELS = (0.1, 0.3, 0.5, 0.7, 1.0)
USUAL_LEVELS = ((1.0, 2.0, 3.0, 4.0, 5.0), PUBLISHED_LEVELS)
# As shares of the step between levels: how far a score may move to reach a likelier level's
# band, and how far inside that band it then stands.
REACH = 0.5
MARGIN = 0.02


@dataclass(frozen=True)
class Grading:
    """`grades[i]` is for scores from `edges[i - 1]` up to, but not including, `edges[i]`."""

    grades: tuple[float, ...]
    edges: tuple[float, ...]

    @classmethod
    def of(cls, overall: np.ndarray, levels: Sequence[float] | None = None) -> "Grading":
        """The nearest level; for a target without levels, 1 to 5 by fifths of its range."""
        if levels is None:
            seen = np.unique(overall).tolist()
            known = [each for each in USUAL_LEVELS if set(seen) <= set(each)]
            if not known and len(seen) != GRADES:
                edges = np.linspace(seen[0], seen[-1], GRADES + 1)[1:-1]
                return cls(USUAL_LEVELS[0], tuple(edges.tolist()))
            levels = known[0] if known else seen
        rising = np.unique(np.asarray(levels, float))
        if len(rising) != GRADES or not np.isfinite(rising).all():
            raise ValueError(f"The levels must be {GRADES} different numbers.")
        # Rounded, so that 0.6 lies on the edge between 0.5 and 0.7 and not a hair beside it.
        return cls(
            tuple(rising.tolist()), tuple(((rising[:-1] + rising[1:]) / 2).round(9).tolist())
        )

    def grade(self, scores: np.ndarray) -> np.ndarray:
        return np.array(self.grades)[np.searchsorted(self.edges, scores, side="right")]

    def settle(self, scores: np.ndarray, chances: np.ndarray) -> np.ndarray:
        """Move a score into the band of the likelier of the two levels that it lies between."""
        steps = np.diff(self.grades)

        def bands(inset: float) -> tuple[np.ndarray, np.ndarray]:
            edges = np.array(self.edges)
            return np.r_[-np.inf, edges + inset * steps], np.r_[edges - inset * steps, np.inf]

        floors, ceilings = bands(-REACH)
        within_reach = (floors <= scores[:, None]) & (scores[:, None] <= ceilings)
        likeliest = np.where(within_reach, chances, -1).argmax(axis=1)
        floors, ceilings = bands(MARGIN)
        return np.clip(scores, floors[likeliest], ceilings[likeliest])

"""Cross-validates each method, and chooses among them and their blend."""

from dataclasses import dataclass

import numpy as np

from grading.teaching.figures import Figures, figures
from grading.teaching.grades import Grading
from grading.teaching.methods.catalogue import BLEND, Learnt, Method, blend_shares, mean_over
from grading.teaching.methods.choice import LevelChoice
from grading.teaching.rows import FOLDS, Rows

MAX_COST_OF_SETTLING = 0.01  # as a share of the RMSE


@dataclass(frozen=True)
class Outcome:
    """`scores` are the winner's, each from models that did not see its row."""

    method: str
    shares: dict[str, float]
    learnt: dict[str, list[Learnt]]  # one model a fold
    settlers: list[LevelChoice]  # empty, unless settling scores got more grades right
    scores: np.ndarray
    comparison: tuple[Figures, ...]


def validate(
    methods: dict[str, Method],
    rows: Rows,
    fold_of: np.ndarray,
    grading: Grading,
    bounds: tuple[float, float],
    rng: np.random.Generator,
    *,
    settle: bool = True,
) -> Outcome:
    folds = [fold_of == fold for fold in range(FOLDS)]
    learnt = {name: [learn(rows[~held], rng) for held in folds] for name, learn in methods.items()}
    scores = {name: np.empty(len(rows)) for name in (*methods, BLEND)}
    chances = np.zeros((len(rows), len(grading.grades)))
    settlers = []
    for name, models in learnt.items():
        for held, model in zip(folds, models, strict=True):
            scores[name][held] = mean_over([model.predict], rows.ratings[held]).clip(*bounds)
            if settle and isinstance(model, LevelChoice):
                chances[held] = mean_over([model.chances], rows.ratings[held])
                settlers.append(model)

    singles = np.column_stack([scores[name] for name in methods])
    for held in folds:
        scores[BLEND][held] = singles[held] @ blend_shares(singles[~held], rows.overall[~held])
    comparison = tuple(figures(name, each, rows.overall, grading) for name, each in scores.items())
    best = min(comparison, key=lambda row: row.rmse)

    method, shares, chosen = best.method, {best.method: 1.0}, scores[best.method]
    if method == BLEND:
        blended = zip(methods, blend_shares(singles, rows.overall).tolist(), strict=True)
        shares = {name: share for name, share in blended if share}
    settled = grading.settle(chosen, chances) if settlers else chosen
    after = figures(method, settled, rows.overall, grading)
    if after.accuracy > best.accuracy and after.rmse <= best.rmse * (1 + MAX_COST_OF_SETTLING):
        chosen = settled
    else:
        settlers = []
    kept = {name: learnt[name] for name in shares}
    return Outcome(method, shares, kept, settlers, chosen, comparison)

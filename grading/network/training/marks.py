"""Trains the model of marks and levels, with or without a model of the verdict beside it."""

from collections.abc import Mapping

from threadpoolctl import threadpool_limits

from grading.network.columns import INPUTS
from grading.network.explain.novelty import Familiarity
from grading.network.marks import MarksModel
from grading.network.reader import Reader
from grading.network.training.examples import Graded
from grading.network.training.folds import Folds
from grading.network.training.scales import Scale, has_enough, scales_of


@threadpool_limits.wrap(1, "blas")
def train_marks(graded: Graded, seed: int = 0) -> MarksModel | None:
    """It trains no network. None if no scale, row or mark can be tested."""
    if not any(has_enough(graded.students, given) for given in graded.levels.values()):
        return None
    folds = Folds(graded, seed)
    scales = scales_of(graded, folds)
    return marks_model(graded, folds, scales) if scales else None


def marks_model(graded: Graded, folds: Folds, scales: Mapping[str, Scale]) -> MarksModel:
    whole = folds.scaled()
    reader = Reader(
        names=INPUTS,
        made_by=graded.made_by,
        languages=tuple(sorted({digest.language for digest in graded.digests})),
        inputs=whole.inputs,
        tasks=whole.regression.tasks,
        spreads=whole.regression.spreads,
        familiarity=Familiarity.fitted_to(graded.digests, folds.fold_of),
    )
    return MarksModel(
        reader,
        heads={key: scale.head() for key, scale in scales.items()},
        scales={key: scale.card(scale.held_out_levels()) for key, scale in scales.items()},
        students=len(set(graded.students)),
    )

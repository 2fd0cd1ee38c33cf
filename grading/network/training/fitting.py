"""Cross-validation by student, then the model on all of the graded work."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from grading.features.provenance import MadeBy
from grading.network.card import ModelCard
from grading.network.columns import INPUTS, incomparable
from grading.network.inputs import COLUMNS
from grading.network.marks import MarksModel
from grading.network.model import Model
from grading.network.training.evaluation import auc_by_method, learning_curve, verdict_figures
from grading.network.training.examples import Example, Graded
from grading.network.training.folds import Folds
from grading.network.training.marks import marks_model
from grading.network.training.scales import scales_of
from grading.network.weights import Weights
from grading.runtime.threads import torch_threads

# With five folds: one on all, and one without each fold, each two, and five runs of three and four.
MAX_NETWORKS = 26


@dataclass(frozen=True)
class HeldOut:
    """What was proposed for one example by a training that saw nothing of its student."""

    probability: float
    levels: dict[str, int]

    @property
    def qualified(self) -> bool:
        return self.probability >= 0.5


@dataclass(frozen=True)
class Training:
    model: Model
    # One for each example, in order. `None` for one that cannot be assessed, and was left out.
    held_out: tuple[HeldOut | None, ...]
    folds: Folds
    # The same heads, tested apart from the verdict, for where this model does not give it.
    marks: MarksModel

    def try_on(self, example: Example) -> HeldOut | None:
        """As in `held_out`, without levels, for work that was not among the examples."""
        if (digest := example.digest()) is None:
            return None
        digest = digest.without(incomparable(digest.made_by, self.model.card.made_by))
        return HeldOut(self.folds.probability_of(digest, example.student), {})


def fit(
    examples: Iterable[Example],
    seed: int = 0,
    on_progress: Callable[[float], None] | None = None,
    *,
    pass_from: Mapping[str, int] | None = None,
) -> Model:
    """The model of `run_training`."""
    return run_training(examples, seed, on_progress, pass_from=pass_from).model


def run_training(
    examples: Iterable[Example],
    seed: int = 0,
    on_progress: Callable[[float], None] | None = None,
    *,
    pass_from: Mapping[str, int] | None = None,
    made_by: MadeBy | None = None,
) -> Training:
    """The same examples and seed give the same model. Raises `ValueError` if there are too few.

    `pass_from` has the lowest qualified level of each scale that decides the grade. It is read
    after the examples, which may come one at a time. Of each example, the model learns only
    from the parts that are as in `made_by`, or else as in the last example.
    """
    graded = Graded.of(examples, made_by)
    return train_on(graded, seed, on_progress, pass_from or {})


# Threads would gain nothing on matrices this small, and their number would change the sums.
@torch_threads()
@threadpool_limits.wrap(1, "blas")
def train_on(
    graded: Graded,
    seed: int,
    on_progress: Callable[[float], None] | None,
    pass_from: Mapping[str, int],
) -> Training:
    for key, count in graded.level_counts.items():
        if key in pass_from and not 0 < pass_from[key] < count:
            raise ValueError(f"The scale {key} needs a level on each side of its pass mark.")
    report = on_progress or (lambda share: None)
    folds = Folds(graded, seed, on_trained=lambda networks: report(networks / MAX_NETWORKS))
    probabilities = folds.probabilities()

    scales = scales_of(graded, folds)
    marks, proposals, cards = marks_model(graded, folds, scales), {}, {}
    for key, scale in scales.items():
        proposals[key] = scale.held_out_levels(pass_from.get(key), probabilities)
        cards[key] = scale.card(proposals[key], pass_from.get(key))

    whole, blend = folds.trained(), folds.blend()
    weights = Weights(
        folds.blended(),
        blend.calibrator,
        marks.reader.familiarity,
        {key: head for key, head in marks.heads.items() if cards[key].proposed},
        marks.reader.spreads,
    )
    varied = weights.network.inputs.projection.any(0) & ~COLUMNS.is_embedding
    card = ModelCard(
        version=weights.version,
        videos=len(graded.digests),
        students=len(set(graded.students)),
        qualified=int(graded.qualified.sum()),
        folds=len(folds.all),
        seed=seed,
        signals=tuple(np.array(COLUMNS.names)[varied].tolist()),
        inputs=INPUTS,
        made_by=graded.made_by,
        learning_curve=learning_curve(folds, probabilities),
        scales=cards,
        method=blend.method,
        auc_by_method=auc_by_method(folds),
        wording_effect=round(blend.factors[1] * whole.fit.wording_effect, 3),
        takes_no_presenter=graded.takes_no_presenter,
        languages=marks.reader.languages,
        **verdict_figures(graded.qualified, probabilities, graded.students),
    )
    held_out = (
        HeldOut(probability, {key: int(levels[row]) for key, levels in proposals.items()})
        for row, probability in enumerate(probabilities.tolist())
    )
    in_order = tuple(next(held_out) if kept else None for kept in graded.kept)
    return Training(Model(card, weights), in_order, folds, marks)

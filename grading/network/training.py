"""Cross-validation by student, then the model on all of the graded work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from grading.features import Features
from grading.network.card import ModelCard
from grading.network.evaluation import agreement
from grading.network.head import cut_segments, segment_starts
from grading.network.learning import learn
from grading.network.model import Model, version_of
from grading.network.threads import torch_threads
from grading.verdict import barring_problems

FOLDS = 5
LEAST_STUDENTS_PER_GRADE = 4


@dataclass(frozen=True)
class Example:
    features: Features
    student: str
    qualified: bool
    # By a key of the caller's for each ordered scale: the level given, and how many it has.
    levels: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    # As in `Criteria.waived`.
    waived: tuple[str, ...] = ()


def check_enough(grades: Sequence[tuple[str, bool]]) -> None:
    """Raise `ValueError` unless these students and grades can train and test a model."""
    qualified, unqualified = (
        len({student for student, given in grades if given == grade}) for grade in (True, False)
    )
    if min(qualified, unqualified) < LEAST_STUDENTS_PER_GRADE:
        raise ValueError(
            f"Training needs at least {LEAST_STUDENTS_PER_GRADE} students of each grade, "
            f"and there are {qualified} qualified and {unqualified} unqualified."
        )


@torch_threads()
def fit(
    examples: Sequence[Example], seed: int = 0, on_progress: Callable[[float], None] | None = None
) -> Model:
    """Recordings that cannot be assessed are left out. The same seed gives the same model."""
    examples = [example for example in examples if not barring_problems(example.features)]
    check_enough([(example.student, example.qualified) for example in examples])
    recordings = [example.features for example in examples]
    students = np.array([example.student for example in examples])
    qualified = np.array([example.qualified for example in examples])

    folds = min(FOLDS, *(len(set(students[qualified == grade])) for grade in (True, False)))
    splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed)
    unseen = np.zeros(len(examples))
    for fold, (seen, held) in enumerate(splitter.split(unseen, qualified, students), 1):
        inputs, head = learn([recordings[index] for index in seen], qualified[seen], seed)
        for index in held:
            table = inputs.of(recordings[index])
            unseen[index] = head(cut_segments(table, segment_starts(len(table)))).mean().sigmoid()
        if on_progress:
            on_progress(fold / (folds + 1))

    inputs, head = learn(recordings, qualified, seed)
    card = ModelCard(
        version=version_of(inputs, head),
        videos=len(examples),
        students=len(set(students)),
        qualified=int(qualified.sum()),
        folds=folds,
        seed=seed,
        signals=inputs.signals,
        **agreement(qualified, unseen, students),
    )
    return Model(card, inputs, head)

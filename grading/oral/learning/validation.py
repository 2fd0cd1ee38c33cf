"""Learns the scorer from examples, and tests any way of scoring on unseen speakers."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.model_selection import GroupKFold

from grading.features.phrases import pause_cost, stacked, whole_score
from grading.oral.learning.agreement import Agreement, agreements
from grading.oral.learning.examples import Example, as_rated, names_of, scores_of, speakers_of
from grading.oral.learning.fitting import fit_regression
from grading.oral.regression import Regression

FOLDS = 5

# Learns from the first examples, and gives a row of scores for each of the second.
Method = Callable[[Sequence[Example], Sequence[Example]], np.ndarray]


def learn(examples: Sequence[Example]) -> Regression:
    names = names_of(examples)
    # Scoring takes these off again, and the raters have counted them already.
    costs = np.array([[pause_cost(name, e.times, e.speech) for name in names] for e in examples])
    means = np.array([[example.rating.rater_means[name] for name in names] for example in examples])
    child = [example.rating.child for example in examples]
    return fit_regression(
        names,
        stacked([example.evidence for example in examples]),
        scores_of(examples) + costs,
        means + costs,
        speakers_of(examples),
        None if None in child else np.array(child),
    )


def shipped_method(known: Sequence[Example], unseen: Sequence[Example]) -> np.ndarray:
    regression = learn(known)

    def scores(example: Example) -> list[float]:
        phrases = regression.predict(stacked([phrase.evidence for phrase in example.phrases]))
        columns = zip(regression.names, phrases.T, strict=True)
        return [whole_score(*column, example.times, example.speech) for column in columns]

    return np.array([scores(example) for example in unseen])


def speaker_folds(speakers: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Rows to train on and rows to test on, with no speaker on both sides."""
    folds = GroupKFold(min(FOLDS, len(set(speakers))), shuffle=True, random_state=0)
    return list(folds.split(speakers, groups=speakers))


def cross_validate(examples: Sequence[Example], method: Method) -> dict[str, Agreement]:
    tested: list[Example] = []
    predicted = []
    for known, held in speaker_folds(speakers_of(examples)):
        unseen = as_rated([examples[row] for row in held])
        predicted.append(method([examples[row] for row in known], unseen))
        tested += unseen
    return agreements(tested, np.concatenate(predicted))

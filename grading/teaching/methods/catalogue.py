"""The methods that compete on a unit's data, and the blend of them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.optimize import nnls

from grading.messages import translatable
from grading.teaching.grades import Grading
from grading.teaching.methods.choice import LevelChoice, level_choice
from grading.teaching.methods.elm import Elm, cs_elm, plain_elm
from grading.teaching.methods.forest import Forest, extra_trees
from grading.teaching.methods.kernel import KernelElm, kernel_elm, smooth_kernel_elm
from grading.teaching.methods.linear import Linear, plain_mean, ridge
from grading.teaching.rows import Rows
from grading.teaching.settings import ElmSettings

Learnt = Linear | Elm | KernelElm | Forest | LevelChoice
Method = Callable[[Rows, np.random.Generator], Learnt]

PLAIN_ELM = translatable("plain ELM")
CS_ELM = "CS-ELM"
LEVEL_CHOICE = translatable("level choice")
BLEND = "blend"
MIN_SHARE = 0.05
ROWS_AT_ONCE = 500  # bounds the memory of a prediction


def methods_for(rows: Rows, grading: Grading, settings: ElmSettings) -> dict[str, Method]:
    """Simplest first, since the first wins a tie."""
    methods: dict[str, Method] = {
        translatable("plain mean"): plain_mean,
        translatable("ridge"): ridge,
        PLAIN_ELM: partial(plain_elm, settings=settings),
        CS_ELM: partial(cs_elm, settings=settings),
        translatable("kernel ELM"): kernel_elm,
        translatable("smooth kernel ELM"): smooth_kernel_elm,
        translatable("extra trees"): extra_trees,
    }
    if np.array_equal(grading.grade(rows.overall), rows.overall):
        methods[LEVEL_CHOICE] = partial(level_choice, levels=np.array(grading.grades))
    return methods


def blend_shares(scores: np.ndarray, overall: np.ndarray) -> np.ndarray:
    """The shares, none negative and one in all, in which the columns of `scores` err least."""
    errors = scores - overall[:, None]
    errors /= np.linalg.norm(errors, axis=0).min() or 1
    # Asking for a sum of one only scales the best shares, so dividing by their sum is exact.
    system = np.vstack([errors, np.ones(errors.shape[1])])
    shares, _ = nnls(system, np.r_[np.zeros(len(errors)), 1])
    shares[shares < MIN_SHARE * shares.sum()] = 0
    return shares / shares.sum()


def mean_over(
    predictors: Sequence[Callable[[np.ndarray], np.ndarray]], ratings: np.ndarray
) -> np.ndarray:
    batches = np.split(ratings, range(ROWS_AT_ONCE, len(ratings), ROWS_AT_ONCE))
    return np.concatenate([np.mean([each(batch) for each in predictors], 0) for batch in batches])

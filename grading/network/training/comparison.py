"""The published variants of the network and ours, each on the same folds of the same videos."""

from collections.abc import Callable, Collection
from dataclasses import replace

from threadpoolctl import threadpool_limits

from grading.network.card import Compared, Method
from grading.network.columns import EMBEDDING_WIDTHS, INPUTS, WORDING, removed_by
from grading.network.training.evaluation import verdict_figures
from grading.network.training.examples import Graded
from grading.network.training.folds import Folds
from grading.runtime.threads import torch_threads

EVERYTHING = (*INPUTS, WORDING)
# Each one's inputs, whether it has the LSTM, and its method where that is not left to training.
# Ours adds the measured signals, the content and the regression.
METHODS: dict[str, tuple[Collection[str], bool, Method | None]] = {
    "picture only": (["picture"], True, "network"),
    "sound only": (["sound"], True, "network"),
    "picture and sound": (EMBEDDING_WIDTHS, True, "network"),
    "CNN without the LSTM": (EMBEDDING_WIDTHS, False, "network"),
    "ours, picture only": (removed_by(["picture"]), True, None),
    "ours, sound only": (removed_by(["sound"]), True, None),
    "ours, both channels": (EVERYTHING, True, None),
}


@torch_threads()
@threadpool_limits.wrap(1, "blas")
def compare(
    graded: Graded, seed: int = 0, on_progress: Callable[[float], None] = lambda share: None
) -> tuple[Compared, ...]:
    rows = []
    for name, (inputs, recurrent, method) in METHODS.items():
        digests = [digest.without(set(EVERYTHING) - set(inputs)) for digest in graded.digests]
        folds = Folds(replace(graded, digests=digests), seed, recurrent)
        figures = verdict_figures(graded.qualified, folds.probabilities(method), graded.students)
        del figures["confusion"], figures["calibration"]
        rows.append(Compared(name, **figures))
        on_progress(len(rows) / len(METHODS))
    return tuple(rows)

"""The published variants of the network and ours, each on the same folds of the same videos."""

from collections.abc import Callable, Collection
from dataclasses import replace

from threadpoolctl import threadpool_limits

from grading.network.card import Compared
from grading.network.columns import EMBEDDING_WIDTHS, INPUTS, removed_by
from grading.network.training.evaluation import verdict_figures
from grading.network.training.examples import Graded
from grading.network.training.folds import Folds
from grading.runtime.threads import torch_threads

# Each method's inputs, and whether it has the LSTM. Ours adds the measured signals.
METHODS: dict[str, tuple[Collection[str], bool]] = {
    "picture only": (["picture"], True),
    "sound only": (["sound"], True),
    "picture and sound": (EMBEDDING_WIDTHS, True),
    "CNN without the LSTM": (EMBEDDING_WIDTHS, False),
    "ours, picture only": (removed_by(["picture"]), True),
    "ours, sound only": (removed_by(["sound"]), True),
    "ours, both channels": (INPUTS, True),
}


@torch_threads()
@threadpool_limits.wrap(1, "blas")
def compare(
    graded: Graded, seed: int = 0, on_progress: Callable[[float], None] = lambda share: None
) -> tuple[Compared, ...]:
    rows = []
    for method, (inputs, recurrent) in METHODS.items():
        digests = [digest.without(set(INPUTS) - set(inputs)) for digest in graded.digests]
        probabilities = Folds(replace(graded, digests=digests), seed, recurrent).probabilities()
        figures = verdict_figures(graded.qualified, probabilities, graded.students)
        del figures["confusion"], figures["calibration"]
        rows.append(Compared(method, **figures))
        on_progress(len(rows) / len(METHODS))
    return tuple(rows)

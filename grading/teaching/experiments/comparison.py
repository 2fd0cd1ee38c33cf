"""The published experiments on a unit's own rows: activations, hidden sizes and searches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from grading.teaching.figures import Figures, figures, rmse
from grading.teaching.methods.catalogue import CS_ELM, PLAIN_ELM, Learnt, mean_over, methods_for
from grading.teaching.methods.elm import cs_elm, plain_elm, searched_elm
from grading.teaching.methods.forest import SHARE_OF_COLUMNS_A_SPLIT
from grading.teaching.methods.searches import at_random, cuckoo, genetic, swarm
from grading.teaching.model import MIN_ROWS, fit
from grading.teaching.rows import Rows, deal, varied
from grading.teaching.settings import ACTIVATIONS, SEEDS, ElmSettings
from grading.teaching.threads import one_thread

SEARCHES = {CS_ELM: cuckoo, "GA-ELM": genetic, "PSO-ELM": swarm, "random-search ELM": at_random}
HIDDEN_SIZES = range(10, 151, 20)
HELD_OUT_ONE_IN = 4
MIN_COMPARED_ROWS = 2 * MIN_ROWS
PEER_TREES = 300
PEER_MIN_ROWS_A_LEAF = 3
REGULARISED_ELM = "regularised ELM"
DEFAULT_FIT = "default fit"


@dataclass(frozen=True)
class Trial:
    """One setting's RMSE on validation rows, which are taken from the training rows."""

    activation: str
    hidden: int
    plain_elm: float
    cs_elm: float


@dataclass(frozen=True)
class Result:
    """Means over the runs, on the test rows. `rmses` has each run's own."""

    method: str
    all_rows: Figures
    varied_rows: Figures | None
    rmses: list[float]


@dataclass(frozen=True)
class Comparison:
    training_rows: int
    test_rows: int
    activations: list[Trial]
    sweep: list[Trial]
    plain_settings: ElmSettings
    search_settings: ElmSettings
    results: list[Result]
    coverage: float  # of the default fit's intervals
    varied_coverage: float | None
    convergence: dict[str, list[float]]  # the mean least validation RMSE after each try


def hold_out(rows: Rows, rng: np.random.Generator) -> tuple[Rows, Rows]:
    held = deal(len(rows), rng, HELD_OUT_ONE_IN) == 0
    return rows[~held], rows[held]


@one_thread()
def compare(
    training: Rows,
    test: Rows,
    columns: Sequence[str],
    *,
    levels: Sequence[float] | None = None,
    scales: np.ndarray | None = None,
    seed: int = 0,
    seeds: int = SEEDS,
    budget: int = ElmSettings.budget,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Comparison:
    """Settings are chosen within `training`. Only the results are measured on `test`."""
    model = fit(
        training.ratings, training.overall, columns, levels=levels, seed=seed, scales=scales
    )
    rng, some = np.random.default_rng(seed), varied(test.ratings)
    steps, done = len(ACTIVATIONS) + len(HIDDEN_SIZES) + len(SEARCHES) * seeds, count(1)
    learning, validation = hold_out(training, rng)

    def score(learnt: Learnt, rows: Rows = test) -> np.ndarray:
        return mean_over([learnt.predict], rows.ratings).clip(*model.bounds)

    def trial(activation: str, hidden: int) -> Trial:
        settings = ElmSettings(activation, hidden, budget)
        both = [learn(learning, rng, settings=settings) for learn in (plain_elm, cs_elm)]
        on_progress(next(done) / steps)
        errors = (rmse(score(each, validation), validation.overall) for each in both)
        return Trial(activation, hidden, *errors)

    def result(method: str, runs: list[np.ndarray]) -> Result:
        def mean_on(rows: np.ndarray) -> Figures:
            each = [figures(method, run[rows], test.overall[rows], model.grading) for run in runs]
            rs = [one.r for one in each if one.r is not None]
            error, accuracy = np.mean([(one.rmse, one.accuracy) for one in each], axis=0).tolist()
            return Figures(method, error, float(np.mean(rs)) if rs else None, accuracy)

        rmses = [rmse(run, test.overall) for run in runs]
        return Result(method, mean_on(some | ~some), mean_on(some) if some.any() else None, rmses)

    activations = [trial(activation, ElmSettings.hidden) for activation in ACTIVATIONS]
    activation = min(activations, key=lambda each: each.cs_elm).activation
    sweep = [trial(activation, hidden) for hidden in HIDDEN_SIZES]
    best_plain = min(activations + sweep, key=lambda each: each.plain_elm)
    plain = ElmSettings(best_plain.activation, best_plain.hidden, budget=1)
    searched = ElmSettings(activation, min(sweep, key=lambda each: each.cs_elm).hidden, budget)

    # Run by run, each search gets the same folds, penalty and first population.
    starts = [partial(np.random.default_rng, (seed, run)) for run in range(seeds)]
    runs = {PLAIN_ELM: [score(plain_elm(training, start(), settings=plain)) for start in starts]}
    unsearched = replace(searched, budget=1)
    runs[REGULARISED_ELM] = [score(cs_elm(training, s(), settings=unsearched)) for s in starts]
    convergence = {}
    for name, strategy in SEARCHES.items():
        found = []
        for start in starts:
            found.append(searched_elm(training, start(), searched, strategy))
            on_progress(next(done) / steps)
        runs[name] = [score(elm) for elm, _ in found]
        convergence[name] = np.mean([progress for _, progress in found], axis=0).tolist()
    for name, learn in methods_for(training, model.grading, searched).items():
        if name not in runs:
            runs[name] = [score(learn(training, rng))]
    runs[f"scikit-learn's {PEER_TREES} extra trees"] = [_peer(training, test, seed)]
    prediction = model.predict(test.ratings)
    runs[DEFAULT_FIT] = [prediction.scores]
    covered = (prediction.low <= test.overall) & (test.overall <= prediction.high)
    return Comparison(
        len(training),
        len(test),
        activations,
        sweep,
        plain,
        searched,
        [result(name, each) for name, each in runs.items()],
        float(covered.mean()),
        float(covered[some].mean()) if some.any() else None,
        convergence,
    )


def _peer(training: Rows, test: Rows, seed: int) -> np.ndarray:
    forest = ExtraTreesRegressor(
        PEER_TREES,
        min_samples_leaf=PEER_MIN_ROWS_A_LEAF,
        max_features=SHARE_OF_COLUMNS_A_SPLIT,
        random_state=seed,
    )
    return forest.fit(training.ratings, training.overall).predict(test.ratings)

"""The teaching model on a survey: accuracy beside its peers, the searches, and the time of a fit.

python -m benchmarks.accuracy.teaching SURVEY.csv [--target Q10] [--splits 10] [--ten-times]
"""

import resource
import time
from argparse import ArgumentParser
from collections.abc import Callable

import numpy as np
from scipy.stats import ttest_rel
from sklearn.ensemble import ExtraTreesRegressor

from grading.commands.teaching_report import print_card, print_comparison
from grading.teaching.experiments.comparison import REGULARISED_ELM, SEARCHES, compare
from grading.teaching.figures import figures
from grading.teaching.methods.catalogue import CS_ELM, PLAIN_ELM
from grading.teaching.methods.linear import ridge
from grading.teaching.model import fit
from grading.teaching.rows import Rows
from grading.teaching.training_sheet import read_training_sheet

TRAINING_ROWS = 3150
BASELINE_FITS = 10
BASELINE_NODES = 400
TIMINGS = 3


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("survey")
    parser.add_argument("--target", default="Q10")
    parser.add_argument("--splits", type=int, default=10, help="random splits for the default fit")
    parser.add_argument("--ten-times", action="store_true", help="only time a fit on 31,500 rows")
    arguments = parser.parse_args()
    sheet = read_training_sheet(arguments.survey, arguments.target)
    rows = Rows.of(sheet.ratings, sheet.overall)
    training, test = split(rows, 0)
    if arguments.ten_times:
        report_ten_times(training, sheet.columns)
        return
    report_time(training, sheet.columns)
    report_splits(rows, sheet.columns, arguments.splits)
    report_searches(training, test, sheet.columns)


def split(rows: Rows, seed: int) -> tuple[Rows, Rows]:
    order = np.random.default_rng(seed).permutation(len(rows))
    return rows[order[:TRAINING_ROWS]], rows[order[TRAINING_ROWS:]]


def report_searches(training: Rows, test: Rows, columns: list[str]) -> None:
    comparison = compare(training, test, columns)
    print_comparison(comparison)
    rmses = {result.method: np.array(result.rmses) for result in comparison.results}
    for rival in (PLAIN_ELM, REGULARISED_ELM, *(name for name in SEARCHES if name != CS_ELM)):
        ours, theirs = rmses[CS_ELM], rmses[rival]
        print(
            f"{CS_ELM} beats {rival} on {(ours < theirs).sum()} of {len(ours)} seeds: "
            f"{(ours - theirs).mean():+.4f}, paired p = {ttest_rel(ours, theirs).pvalue:.2g}"
        )


def report_splits(rows: Rows, columns: list[str], splits: int) -> None:
    print("\nsplit   RMSE      R grades covered | RMSE of ridge, of stock extra trees")
    table = []
    for seed in range(splits):
        training, test = split(rows, seed)
        model = fit(training.ratings, training.overall, columns)
        found = model.predict(test.ratings)
        line = ridge(training, np.random.default_rng(seed))
        trees = ExtraTreesRegressor(random_state=seed).fit(training.ratings, training.overall)
        ours, *peers = (
            figures("", scores.clip(*model.bounds), test.overall, model.grading)
            for scores in (found.scores, line.predict(test.ratings), trees.predict(test.ratings))
        )
        covered = np.mean((found.low <= test.overall) & (test.overall <= found.high))
        table.append([ours.rmse, ours.r, ours.accuracy, covered, *(peer.rmse for peer in peers)])
        print(f"{seed:5}", *(f"{each:.4f}" for each in table[-1]))
    each_split = np.array(table, float)
    for name, summary in ("mean", each_split.mean(axis=0)), ("sd", each_split.std(axis=0, ddof=1)):
        print(f"{name:>5}", *(f"{each:.4f}" for each in summary))
    print_card(fit(rows.ratings, rows.overall, columns).card)


def report_time(training: Rows, columns: list[str]) -> None:
    rng = np.random.default_rng(0)
    inputs = training.ratings / training.ratings.max(axis=0)

    def baseline() -> None:
        for _ in range(BASELINE_FITS):
            weights = rng.uniform(-1, 1, (len(columns), BASELINE_NODES))
            hidden = np.sin(inputs @ weights + rng.uniform(-1, 1, BASELINE_NODES))
            np.linalg.pinv(hidden) @ training.overall

    made = set()

    def ours() -> None:
        made.add(fit(training.ratings, training.overall, columns).to_bytes())

    pairs = [(cpu_seconds(ours), cpu_seconds(baseline)) for _ in range(TIMINGS)]
    fit_seconds, baseline_seconds = np.median(pairs, axis=0)
    print(f"\nDefault fit: {fit_seconds:.2f} s of CPU. Same bytes each time: {len(made) == 1}.")
    print(f"{BASELINE_FITS} plain ELMs of {BASELINE_NODES} nodes: {baseline_seconds:.2f} s of CPU.")


def report_ten_times(training: Rows, columns: list[str]) -> None:
    """The worst case: a tenth of the cells are moved, so that hardly two rows are equal."""
    rng = np.random.default_rng(0)
    ratings, overall = np.tile(training.ratings, (10, 1)), np.tile(training.overall, 10)
    moved = rng.random(ratings.shape) < 0.1
    ratings[moved] = rng.choice(np.unique(ratings), moved.sum())
    start = time.process_time()
    model = fit(ratings, overall, columns)
    fit_seconds = time.process_time() - start
    predict_seconds = cpu_seconds(lambda: model.predict(training.ratings))
    print(
        f"{len(ratings)} rows, {len(np.unique(ratings, axis=0))} distinct: {fit_seconds:.1f} s of "
        f"CPU, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB at most, a model "
        f"of {len(model.to_bytes()) / 1e6:.1f} MB. "
        f"Scoring {len(training)} rows: {predict_seconds:.1f} s."
    )


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


if __name__ == "__main__":
    main()

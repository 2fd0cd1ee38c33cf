"""How often a model takes over in a term of repeated retraining, when the labels mean nothing.

Each term shuffles the labels of a class and the order of its videos. Whenever a try is due, the
methods, the choice among them and their calibration are cross-validated afresh, as in any training,
and meet the default criteria under the takeover rule.
"""

from dataclasses import replace

import numpy as np
from rich.progress import track
from threadpoolctl import threadpool_limits

import grading
from benchmarks.course_model.graded_class import parser_for, read_class
from benchmarks.course_model.rated_speakers import SHARED, graded_by, rated_clips
from grading.network.training.examples import Graded
from grading.network.training.folds import Folds
from grading.network.training.promotion import Case, contest, next_try_at, still_needed
from grading.runtime.threads import torch_threads

VERDICTS = {"qualified": True, "unqualified": False, "cannot_assess": None}


@torch_threads()
@threadpool_limits.wrap(1, "blas")
def term(examples: list[grading.Example], seed: int) -> tuple[int | None, int]:
    """The number of videos at which a model took over, if one did, and the tries made."""
    in_use = [VERDICTS[grading.judge(example.features).verdict] for example in examples]
    tries, due = 0, 0
    for count in range(len(examples) + 1):
        marked = examples[:count]
        if count < due or still_needed((each.student, each.qualified) for each in marked):
            continue
        proposed = Folds(Graded.of(marked), seed).probabilities() >= 0.5
        rows = zip(marked, proposed, in_use[:count], strict=True)
        cases = [Case(each.student, each.qualified, ours, theirs) for each, ours, theirs in rows]
        if contest(cases, tries).takes_over:
            return count, tries + 1
        tries, due = tries + 1, next_try_at(count)
    return None, tries


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--terms", type=int, default=100)
    parser.add_argument("--true-labels", action="store_true", help="shuffle only the order")
    parser.add_argument("--videos", type=int, help="a term ends after this many")
    parser.add_argument(
        "--speakers", action="store_true", help="take the clips of `rated_speakers` from the folder"
    )
    arguments = parser.parse_args()
    if arguments.speakers:
        examples = graded_by(rated_clips(SHARED / "data/speech", arguments.folder), 0)
    else:
        examples = read_class(arguments.folder)
    examples = [each for each, kept in zip(examples, Graded.of(examples).kept, strict=True) if kept]
    outcomes = []
    for seed in track(range(arguments.terms), "Terms", transient=True):
        random = np.random.default_rng(seed)
        arriving = [examples[index] for index in random.permutation(len(examples))]
        if not arguments.true_labels:
            labels = random.permutation([each.qualified for each in arriving]).tolist()
            arriving = [replace(e, qualified=q) for e, q in zip(arriving, labels, strict=True)]
        outcomes.append(term(arriving[: arguments.videos], seed))
    sizes = sorted(size for size, _ in outcomes if size)
    tries = sum(count for _, count in outcomes)
    print(f"A model took over in {len(sizes)} of {len(outcomes)} terms, in {tries} tries in all.")
    print("Videos marked by then:", *sizes)


if __name__ == "__main__":
    main()

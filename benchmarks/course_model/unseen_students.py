"""A course model on students that it has not seen, in a composed class."""

from dataclasses import replace

import numpy as np
from sklearn.model_selection import train_test_split

import grading
from benchmarks.course_model.five_levels import GRADES
from benchmarks.course_model.graded_class import parser_for, read_class
from grading.commands.train_report import print_card
from grading.network.agreement import agreement, calibration
from grading.network.training.comparison import compare
from grading.network.training.examples import Graded
from grading.network.training.promotion import Case, contest
from grading.pipeline.training import SCALE_KEY
from grading.tables.labels import LabelScale

FIVE_LEVELS = LabelScale(tuple(reversed(GRADES)), "C")
SMALL_CLASS = 24


def takes_over(examples: list[grading.Example], training: grading.Training) -> bool:
    """From the default criteria, at a first try."""
    cases = []
    for example, held in zip(examples, training.held_out, strict=True):
        verdict = grading.judge(example.features).verdict
        if held:
            in_use = None if verdict == "cannot_assess" else verdict == "qualified"
            cases.append(Case(example.student, example.qualified, held.qualified, in_use))
    return contest(cases, earlier_tries=0).takes_over


def cross_validated(examples: list[grading.Example], seed: int, marks: dict) -> dict[str, float]:
    training = grading.run_training(examples, seed, pass_from=marks)
    card = training.model.card
    if not seed:
        print_card(replace(card, comparison=() if marks else compare(Graded.of(examples))))
    figures = {
        "balanced accuracy": card.balanced_accuracy,
        "calibration error": card.calibration_error or 0.0,
        "takes over": takes_over(examples, training),
    }
    if SCALE_KEY in card.scales:
        figures["weighted kappa"] = card.scales[SCALE_KEY].weighted_kappa
    return figures


def from_a_few(examples: list[grading.Example], seed: int, marks: dict) -> dict[str, float]:
    """Trains on a draw with the class's share of each grade, and judges the other students."""
    grades = [example.qualified for example in examples]
    few, rest = train_test_split(
        examples, train_size=SMALL_CLASS, stratify=grades, random_state=seed
    )
    training = grading.run_training(few, seed, pass_from=marks)
    judged = [(each, grading.judge(each.features, model=training.model)) for each in rest]
    # To propose nothing counts as an error.
    right = [said.verdict == ("unqualified", "qualified")[each.qualified] for each, said in judged]
    given = np.array([each.qualified for each in rest])
    probabilities = [0.5 if s.probability is None else s.probability for _, s in judged]
    figures = {
        "balanced accuracy": np.mean([np.mean(right, where=given == g) for g in (True, False)]),
        "calibration error": calibration(given, probabilities).error,
        "takes over": takes_over(few, training),
        "cannot assess": np.mean([said.verdict == "cannot_assess" for _, said in judged]),
        "doubtful": np.mean(["doubtful" in said.look_closely for _, said in judged]),
        "unfamiliar": np.mean(["unfamiliar" in said.look_closely for _, said in judged]),
    }
    if levels := [
        (e.levels[SCALE_KEY][0], s.levels[SCALE_KEY].level) for e, s in judged if s.levels
    ]:
        marked, proposed = zip(*levels, strict=True)
        kappa = agreement(marked, proposed, range(len(levels)), len(GRADES)).weighted_kappa
        figures["weighted kappa"] = kappa.value if kappa else None
    return {name: float(figure) for name, figure in figures.items() if figure is not None}


def print_spread(title: str, runs: list[dict[str, float]]) -> None:
    print(title)
    for name in dict.fromkeys(name for run in runs for name in run):
        values = [run[name] for run in runs if name in run]
        spread = f"{min(values):.3f} to {max(values):.3f}, {len(values)} runs"
        print(f"  {name:18} {np.mean(values):.3f}  ({spread})")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--five-levels", action="store_true", help="a class from five_levels.py")
    parser.add_argument("--runs", type=int, default=10)
    arguments = parser.parse_args()
    examples = read_class(arguments.folder, FIVE_LEVELS if arguments.five_levels else None)
    marks = {SCALE_KEY: FIVE_LEVELS.pass_from} if arguments.five_levels else {}
    for title, run in (
        (f"All {len(examples)}, cross-validated with each seed", cross_validated),
        (f"Trained on {SMALL_CLASS} and tested on the rest", from_a_few),
    ):
        print_spread(title, [run(examples, seed, marks) for seed in range(arguments.runs)])


if __name__ == "__main__":
    main()

"""`cies train`"""

import json
import re
import sys
from argparse import ArgumentTypeError, Namespace, _SubParsersAction
from functools import partial
from typing import TYPE_CHECKING

import grading
from grading.commands.options import add_analysis_options, note_left_out, printable, progress_bar

if TYPE_CHECKING:
    from grading.labels import LabelScale
    from grading.network.card import Compared, ModelCard

SUMMARY = """\
Trained on {videos} videos of {students} students, of which {qualified} are qualified.
On students not trained on ({folds} folds):
  balanced accuracy  {balanced_accuracy:.2f}  \
(95% interval {balanced_accuracy_interval[0]:.2f} to {balanced_accuracy_interval[1]:.2f})
  accuracy           {accuracy:.2f}
  kappa              {kappa:.2f}
  area under ROC     {auc:.2f}
  calibration error  {calibration_error:.2f}
  graded qualified, proposed unqualified  {confusion[qualified][unqualified]}
  graded unqualified, proposed qualified  {confusion[unqualified][qualified]}"""
ON_SCALE = "  quadratic weighted kappa on the scale   {:.2f}  (95% interval {:.2f} to {:.2f})"
NO_BETTER_THAN_CHANCE = (
    "This model is not shown to beat chance, so do not grade with it. It needs more graded videos."
)
NO_LEVELS = "Its grades on the scale are not shown to be of use, so it proposes only verdicts."


def add_to(subparsers: _SubParsersAction) -> None:
    about = "Train a CNN-LSTM on graded videos, and cross-validate it by student."
    parser = subparsers.add_parser("train", help=about, description=about)
    parser.add_argument(
        "labels",
        metavar="LABELS.csv",
        help="columns file (relative to the sheet), student and label (qualified or unqualified)",
    )
    parser.add_argument(
        "--out", metavar="DIR", help="the folder for the model; only --compare can do without"
    )
    parser.add_argument(
        "--best-to-worst", metavar="A,B,C,D,E", help="the labels, if they are on an ordered scale"
    )
    parser.add_argument(
        "--lowest-pass", metavar="LABEL", help="the worst label of that scale that is qualified"
    )
    parser.add_argument(
        "--compare", action="store_true", help="also test the published variants of the network"
    )
    parser.add_argument(
        "--oral-model", metavar="DIR", help="a scorer from `cies oral train`, for the shipped one"
    )
    parser.add_argument("--seed", type=_seed, default=0, help="the same seed gives the same model")
    add_analysis_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    if arguments.out is None and not arguments.compare:
        raise grading.BadInput(arguments.labels, "Name a folder for the model with --out.")
    scale = _scale(arguments)
    left_out: list[dict[str, str]] = []
    with progress_bar("Training") as on_progress:
        card = grading.train(
            arguments.labels,
            arguments.out,
            scale=scale,
            compare=arguments.compare,
            language=arguments.language,
            profile=arguments.profile,
            oral_model=arguments.oral_model,
            seed=arguments.seed,
            on_progress=on_progress,
            on_left_out=partial(note_left_out, left_out),
        ).card
    if arguments.json:
        print(json.dumps({"model": arguments.out, **card.as_dict(), "left_out": left_out}))
    else:
        print_card(card)
        if arguments.out is not None:
            print(f"Model {card.version} is in {printable(arguments.out)}.")
    if not card.beats_chance:
        print(NO_BETTER_THAN_CHANCE, file=sys.stderr)
    elif scale and not any(each.proposed for each in card.scales.values()):
        print(NO_LEVELS, file=sys.stderr)
    return 0


def print_card(card: "ModelCard") -> None:
    print(SUMMARY.format(**card.as_dict()))
    for scale in card.scales.values():
        print(ON_SCALE.format(scale.weighted_kappa, *scale.weighted_kappa_interval))
    if card.comparison:
        _print_comparison(card.comparison)


def _print_comparison(rows: tuple["Compared", ...]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table("method", "balanced", "95% interval", "accuracy", "kappa", "AUC", box=None)
    for row in rows:
        interval = "{:.2f} to {:.2f}".format(*row.balanced_accuracy_interval)
        others = (f"{figure:.2f}" for figure in (row.accuracy, row.kappa, row.auc))
        table.add_row(row.method, f"{row.balanced_accuracy:.2f}", interval, *others)
    Console(highlight=False).print("", table, "")


def _scale(arguments: Namespace) -> "LabelScale | None":
    from grading.labels import LabelScale

    given = arguments.best_to_worst, arguments.lowest_pass
    if given == (None, None):
        return None
    if None in given:
        cause = "A scale needs both --best-to-worst and --lowest-pass."
        raise grading.BadInput(arguments.labels, cause)
    # A Chinese keyboard types the wide comma or the list mark.
    labels = re.split("[,\uff0c\u3001]", arguments.best_to_worst)
    try:
        return LabelScale(tuple(label.strip() for label in labels), arguments.lowest_pass)
    except ValueError as error:
        raise grading.BadInput(arguments.labels, str(error)) from error


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise ArgumentTypeError(f"a seed is a whole number from 0 to {2**32 - 1}")
    return int(text)

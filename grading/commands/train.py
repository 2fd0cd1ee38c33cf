"""`cies train`"""

import json
import re
import sys
from argparse import Namespace, _SubParsersAction
from functools import partial
from typing import TYPE_CHECKING

import grading
from grading.commands.options import add_analysis_options, add_seed_option
from grading.commands.terminal import note_left_out, printable, progress_bar

if TYPE_CHECKING:
    from grading.tables.labels import LabelScale

NO_BETTER_THAN_CHANCE = (
    "This model is not shown to beat chance, so do not grade with it. It needs more graded videos."
)
NO_LEVELS = "Its grades on the scale are not shown to be of use, so it proposes only verdicts."


def add_to(subparsers: _SubParsersAction) -> None:
    about = "Train a course model on graded videos, and cross-validate it by student."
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
        "--points", metavar="FILE", help="the points that the talks were to make, one a line"
    )
    parser.add_argument(
        "--compare", action="store_true", help="also test the published variants of the network"
    )
    add_seed_option(parser)
    add_analysis_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    from grading.commands.point_files import read_points
    from grading.commands.train_report import print_card

    if arguments.out is None and not arguments.compare:
        raise grading.BadInput(arguments.labels, "Name a folder for the model with --out.")
    scale = _scale(arguments)
    points = () if arguments.points is None else read_points(arguments.points)
    left_out: list[dict[str, str]] = []
    with progress_bar("Training") as on_progress:
        card = grading.train(
            arguments.labels,
            arguments.out,
            scale=scale,
            points=points,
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


def _scale(arguments: Namespace) -> "LabelScale | None":
    from grading.tables.labels import LabelScale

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

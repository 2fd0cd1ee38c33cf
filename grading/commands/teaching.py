"""`cies teaching fit`, `predict` and `compare`"""

import json
import sys
from argparse import ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING

from grading.commands.options import add_json_option, add_seed_option, whole_number
from grading.commands.terminal import printable, progress_bar
from grading.errors import BadInput
from grading.teaching.settings import ACTIVATIONS, SEEDS, ElmSettings

if TYPE_CHECKING:
    from grading.teaching.training_sheet import TrainingSheet

MAX_HIDDEN = 1000
MAX_TRIES = 100_000


def add_to(subparsers: _SubParsersAction) -> None:
    group = subparsers.add_parser("teaching", help="Score teaching from ratings of its indicators.")
    actions = group.add_subparsers(required=True, metavar="ACTION")

    def action(name: str, run: Callable[[Namespace], int], about: str) -> ArgumentParser:
        parser = actions.add_parser(name, help=about, description=about)
        parser.add_argument("table", metavar="TABLE", help="CSV or xlsx, with a row a rating")
        add_json_option(parser)
        parser.set_defaults(run=run)
        return parser

    parser = action("fit", run_fit, "Learn the overall rating from the other columns of ratings.")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the model")
    _add_learning_options(parser)
    parser.add_argument(
        "--activation",
        choices=ACTIVATIONS,
        default=ElmSettings.activation,
        help="of the ELM (default: %(default)s)",
    )
    parser.add_argument(
        "--hidden",
        type=whole_number(1, MAX_HIDDEN),
        default=ElmSettings.hidden,
        metavar="N",
        help="nodes in the ELM (default: %(default)s)",
    )

    parser = action("predict", run_predict, "Give each row a score, an interval and a grade.")
    parser.add_argument("--model", required=True, metavar="DIR", help="from `cies teaching fit`")

    about = "Compare activations, hidden sizes, searches and other methods on held-out rows."
    parser = action("compare", run_compare, about)
    parser.add_argument("--out", metavar="DIR", help="a folder for the plots, as SVG")
    _add_learning_options(parser)
    parser.add_argument(
        "--seeds",
        type=whole_number(1, MAX_TRIES),
        default=SEEDS,
        metavar="N",
        help="runs of each search (default: %(default)s)",
    )


def _add_learning_options(parser: ArgumentParser) -> None:
    parser.add_argument("--target", required=True, metavar="COLUMN", help="the overall rating")
    parser.add_argument(
        "--leave-out",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLUMN",
        help="number columns not to learn from",
    )
    parser.add_argument(
        "--scale",
        nargs=2,
        type=float,
        metavar=("LOW", "HIGH"),
        help="the ratings' range (default: the usual scale that they are on)",
    )
    parser.add_argument(
        "--levels",
        nargs="+",
        type=float,
        metavar="LEVEL",
        help="the five grades, in the target's units; a score gets the nearest",
    )
    parser.add_argument(
        "--budget",
        type=whole_number(1, MAX_TRIES),
        default=ElmSettings.budget,
        metavar="N",
        help="hidden layers that a search tries (default: %(default)s)",
    )
    add_seed_option(parser)


def run_fit(arguments: Namespace) -> int:
    from grading.commands.teaching_report import print_card
    from grading.teaching.files import MODEL_FILE, write_into
    from grading.teaching.model import fit

    with _training_sheet(arguments) as sheet:
        model = fit(
            sheet.ratings,
            sheet.overall,
            sheet.columns,
            levels=arguments.levels,
            seed=arguments.seed,
            scales=sheet.scales,
            elm=ElmSettings(arguments.activation, arguments.hidden, arguments.budget),
        )
    write_into(arguments.out, MODEL_FILE, model.to_bytes())
    if arguments.json:
        print(
            json.dumps({"model": arguments.out, **model.card.as_dict(), "notices": sheet.notices})
        )
    else:
        print_card(model.card)
        print(f"The model is in {printable(arguments.out)}.")
    return 0


def run_predict(arguments: Namespace) -> int:
    import numpy as np

    from grading.commands.teaching_report import print_scores
    from grading.teaching.files import load_model
    from grading.teaching.scales import describe_stray, outside, with_leeway
    from grading.teaching.table import read_ratings

    model = load_model(arguments.model)
    columns, scales = model.card.columns, model.scales
    ratings = read_ratings(arguments.table, columns, with_leeway(scales))
    notices = list(ratings.notices)
    for row, at in np.argwhere(outside(ratings.values, scales)):
        number, value = ratings.rows[row].number, ratings.values[row, at]
        stray = describe_stray(number, columns[at], value, scales[at])
        notices.append(f"{stray} It counts as the nearer end.")
    for notice in notices:
        print(printable(notice), file=sys.stderr)
    prediction = model.predict(ratings.values)
    if arguments.json:
        whole = all(grade.is_integer() for grade in model.card.grades)
        lists = {
            name: [None if np.isnan(each) else kind(each) for each in values]
            for name, values in vars(prediction).items()
            for kind in [int if whole and name == "grades" else float]
        }
        print(json.dumps({**lists, "coverage": model.card.stated_coverage, "notices": notices}))
    else:
        print_scores([row.number for row in ratings.rows], prediction)
    return 0


def run_compare(arguments: Namespace) -> int:
    import numpy as np

    from grading.commands.teaching_report import print_comparison
    from grading.teaching.experiments.comparison import MIN_COMPARED_ROWS, compare, hold_out
    from grading.teaching.experiments.plots import charts
    from grading.teaching.files import write_into
    from grading.teaching.gaps import filled
    from grading.teaching.rows import Rows

    with _training_sheet(arguments) as sheet, progress_bar("Comparing") as on_progress:
        rows = Rows.of(filled(sheet.ratings, sheet.scales), sheet.overall)
        if len(rows) < MIN_COMPARED_ROWS:
            cause = f"A comparison needs {MIN_COMPARED_ROWS} rows, and there are {len(rows)}."
            raise BadInput(arguments.table, cause)
        comparison = compare(
            *hold_out(rows, np.random.default_rng(arguments.seed)),
            sheet.columns,
            levels=arguments.levels,
            scales=sheet.scales,
            seed=arguments.seed,
            seeds=arguments.seeds,
            budget=arguments.budget,
            on_progress=on_progress,
        )
    if arguments.json:
        print(json.dumps({**asdict(comparison), "notices": sheet.notices}))
    else:
        print_comparison(comparison)
    if arguments.out is not None:
        for name, chart in charts(comparison).items():
            write_into(arguments.out, name, chart.encode())
        print(f"The plots are in {printable(arguments.out)}.", file=sys.stderr)
    return 0


@contextmanager
def _training_sheet(arguments: Namespace) -> Iterator["TrainingSheet"]:
    """Rows that cannot be learnt from are the sheet's fault, and are reported as such."""
    from grading.teaching.training_sheet import read_training_sheet

    sheet = read_training_sheet(
        arguments.table, arguments.target, scale=arguments.scale, leave_out=arguments.leave_out
    )
    try:
        yield sheet
    except ValueError as error:
        raise BadInput(arguments.table, str(error)) from error
    for notice in sheet.notices:
        print(printable(notice), file=sys.stderr)

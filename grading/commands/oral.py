"""`cies oral train`"""

import json
from argparse import Namespace, _SubParsersAction
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

from grading.commands.options import add_json_option
from grading.commands.terminal import note_left_out, print_table, printable, progress_bar

if TYPE_CHECKING:
    from grading.oral.learning.agreement import Agreement
    from grading.oral.training import Card


def add_to(subparsers: _SubParsersAction) -> None:
    group = subparsers.add_parser("oral", help="Look after the oral English scorer.")
    actions = group.add_subparsers(required=True, metavar="ACTION")
    about = "Train the oral English scorer on rated recordings, and cross-validate it by speaker."
    parser = actions.add_parser("train", help=about, description=about)
    parser.add_argument(
        "scores",
        metavar="SCORES.csv",
        help="columns file (relative to the sheet), speaker, and any of fluency, rhythm, "
        "pronunciation and expressiveness, from 0 to 10",
    )
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the scorer")
    parser.add_argument(
        "--leave-out",
        nargs="+",
        action="extend",
        default=[],
        metavar="SPEAKER",
        help="speakers to keep out of training, so that you can test on them",
    )
    parser.add_argument(
        "--compare",
        action="store_true",
        help="also test the published network and classical models; slow without a GPU",
    )
    add_json_option(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    from grading.oral.training import train_scorer

    left_out: list[dict[str, str]] = []
    with progress_bar("Training") as on_progress:
        card = train_scorer(
            arguments.scores,
            arguments.out,
            compare=arguments.compare,
            leave_out=arguments.leave_out,
            on_progress=on_progress,
            on_left_out=partial(note_left_out, left_out),
        )
    if arguments.json:
        print(json.dumps({"model": arguments.out, **asdict(card), "left_out": left_out}))
    else:
        _print_card(card)
        print(f"The scorer is in {printable(arguments.out)}.")
    return 0


def _print_card(card: "Card") -> None:
    from grading.oral.training import SCORER_ROW

    print(f"Trained on {card.recordings} recordings of {card.speakers} speakers.")
    for score, own in card.agreement[SCORER_ROW].items():
        print_table(
            f"{score.capitalize()}, on speakers not trained on",
            ("method", "r", "exact", "adjacent", "RMSE"),
            ((method, *_cells(scores[score])) for method, scores in card.agreement.items()),
        )
        if own.mean_error:
            errors = ", ".join(f"{printable(k)} {v:+.2f}" for k, v in own.mean_error.items())
            print(f"Mean error in standard deviations: {errors}")


def _cells(row: "Agreement") -> list[str]:
    figures = row.r, row.exact, row.adjacent, row.rmse
    return ["none" if each is None else f"{each:.3f}" for each in figures]

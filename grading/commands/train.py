"""`cies train`"""

import json
import sys
from argparse import ArgumentTypeError, Namespace, _SubParsersAction
from functools import partial

import grading
from grading.commands.options import add_analysis_options, note_left_out, progress_bar

SUMMARY = """\
Trained on {videos} videos of {students} students, of which {qualified} are qualified.
On students not trained on ({folds} folds):
  balanced accuracy  {balanced_accuracy:.2f}  \
(95% interval {balanced_accuracy_interval[0]:.2f} to {balanced_accuracy_interval[1]:.2f})
  accuracy           {accuracy:.2f}
  kappa              {kappa:.2f}
  area under ROC     {auc:.2f}
  graded qualified, proposed unqualified  {confusion[qualified][unqualified]}
  graded unqualified, proposed qualified  {confusion[unqualified][qualified]}
Model {version} is in {model}."""
NO_BETTER_THAN_CHANCE = (
    "This model is not shown to beat chance, so do not grade with it. It needs more graded videos."
)


def add_to(subparsers: _SubParsersAction) -> None:
    about = "Train a CNN-LSTM on graded videos, and cross-validate it by student."
    parser = subparsers.add_parser("train", help=about, description=about)
    parser.add_argument(
        "labels",
        metavar="LABELS.csv",
        help="columns file (relative to the sheet), student and label (qualified or unqualified)",
    )
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the model")
    parser.add_argument("--seed", type=_seed, default=0, help="the same seed gives the same model")
    add_analysis_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    left_out: list[dict[str, str]] = []
    with progress_bar("Training") as on_progress:
        card = grading.train(
            arguments.labels,
            arguments.out,
            language=arguments.language,
            profile=arguments.profile,
            seed=arguments.seed,
            on_progress=on_progress,
            on_left_out=partial(note_left_out, left_out),
        ).card
    figures = {"model": arguments.out, **card.as_dict(), "left_out": left_out}
    print(json.dumps(figures) if arguments.json else SUMMARY.format(**figures))
    if not card.beats_chance:
        print(NO_BETTER_THAN_CHANCE, file=sys.stderr)
    return 0


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise ArgumentTypeError(f"a seed is a whole number from 0 to {2**32 - 1}")
    return int(text)

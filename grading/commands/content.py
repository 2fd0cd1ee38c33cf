"""`cies content measure` and `cies content train`"""

import json
from argparse import Namespace, _SubParsersAction
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from grading.commands.options import add_json_option, add_seed_option
from grading.commands.terminal import print_table, printable, progress_bar
from grading.errors import BadInput

if TYPE_CHECKING:
    from grading.content.training.evaluation import Agreement


def add_to(subparsers: _SubParsersAction) -> None:
    group = subparsers.add_parser("content", help="Look after the judge of points.")
    actions = group.add_subparsers(required=True, metavar="ACTION")

    about = "Measure how well the judge agrees with a sheet of labelled pairs."
    parser = actions.add_parser("measure", help=about, description=about)
    parser.add_argument(
        "pairs",
        metavar="PAIRS.csv",
        help="columns point, text and label, which is covered, contradicted or missing",
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--adapter", metavar="DIR", help="one from `cies content train`, for the shipped one"
    )
    which.add_argument(
        "--llm", action="store_true", help="judge with the language model at CIES_LLM_URL"
    )
    add_json_option(parser)
    parser.set_defaults(run=measure)

    about = "Train the judge's adapter as the shipped one was, and measure it on held-out topics."
    parser = actions.add_parser("train", help=about, description=about)
    parser.add_argument(
        "data",
        metavar="DATA",
        help="a folder with argkp_train.csv, scientsbank_train.jsonl and beetle_train.jsonl",
    )
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the adapter")
    add_seed_option(parser)
    add_json_option(parser)
    parser.set_defaults(run=train)


def measure(arguments: Namespace) -> int:
    from grading.content.judge import Judge, LocalJudge, default_judge
    from grading.content.llm.judge import judge_from_environment
    from grading.content.training.evaluation import agreement, findings_for, read_pairs

    pairs = read_pairs(arguments.pairs)
    judge: Judge
    if not arguments.llm:
        judge = LocalJudge(Path(arguments.adapter)) if arguments.adapter else default_judge()
    elif (judge := judge_from_environment()).server is None:
        raise BadInput("CIES_LLM_URL", "is not set, and --llm needs it")
    with progress_bar("Judging") as on_progress:
        findings = findings_for(pairs, judge, on_progress)
    found = agreement([pair.label for pair in pairs], findings)
    # Or the default model's figures could pass for those of a server that is down.
    by_llm = sum(bool(each.passages and each.passages[0].judge) for each in findings)
    if arguments.json:
        print(json.dumps(asdict(found) | ({"by_llm": by_llm} if arguments.llm else {})))
    else:
        print_agreement(printable(arguments.pairs), found)
        if arguments.llm:
            print(f"The language model judged {by_llm} pairs, and the default model the rest.")
    return 0


def train(arguments: Namespace) -> int:
    from grading.content.training.adapter import train_adapter

    with progress_bar("Training") as on_progress:
        held_out = train_adapter(
            Path(arguments.data), Path(arguments.out), seed=arguments.seed, on_progress=on_progress
        )
    if arguments.json:
        figures = {name: asdict(found) for name, found in held_out.items()}
        print(json.dumps({"adapter": arguments.out, "held_out": figures}))
    else:
        for name, found in held_out.items():
            print_agreement(f"Held out of {name}", found)
        print(f"The adapter is in {printable(arguments.out)}.")
    return 0


def print_agreement(title: str, found: "Agreement") -> None:
    statuses = next(iter(found.statuses.values()))
    rows = ((label, *map(str, counts.values())) for label, counts in found.statuses.items())
    print_table(f"{title}: {found.pairs} pairs", ("label", *statuses), rows)
    auc, decided, right = (
        "none" if each is None else f"{each:.3f}"
        for each in (found.auc, found.decided, found.right)
    )
    print(f"AUC {auc}. Share decided {decided}, and of those right {right}.")

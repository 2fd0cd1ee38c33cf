"""The judge on single answers to topics that it has not seen, and what 20 ticks add.

    python -m benchmarks.judge.pairs DATA [PART...]

DATA is the folder of content sets. Each pair goes through `check_points` without its question.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from grading.commands.content import print_agreement
from grading.content.ticks import learn
from grading.content.training.corpus import LabelledPair, read_argkp, read_semeval
from grading.content.training.evaluation import agreement, findings_for
from grading.content.training.recipe import HELD_OUT
from grading.findings import Finding, Tick

PARTS = ("argkp", "scientsbank", "chinese", "answers")
TICKS, DRAWS = 20, 10
CHINESE_ANSWERS, CHINESE_COVERED_FROM = 300, 8

Judged = list[tuple[Any, Finding]]


def measured(title: str, pairs: Sequence[LabelledPair]) -> list[Finding]:
    findings = findings_for(pairs)
    print_agreement(title, agreement([pair.label for pair in pairs], findings))
    return findings


def by_question(pairs: Sequence[LabelledPair], findings: Sequence[Finding]) -> dict[str, Judged]:
    questions = defaultdict(list)
    for pair, finding in zip(pairs, findings, strict=True):
        questions[pair.topic].append((pair.label, finding))
    return questions


def report_ticks(title: str, splits: Sequence[tuple[Judged, Judged]]) -> None:
    """An error is a probability on the wrong side of a half, so `unsure` hides none."""
    labels, before, after = [], [], []
    for ticked, others in splits:
        lesson = learn([Tick(finding.passages[0], label) for label, finding in ticked])
        labels += [label for label, _ in others]
        before += [finding for _, finding in others]
        after += [lesson.applied_to(finding) for _, finding in others]
    truth = np.array(labels) == "covered"
    for when, findings in (("before", before), ("after", after)):
        errors = np.mean((np.array([each.probability for each in findings]) > 0.5) != truth)
        found = agreement(labels, findings)
        print(f"{title}, {when} ticks: {errors:.1%} errors, AUC {found.auc}, ", end="")
        print(f"decided {found.decided}, right {found.right}")


def new_questions(data: Path) -> None:
    pairs = read_semeval(data / "scientsbank_unseen_questions.jsonl")
    questions = by_question(pairs, measured("SciEntsBank, unseen questions", pairs))
    shuffled = [Random(n).sample(own, len(own)) for own in questions.values() for n in range(DRAWS)]
    report_ticks("Unseen questions", [(own[:TICKS], own[TICKS:]) for own in shuffled])


def new_answers(data: Path) -> None:
    """The ticks come from the training file, so only held-out questions' are news to the judge."""
    pairs = read_semeval(data / "scientsbank_unseen_answers.jsonl")
    questions = by_question(pairs, measured("SciEntsBank, unseen answers", pairs))
    known = read_semeval(data / "scientsbank_train.jsonl")
    Random(0).shuffle(known)
    drawn = [p for name in questions for p in [k for k in known if k.topic == name][:TICKS]]
    ticked = by_question(drawn, findings_for(drawn))
    report_ticks("Unseen answers", [(ticked[name], own) for name, own in questions.items()])
    fresh = [(ticked[name], own) for name, own in questions.items() if name.startswith(HELD_OUT)]
    report_ticks(f"Unseen answers to the {len(fresh)} held-out questions", fresh)


def chinese(data: Path) -> None:
    """The whole reference answer is the point. Every other question served the design."""
    rows = list(map(json.loads, (data / "chinese_ads.jsonl").read_text("utf-8").splitlines()))
    unseen = list(dict.fromkeys(row["reference1"] for row in rows))[1::2]
    labels = {True: "covered", False: "missing"}
    pairs = [
        LabelledPair(r["reference1"], r["answer"], labels[int(r["score"]) >= CHINESE_COVERED_FROM])
        for r in Random(0).sample(rows, CHINESE_ANSWERS)
        if r["reference1"] in unseen
    ]
    measured("Chinese answers", pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    options = parser.parse_args()
    if "argkp" in options.parts:
        measured("ArgKP, development topics", read_argkp(options.data / "argkp_dev.csv"))
    for name, part in (
        ("scientsbank", new_questions),
        ("chinese", chinese),
        ("answers", new_answers),
    ):
        if name in options.parts:
            part(options.data)


if __name__ == "__main__":
    main()

"""How well a course's model learns a content grade from 40 marks on one question of SAF.

An answer is the transcript of a talk with no presenter, and the reference answer's sentences are
the points. The design was chosen on every second question of SAF's training sheet. By default the
figures are for SAF's five unseen questions. Embeddings and findings are kept for the next run.
"""

import hashlib
import json
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from rich.progress import track
from sklearn.metrics import cohen_kappa_score

import grading
from grading.assessment import Media, Problem, ProposedLevel
from grading.content.embeddings import with_sentences
from grading.content.points import find_points
from grading.content.proposals import propose_points
from grading.features import HeardWord
from grading.findings import Finding
from grading.network.card import ScaleCard
from grading.network.training.examples import Graded, TooFewStudents
from grading.network.training.marks import train_marks
from grading.network.training.promotion import STUDENTS_PER_GRADE
from grading.runtime import serialization
from grading.versions import current_parts

SHARED = Path(__file__).resolve().parents[3] / "shared"
SHEETS = ("training", "unseen_answers", "unseen_questions")
GRADES = 40
# As on a site: a mark is learnt in twentieths of the most.
LEVELS = 21
SECONDS_A_WORD, MIN_SECONDS = 0.4, 10.0

Row = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """For one answer that was not trained on."""

    given: int
    # With no model, the commonest of the 40 marks.
    learnt: int
    # A site proposes a mark only after its own test of the model.
    proposed: bool


def questions(data: Path, which: str) -> dict[str, list[Row]]:
    answers, keys = defaultdict(list), defaultdict(set)
    for sheet in SHEETS:
        for line in (data / f"saf_{sheet}.jsonl").read_text(encoding="utf-8").splitlines():
            row = json.loads(line)
            answers[row["question_id"]].append(row)
            keys[sheet].add(row["question_id"])
    design = set(sorted(keys["training"])[::2])
    sets = {"unseen": keys["unseen_questions"], "design": design, "others": answers.keys() - design}
    return {key: answers[key] for key in sorted(sets[which])}


def as_heard(text: str) -> grading.Features:
    words = tuple(
        HeardWord(word, place * SECONDS_A_WORD, (place + 1) * SECONDS_A_WORD, 1.0, "en")
        for place, word in enumerate(text.split())
    )
    seconds = max(len(words) * SECONDS_A_WORD, MIN_SECONDS)
    return grading.Features(
        media=Media(seconds, None, None, has_video=False, has_audio=True),
        problems=(Problem("no_video", 0, seconds, "There is no picture."),),
        language="en",
        words=words,
        presenter_region=None,
        speech=np.array([[0, seconds]]),
        pitch=np.zeros(0),
        signals={},
        embeddings={},
        made_by=current_parts(),
    )


def read_answers(
    rows: list[Row], most: float, cache: Path, judged: bool
) -> Iterator[grading.Example]:
    points = propose_points(rows[0]["references"][0])
    task = grading.Criteria(points=tuple(grading.Point(each, required=False) for each in points))
    # What the judge makes of one sentence tells one judge from another.
    points = points if judged else []
    judge = grading.check_points(rows[0]["references"][0], points[:1])
    for row in rows:
        if not (heard := cache / _name(row["answer"], current_parts())).exists():
            heard.write_bytes(with_sentences(as_heard(row["answer"])).to_bytes())
        features = grading.Features.from_bytes(heard.read_bytes())
        if not (found := cache / _name(row["answer"], points, judge)).exists():
            found.write_bytes(serialization.to_bytes(find_points(features, points)))
        findings = serialization.from_bytes(found.read_bytes(), tuple[Finding, ...])
        levels = {"mark": (round(row["score"] / most * (LEVELS - 1)), LEVELS)}
        yield grading.Example(features, row["id"], True, levels, task=task, findings=findings)


def _name(*sources: object) -> str:
    return hashlib.sha256(repr(sources).encode()).hexdigest()[:20]


def pass_mark(levels: np.ndarray) -> int:
    """SAF has none, so it is half of the most, or the nearest that leaves enough fails to train."""
    enough = np.sort(levels)[STUDENTS_PER_GRADE - 1] + 1
    return int(min(max(enough, LEVELS // 2), LEVELS - 1))


def outcomes(graded: list[grading.Example], others: list[grading.Example]) -> Iterator[Outcome]:
    levels = np.array([each.levels["mark"][0] for each in graded])
    mark, commonest = pass_mark(levels), int(np.bincount(levels).argmax())
    graded = [replace(each, qualified=each.levels["mark"][0] >= mark) for each in graded]
    try:
        training = grading.run_training(graded, pass_from={"mark": mark})
    except TooFewStudents:
        yield from (Outcome(each.levels["mark"][0], commonest, False) for each in others)
        return
    model, cards = training.model, training.model.card.scales
    weights = replace(model.weights, scales=training.marks.heads)
    untested = replace(model, card=replace(model.card, scales=_as_passed(cards)), weights=weights)
    for each in others:
        said = untested.predict(each.features, each.task, each.findings).levels
        yield _outcome(each, said, cards, commonest)


def marks_alone(graded: list[grading.Example], others: list[grading.Example]) -> Iterator[Outcome]:
    """As in a class where nobody fails, so there is no pass mark and no verdict."""
    commonest = int(np.bincount([each.levels["mark"][0] for each in graded]).argmax())
    model = train_marks(Graded.of(graded, for_verdicts=False))
    cards = model.scales if model else {}
    untested = model and replace(model, scales=_as_passed(cards))
    for each in others:
        said = untested.propose(each.features, each.task, each.findings) if untested else {}
        yield _outcome(each, said, cards, commonest)


def _as_passed(cards: dict[str, ScaleCard]) -> dict[str, ScaleCard]:
    return {key: replace(card, proposed=True) for key, card in cards.items()}


def _outcome(
    answer: grading.Example,
    said: dict[str, ProposedLevel],
    cards: dict[str, ScaleCard],
    commonest: int,
) -> Outcome:
    given = answer.levels["mark"][0]
    if "mark" not in said:
        return Outcome(given, commonest, False)
    return Outcome(given, said["mark"].level, cards["mark"].proposed)


def kappa(found: list[Outcome]) -> float:
    given, learnt = [each.given for each in found], [each.learnt for each in found]
    if len(set(given)) < 2:
        return np.nan
    return cohen_kappa_score(given, learnt, labels=range(LEVELS), weights="quadratic")


def report(by_question: dict[str, list[Outcome]]) -> None:
    for key, found in by_question.items():
        share = np.mean([each.proposed for each in found])
        print(f"  {key:14} {kappa(found):5.2f}  proposed for {share:.0%} of {len(found)}")
    pooled = [each for found in by_question.values() for each in found]
    proposed = [each for each in pooled if each.proposed]
    error = np.mean([abs(each.given - each.learnt) for each in pooled]) / (LEVELS - 1)
    print(f"Weighted kappa over all {len(pooled)} answers: {kappa(pooled):.3f}")
    print(f"  as the mean of the questions': {np.nanmean([*map(kappa, by_question.values())]):.3f}")
    print(f"  over the {len(proposed)} that a site would propose: {kappa(proposed):.3f}")
    print(f"Mean error: {error:.1%} of the most")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder for embeddings and findings")
    parser.add_argument("--tested", type=int, default=20, help="answers a question, beyond the 40")
    parser.add_argument("--questions", choices=("unseen", "design", "others"), default="unseen")
    parser.add_argument("--no-judge", action="store_true", help="faster: the points stay unjudged")
    parser.add_argument("--shared", type=Path, default=SHARED)
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    by_question, alone = {}, {}
    chosen = questions(arguments.shared / "data/content", arguments.questions)
    for key, rows in track(chosen.items(), "Questions", transient=True):
        most = max(row["score"] for row in rows)
        order = np.random.default_rng(0).permutation(len(rows))[: GRADES + arguments.tested]
        drawn = [rows[place] for place in order]
        answers = list(read_answers(drawn, most, arguments.cache, not arguments.no_judge))
        by_question[key] = list(outcomes(answers[:GRADES], answers[GRADES:]))
        alone[key] = list(marks_alone(answers[:GRADES], answers[GRADES:]))
    print("Beside the model's own verdict")
    report(by_question)
    print("From the model of marks alone")
    report(alone)


if __name__ == "__main__":
    main()

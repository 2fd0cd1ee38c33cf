"""Training, as it runs in the engine's child process. It knows nothing of Django."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grading
from grading.criteria import Criteria
from grading.takeover import Case, still_needed

READING_SHARE = 0.2


@dataclass(frozen=True)
class Lesson:
    features: Path
    student: str
    qualified: bool
    levels: Mapping[str, tuple[int, int]]
    blind: bool
    criteria: Criteria
    # The verdict of the model in use while this student was held out, if it learnt from them.
    held_out_by_rival: bool | None


@dataclass(frozen=True)
class Candidate:
    file: Path
    card: dict[str, Any]
    # One for each lesson; None where it was left out.
    cases: list[Case | None]


def train(
    lessons: Sequence[Lesson],
    pass_from: Mapping[str, int],
    rival_file: Path | None,
    folder: Path,
    on_progress: Callable[[float], None],
) -> Candidate | None:
    """None if too few of the recordings can be assessed."""
    # Not at the top: the worker imports this module too, and needs no torch for the figures.
    from grading.network.examples import TooFewStudents

    rival = grading.load_model(rival_file) if rival_file else None
    in_use: list[bool | None] = []

    def examples() -> Iterator["grading.Example"]:
        for lesson in lessons:
            features = grading.Features.from_bytes(lesson.features.read_bytes())
            in_use.append(_verdict_in_use(lesson, features, rival))
            yield grading.Example(
                features, lesson.student, lesson.qualified, lesson.levels, lesson.criteria.waived
            )
            on_progress(READING_SHARE * len(in_use) / len(lessons))

    try:
        training = grading.run_training(
            examples(),
            on_progress=lambda share: on_progress(READING_SHARE + (1 - READING_SHARE) * share),
            pass_from=pass_from,
        )
    except TooFewStudents:
        return None
    cases = [
        Case(lesson.student, lesson.qualified, held.qualified, old, lesson.blind) if held else None
        for lesson, held, old in zip(lessons, training.held_out, in_use, strict=True)
    ]
    if still_needed((case.student, case.qualified) for case in cases if case):
        return None
    return Candidate(training.model.save(folder), training.model.card.as_dict(), cases)


def _verdict_in_use(
    lesson: Lesson, features: "grading.Features", rival: "grading.Model | None"
) -> bool | None:
    if lesson.held_out_by_rival is not None:
        return lesson.held_out_by_rival
    verdict = grading.judge(features, lesson.criteria, rival).verdict
    return None if verdict == "cannot_assess" else verdict == "qualified"

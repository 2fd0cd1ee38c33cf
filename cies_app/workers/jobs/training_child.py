"""Training, as it runs in the engine's child process. It knows nothing of Django."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError

import grading
from grading.criteria import Criteria
from grading.findings import Finding
from grading.network.training.promotion import Case, still_needed
from grading.versions import current_parts

if TYPE_CHECKING:
    from grading.network.marks import MarksModel
    from grading.network.training.examples import Graded
    from grading.network.training.fitting import HeldOut

READING_SHARE = 0.2


@dataclass(frozen=True)
class Lesson:
    features: Path
    student: str
    qualified: bool
    levels: Mapping[str, tuple[int, int]]
    blind: bool
    # Otherwise the candidate is only tested on it.
    teaches: bool
    criteria: Criteria
    # The verdict of the model in use while this student was held out, if it learnt from them.
    held_out_by_rival: bool | None
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class ModelFile:
    path: Path
    card: dict[str, Any]


@dataclass(frozen=True)
class Candidate:
    model: ModelFile
    cases: list[Case]
    # By the place of each lesson that it learnt from: its verdict while that student was held out.
    held_out: dict[int, bool]


@dataclass(frozen=True)
class Learnt:
    # None where one grade is too rare for a verdict to be learnt.
    candidate: Candidate | None
    # None unless some mark, scale or rubric row has passed its test.
    marks: ModelFile | None


def train(
    lessons: Sequence[Lesson],
    pass_from: Mapping[str, int],
    rival_file: Path | None,
    folder: Path,
    on_progress: Callable[[float], None],
) -> Learnt | None:
    """None if too few of the recordings can be assessed."""
    # Not at the top: the worker imports this module too, and needs no torch for the figures.
    from grading.network.training.fitting import train_on
    from grading.network.training.marks import train_marks

    rival = grading.load_model(rival_file) if rival_file else None
    # By the place of each lesson that has been read: what is in use, and whether it is on task.
    met: dict[int, tuple[bool | None, bool]] = {}
    faults: list[Exception] = []

    def examples(*, teaching: bool) -> Iterator[tuple[int, "grading.Example"]]:
        for place, lesson in enumerate(lessons):
            if lesson.teaches != teaching:
                continue
            try:
                features = grading.Features.from_bytes(lesson.features.read_bytes())
            except (FileNotFoundError, SafetensorError) as fault:
                # One lost file must not stop every later try.
                faults.append(fault)
                continue
            met[place] = _as_judged_now(lesson, features, rival)
            grade = lesson.student, lesson.qualified, lesson.levels, lesson.criteria.waived
            yield place, grading.Example(features, *grade, lesson.criteria, lesson.findings)
            on_progress(READING_SHARE * len(met) / len(lessons) if teaching else 1)

    def report(share: float) -> None:
        on_progress(READING_SHARE + (1 - READING_SHARE) * share)

    graded = _graded(each for _, each in examples(teaching=True))
    if graded is None or still_needed(zip(graded.students, graded.qualified.tolist(), strict=True)):
        if graded and (marks := train_marks(graded)):
            return Learnt(None, _if_of_use(marks, folder))
        if faults:
            raise faults[0]
        return None
    training = train_on(graded, 0, report, pass_from)
    held_out = _verdicts(zip(met, training.held_out, strict=True))
    tried = _verdicts((place, training.try_on(each)) for place, each in examples(teaching=False))
    cases = []
    for place, said in (held_out | tried).items():
        lesson, (in_use, on_task) = lessons[place], met[place]
        cases.append(Case(lesson.student, lesson.qualified, said and on_task, in_use, lesson.blind))
    model = ModelFile(training.model.save(folder), training.model.card.as_dict())
    return Learnt(Candidate(model, cases, held_out), _if_of_use(training.marks, folder))


def _if_of_use(marks: "MarksModel", folder: Path) -> ModelFile | None:
    if not marks.is_of_use:
        return None
    path = marks.save(folder)
    card = {
        "version": hashlib.sha256(path.read_bytes()).hexdigest()[:12],
        "students": marks.students,
        "scales": {key: asdict(scale) for key, scale in marks.scales.items()},
    }
    return ModelFile(path, card)


def _verdicts(proposals: Iterable[tuple[int, "HeldOut | None"]]) -> dict[int, bool]:
    return {place: held.qualified for place, held in proposals if held}


def _graded(examples: Iterator["grading.Example"]) -> "Graded | None":
    from grading.network.training.examples import Graded, TooFewStudents

    try:
        return Graded.of(examples, current_parts(), for_verdicts=False)
    except TooFewStudents:
        return None


def _as_judged_now(
    lesson: Lesson, features: "grading.Features", rival: "grading.Model | None"
) -> tuple[bool | None, bool]:
    from grading.judging.content import CONTENT_CHECKS
    from grading.judging.verdict import judge, misses_the_task

    assessment = judge(features, lesson.criteria, rival, findings=lesson.findings)
    # These fail the work whichever model is in use.
    misses_points = any(c.met is False for c in assessment.checks if c.measure in CONTENT_CHECKS)
    on_task = not (misses_points or misses_the_task(assessment.checks))
    if lesson.held_out_by_rival is not None:
        return lesson.held_out_by_rival and on_task, on_task
    return {"qualified": True, "unqualified": False}.get(assessment.verdict), on_task

"""The next stretch of a class's work on one question, as steps that each take one key."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, Subquery

from cies_app.adapter import User
from cies_app.models import PointFinding, PointStatus, Submission, Tick
from cies_app.scheme import POINTS_MADE, RubricRow
from cies_app.services.by_point.excerpts import Part, excerpt_of
from cies_app.services.by_point.questions import (
    Question,
    answers_to,
    finding_on,
    in_sight,
    waiting_on,
    work_on,
)
from cies_app.services.marking.proposals import Evidence, proposed_level
from cies_app.services.points.ticks import standing, with_ticks
from cies_app.services.shared.names import name_for_markers
from grading.assessment import PointResult
from grading.findings import Passage
from grading.judging.content import is_made, is_open

PASSAGES_AT_ONCE = 100
# A row's excerpt needs the whole transcript, which is slow to read.
EXCERPTS_AT_ONCE = 20
# One key decides on no more passages than the teacher has in sight.
MAX_GROUP = 8
OPEN = Q(status=PointStatus.UNSURE) | Q(status=PointStatus.COVERED, on_slide=True)
ORDER = ("", PointStatus.CONTRADICTED, PointStatus.MISSING, PointStatus.COVERED)


@dataclass(frozen=True)
class Member:
    submission: Submission
    name: str
    passage: Passage
    # In a row that is tied to the points to make: all of them, with the ticks.
    points: Sequence[PointResult] = ()

    @property
    def made(self) -> int:
        return sum(map(is_made, self.points))

    @property
    def not_made(self) -> list[PointResult]:
        return [each for each in self.points if not is_made(each)]


@dataclass(frozen=True)
class Step:
    """An answer is a point's status, or the index of a row's level."""

    # The most typical first.
    members: Sequence[Member]
    # Empty where CIES is not sure, or may not say.
    proposed: str = ""
    # The teacher's own earlier answer.
    given: str = ""


def steps_for(teacher: User, question: Question, part: str = Part.MIDDLE) -> list[Step]:
    """The unsure ones first, each alone. `part` is what to play for a row, or a point's key."""
    keys = waiting_on(teacher, question).values_list("pk", flat=True)
    if row := question.row:
        steps = _row_steps(teacher, question, row, list(keys[:EXCERPTS_AT_ONCE]), part)
        return _by_points_made(sorted(steps, key=lambda step: step.proposed != ""))
    unsure = list(keys.filter(Exists(finding_on(question).filter(OPEN)))[:PASSAGES_AT_ONCE])
    others = list(keys.exclude(pk__in=unsure)[: PASSAGES_AT_ONCE - len(unsure)])
    return _by_likeness(_point_steps(question, unsure + others))


def answered_steps(teacher: User, question: Question, part: str = Part.MIDDLE) -> list[Step]:
    """The teacher's latest answers first, for second thoughts."""
    own = answers_to(teacher, question).filter(teacher=teacher)
    theirs = own.filter(submission=OuterRef("pk"))
    answered = work_on(teacher, question).filter(Exists(theirs))
    latest = answered.order_by(Subquery(theirs.values("pk")).desc()).values_list("pk", flat=True)
    row = question.row
    keys = list(latest[: EXCERPTS_AT_ONCE if row else PASSAGES_AT_ONCE])
    given = {each.submission_id: each for each in own.filter(submission__in=keys)}
    keys = [key for key in keys if key in given]
    steps = _row_steps(teacher, question, row, keys, part) if row else _point_steps(question, keys)
    return [_as_answered(step, given[step.members[0].submission.pk], row) for step in steps]


def _as_answered(step: Step, answer: Any, row: RubricRow | None) -> Step:
    if row:
        return replace(step, given=str(row.level_ids.index(answer.level)))
    members = [replace(each, passage=answer.passage) for each in step.members]
    return replace(step, members=members, given=answer.status)


def _point_steps(question: Question, keys: list[UUID]) -> list[Step]:
    rows = PointFinding.objects.filter(submission__in=keys, key=question.key)
    found = {row.submission_id: row for row in rows.select_related("submission__student")}
    steps = []
    for row in (found[key] for key in keys if key in found):
        read = (each for each in row.finding.passages if each.quote == row.quote)
        passage = replace(
            next(read, Passage(row.quote)), start=row.start, end=row.end, on_slide=row.on_slide
        )
        name = name_for_markers(row.submission.student, question.assignment)
        member = Member(row.submission, name, passage)
        steps.append(Step([member], "" if is_open(row.result) else row.status))
    return steps


def _by_likeness(singles: Sequence[Step]) -> list[Step]:
    """Only passages of which CIES says the same, so that no claim goes with its denial."""
    # Here, so that a web process loads scipy only once a teacher marks by point.
    from grading.content.grouping import group_passages

    steps = []
    for status in ORDER:
        members = [step.members[0] for step in singles if step.proposed == status]
        steps += [Step([each], status) for each in members if not (status and each.passage.quote)]
        quoted = [each for each in members if status and each.passage.quote]
        for group in group_passages([each.passage for each in quoted]):
            steps += _in_groups([quoted[at] for at in group], status)
    return steps


def _in_groups(members: Sequence[Member], proposed: str) -> Iterator[Step]:
    for start in range(0, len(members), MAX_GROUP):
        yield Step(members[start : start + MAX_GROUP], proposed)


def _row_steps(
    teacher: User, question: Question, row: RubricRow, keys: list[UUID], part: str
) -> list[Step]:
    assignment = question.assignment
    work = Submission.objects.select_related("student", "assessment").in_bulk(keys)
    ticks: dict[UUID, dict[str, Tick]] = defaultdict(dict)
    for tick in standing(Tick.objects.filter(submission__in=keys, **in_sight(teacher, assignment))):
        ticks[tick.submission_id][tick.key] = tick
    by_points = row.tie is not None and row.tie.measure == POINTS_MADE
    steps = []
    for submission in (work[key] for key in keys if key in work):
        result = submission.assessment and submission.assessment.findings
        evidence = _evidence(submission, ticks[submission.pk])
        points, level = evidence.points or (), proposed_level(row, evidence)
        said = (p for p in points if p.key == part and p.start is not None)
        passage = next((Passage(p.quote or "", p.start, p.end, p.on_slide) for p in said), None)
        member = Member(
            submission,
            name_for_markers(submission.student, assignment),
            passage or excerpt_of(result, part),
            points if by_points else (),
        )
        steps.append(Step([member], "" if level is None else str(level)))
    return steps


def _evidence(submission: Submission, ticks: Mapping[str, Tick]) -> Evidence:
    """Of a hidden verdict, nothing but what the teachers have said themselves."""
    evidence = Evidence.of(submission.assessment and submission.assessment.findings)
    found = evidence.points or ()
    if not submission.verdict_hidden:
        return replace(evidence, points=with_ticks(found, ticks))
    told: dict[str, Any] = {key: tick.status for key, tick in ticks.items()}
    bare = (PointResult(each.point, told.get(each.key, "unsure"), key=each.key) for each in found)
    return Evidence(points=list(bare))


def _by_points_made(singles: Sequence[Step]) -> list[Step]:
    """Talks that made as many points go together. Any other has to be heard."""
    steps, alike = [], defaultdict(list)
    for step in singles:
        (member,) = step.members
        if step.proposed and member.points and not any(map(is_open, member.points)):
            alike[member.made, step.proposed].append(member)
        else:
            steps.append(step)
    for made, proposed in sorted(alike):
        steps += _in_groups(alike[made, proposed], proposed)
    return steps

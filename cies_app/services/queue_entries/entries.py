"""What is stored about one hand-in for the queue and the overview."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet

from cies_app.grade_value import GradeValue
from cies_app.models import QueueEntry, Submission, Tick
from cies_app.models.findings import finding
from cies_app.models.review.queue_entries import BLIND
from cies_app.scheme import Scheme
from cies_app.services.points.ticks import ticks_in_verdict, with_ticks
from cies_app.services.queue_entries import tallies
from cies_app.services.shared.names import code_of, searchable_name
from cies_app.services.shared.text import searchable
from grading.assessment import PointResult
from grading.judging.content import is_open

# Raise it with any change to what is stored. The next migration then rebuilds every row.
VERSION = 3

State = Submission.State
TO_REVIEW = (State.ASSESSED, State.FAILED)


def with_findings(hand_ins: QuerySet[Submission]) -> QuerySet[Any]:
    """What `entry_of` reads beside their own fields. A whole result is too large to load."""
    return hand_ins.annotate(
        checks=finding("checks", "assessment"),
        advice=finding("advice", "assessment"),
        found_points=finding("points", "assessment"),
        found_misconceptions=finding("misconceptions", "assessment"),
        ticked=Exists(Tick.objects.filter(submission=OuterRef("pk"))),
        scheme=F("decision__criteria__scheme_definition"),
        **{name: F(f"decision__{name}") for name in GradeValue.columns()},
    )


def entry_of(hand_in: Any, counting: Any, holder: Any, schemes: Collection[Scheme]) -> QueueEntry:
    """`hand_in` has `late` and its findings. `holder` has its student's released grade.

    `schemes` are the assignment's, from the newest. Only a level on a scale needs them.
    """
    counts, state = hand_in is counting, hand_in.queue_state.value
    shown = not hand_in.verdict_hidden
    look_closely = shown and hand_in.look_closely
    rank = QueueEntry.Rank.LOOK_CLOSELY if look_closely else QueueEntry.Rank.TO_REVIEW
    row = QueueEntry(
        submission_id=hand_in.pk,
        assignment_id=hand_in.assignment_id,
        person_id=hand_in.student_id,
        name=searchable_name(hand_in.student),
        code=searchable(code_of(hand_in.student_id, hand_in.assignment_id)),
        handed_in_at=hand_in.handed_in_at,
        counts=counts,
        grade_key=hand_in.decision_id if hand_in is holder else None,
        late=hand_in.late,
        rank=rank if state in TO_REVIEW else QueueEntry.Rank.OTHER,
        state=state,
        verdict=hand_in.verdict if shown else BLIND,
        doubt=hand_in.doubt if shown else 0,
        look_closely=look_closely,
        has_problems=hand_in.has_problems,
        marker_id=hand_in.marker_id,
        second_marker_id=hand_in.second_marker_id,
        version=VERSION,
    )
    kind = [getattr(row, name) for name in tallies.Kind._fields]
    markers = {row.marker_id, row.second_marker_id} - {None} or {tallies.NOBODY}
    topics = [tallies.QUEUE, *sorted(map(tallies.marker_topic, markers))]
    findings = dict.fromkeys(_checks(hand_in)) if counts and shown else {}
    if hand_in is (holder or counting):
        findings |= dict.fromkeys(_grades(hand_in, schemes))
    row.tallied = [
        *(tallies.entry(topic, *kind) for topic in topics),
        *(tallies.entry(tallies.OVERVIEW, *finding) for finding in findings),
    ]
    return row


def points_of(hand_in: Any) -> list[PointResult]:
    """As any teacher may know them. `hand_in` has its findings, and ticks may be newer."""
    if hand_in.verdict_hidden:
        return []
    found = (*(hand_in.found_points or ()), *(hand_in.found_misconceptions or ()))
    ticked = with_ticks(found, ticks_in_verdict(hand_in) if hand_in.ticked else {})
    return [replace(each, status="unsure") if is_open(each) else each for each in ticked]


def _checks(hand_in: Any) -> Iterator[tuple[Any, ...]]:
    yield from (("point", each.key, each.status) for each in points_of(hand_in))
    for check in (*(hand_in.checks or ()), *(hand_in.advice or ())):
        # Only a talk that states one has this check, so its share would always be all.
        if check.measure == "misconception":
            continue
        if check.met is not None:
            yield "checked", check.measure
        if check.met is False:
            below = check.low is not None and check.value < check.low
            yield "missed", check.measure, "low" if below else "high"


def _grades(hand_in: Any, schemes: Collection[Scheme]) -> Iterator[tuple[Any, ...]]:
    if hand_in.grade:
        value = GradeValue.from_row(vars(hand_in), Scheme.from_dict(hand_in.scheme or {}))
        yield "grade", value.grade
        if (counted := value.counted_on(schemes)).scheme.has_numbers:
            # In whole percent, so that no class has more than 101 of these tallies.
            yield "percent", int(counted.number * 100 // counted.scheme.max_score)
        yield from (("level", part.key, index) for part, index in value.marks)

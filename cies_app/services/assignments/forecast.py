"""How new criteria would move a class's verdicts, worked out before they are saved."""

from collections import Counter
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.i18n.engine_messages import translated
from cies_app.models import Accommodation, Assignment, Submission, Verdict
from cies_app.models.review.queue_entries import BLIND
from cies_app.services import access
from cies_app.services.assignments.assignments import with_language
from cies_app.services.assignments.languages import DEFAULT_LANGUAGE
from cies_app.services.assignments.standards import check_criteria
from cies_app.services.queue_entries import tallies
from cies_app.services.queues.queue import Counts
from grading.assessment import PointResult
from grading.criteria import Criteria
from grading.errors import ModelsUnavailable
from grading.judging.content import with_points
from grading.languages import language_codes
from grading.registry import PICTURE_MEASURES, TASK_MEASURES

SAMPLE_SIZE = 200
PATIENCE_SECONDS = 5
UNRELEASED = (Submission.State.ASSESSED, Submission.State.DECIDED)


@dataclass(frozen=True)
class Move:
    submission: Submission
    verdict: Verdict
    reasons: tuple[str, ...]


@dataclass
class Forecast:
    # The unreleased attempts that count and whose verdict shows, and those kept out of it.
    open: int
    blind: int
    released: int
    # A trained model gives the verdicts, and only a worker can run it.
    by_model: bool = False
    model_may_differ: bool = False
    # The sound will be heard again for it, so the stored transcripts are only a guide.
    adds_language: bool = False
    # Only a worker can look for a new or reworded point, so here it counts as unsure.
    adds_points: bool = False
    # Of those that were judged: all that are open, or a sample.
    before: Counter[str] = field(default_factory=Counter)
    after: Counter[str] = field(default_factory=Counter)
    moves: list[Move] = field(default_factory=list)
    unreadable: int = 0

    @property
    def judged(self) -> int:
        return self.after.total()

    @property
    def is_sample(self) -> bool:
        return self.judged + self.unreadable < self.open

    @property
    def shifts(self) -> list[tuple[Verdict, int, int]]:
        return [(each, self.before[each], self.after[each]) for each in Verdict]


def forecast(teacher: User, assignment: Assignment, criteria: Criteria) -> Forecast:
    """By the engine's own judging of the stored features, as a worker will do it."""
    access.require(Role.TEACHER, teacher, assignment.course)
    check_criteria(criteria := with_language(criteria))
    kinds = tallies.kinds([assignment.pk])[assignment.pk]
    verdicts: Counter[str] = Counter()
    for state in UNRELEASED:
        verdicts += Counts(kinds, {"counts": True, "state": state}).by("verdict")
    outlook = Forecast(
        open=sum(verdicts[each] for each in Verdict),
        blind=verdicts[BLIND],
        released=Counts(kinds, {"counts": True, "state": Submission.State.RELEASED}).total,
    )
    current = assignment.current_criteria().criteria
    outlook.adds_language = bool(_languages(criteria) - _languages(current))
    outlook.adds_points = bool(_wordings(criteria) - _wordings(current))
    if assignment.course.model and not criteria.oral:
        outlook.by_model = True
        outlook.model_may_differ = _as_a_model_meets(criteria) != _as_a_model_meets(current)
    else:
        try:
            _judge_a_sample(outlook, assignment, criteria)
        except ModelsUnavailable as error:
            raise ValidationError(
                _("There is no preview, as this server could not fetch the pronouncing dictionary.")
            ) from error
    return outlook


def _languages(criteria: Criteria) -> set[str]:
    return set(language_codes(criteria.language or DEFAULT_LANGUAGE))


def _wordings(criteria: Criteria) -> set[str]:
    return {point.text for point in criteria.statements}


def _as_a_model_meets(criteria: Criteria) -> tuple[Any, ...]:
    """All of the criteria that has a part in a model's verdict."""
    limits = {name: band for name, band in criteria.bands.items() if name in TASK_MEASURES}
    task = limits, set(criteria.key_terms), "text_read" in limits and criteria.text
    seen = PICTURE_MEASURES & {*criteria.bands}
    content = criteria.points, criteria.misconceptions, criteria.min_points
    return criteria.oral, _languages(criteria), set(criteria.off), seen, task, content


def _points_so_far(submission: Submission, criteria: Criteria) -> list[PointResult]:
    """As they stand, with ticks. A tick outlasts a rewording, and CIES's own word does not."""
    if not (criteria.statements and submission.assessment):
        return []
    found, wordings = submission.assessment.findings, {p.key: p.text for p in criteria.statements}
    return [
        replace(each, point=wordings.get(each.key, each.point)) if each.ticked else each
        for each in (*found.points, *found.misconceptions)
    ]


def _judge_a_sample(outlook: Forecast, assignment: Assignment, criteria: Criteria) -> None:
    # Here, so that a web process loads numpy and the rest only once a teacher asks.
    from safetensors import SafetensorError

    from grading.features import Features
    from grading.judging.verdict import judge

    granted = Accommodation.objects.filter(course=assignment.course)
    waivers = dict(granted.values_list("student", "waived"))
    submissions = Submission.objects.filter(
        assignment=assignment,
        state__in=UNRELEASED,
        queue_entry__counts=True,
        queue_entry__verdict__in=Verdict.values,
    )
    deadline = monotonic() + PATIENCE_SECONDS
    # Keys are random, so the first by key are a fair sample, and the same one each time.
    for each in submissions.select_related("student").order_by("pk")[:SAMPLE_SIZE]:
        try:
            with each.features.open("rb") as stored:
                features = Features.from_bytes(stored.read())
        except (OSError, ValueError, SafetensorError):
            outlook.unreadable += 1
            continue
        waived = tuple(sorted(waivers.get(each.student_id, ())))
        theirs = replace(criteria, waived=waived)
        result = with_points(judge(features, theirs), theirs, _points_so_far(each, criteria))
        outlook.before[each.verdict] += 1
        outlook.after[result.verdict] += 1
        if result.verdict != each.verdict:
            reasons = tuple(map(translated, result.reasons))
            outlook.moves.append(Move(each, Verdict(result.verdict), reasons))
        if monotonic() > deadline:
            break

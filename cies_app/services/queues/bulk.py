"""Confirming or releasing many submissions at once, each as the summary showed it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet, UUIDField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Decision, Grade, RowLevel, Submission
from cies_app.models.submissions import HANDED_IN
from cies_app.services import access, review
from cies_app.services.marking.grades import proposal_for
from cies_app.services.marking.proposals import Evidence, propose
from cies_app.services.marking.stale_check import Seen, locked
from cies_app.services.release import release_to_student
from cies_app.services.scoring import is_outdated

MAX_AT_ONCE = 500
GRADES = Grade.values


@dataclass(frozen=True)
class Outcome:
    done: list[Submission] = field(default_factory=list)
    # Each with the sentence that says why.
    skipped: list[tuple[Submission, str]] = field(default_factory=list)


def _why_set_aside(submission: Submission) -> str:
    if submission.withdrawn:
        return _("It is withdrawn.")
    return _("A new recording has been asked for.") if submission.request else ""


def obstacle_to_confirming(submission: Submission) -> str:
    """Empty if there is none. The order keeps a hidden verdict hidden."""
    if cause := _why_set_aside(submission):
        return cause
    if submission.decision_id is not None:
        return _("It has a decision already.")
    if submission.assignment.double_marking:
        return _("It needs two independent marks.")
    if submission.verdict_hidden:
        return _("It is to be graded with the verdict hidden.")
    if submission.verdict not in GRADES:
        return _("It has no proposed grade.")
    return _("It needs a close look.") if submission.look_closely else ""


def obstacle_to_releasing(submission: Submission, evidence: Evidence) -> str:
    """Empty if there is none."""
    if submission.state == Submission.State.RELEASED:
        return _("It is released already.")
    if cause := _why_set_aside(submission):
        return cause
    if (decision := submission.decision) is None:
        return _("It has no decision yet.")
    version = decision.criteria
    if version.scheme.max_points != version.latest_scheme.max_points:
        return _("It was marked before the assignment's points changed.")
    # Nobody has looked at one of these, so it is good only while its proposal holds.
    if decision.how == Decision.How.BULK:
        now, was = propose(submission.verdict, evidence, version.scheme), decision.as_given.on_merit
        moved = (now.grade, now.level, now.points) != (was.grade, was.level, was.points)
        if moved or now.obstacle or submission.look_closely:
            return _("It was confirmed in bulk, and its new score needs a close look.")
    return ""


def confirm(
    teacher: User, assignment: Assignment, seen: Mapping[UUID, Seen], *, and_release: bool = False
) -> Outcome:
    """No teacher has looked at the rubric's proposals, so only a total's rows are marked."""

    def confirm_one(current: Submission) -> None:
        if obstacle := obstacle_to_confirming(current):
            raise ValidationError(obstacle)
        if is_outdated(current):
            raise ValidationError(_("It is being scored again."))
        scheme = current.assignment.current_criteria().scheme
        given_by_row = RowLevel.objects.filter(submission=current).values_list("row", "level")
        offered = {(row.id, level) for row in scheme.rubric for level in row.level_ids}
        if offered.intersection(given_by_row):
            raise ValidationError(_("A teacher has begun its rubric under Mark by point."))
        proposal = proposal_for(current, scheme)
        if proposal.obstacle:
            raise ValidationError(proposal.obstacle)
        summed = scheme.scored_rows if proposal.typed_points is None else ()
        given = review.Given(
            proposal.grade,
            proposal.level,
            {row.key: proposal.rubric[row.key] for row in summed},
            typed_points=proposal.typed_points,
            how=Decision.How.BULK,
        )
        review.decide(teacher, current, seen[current.pk], given, and_release=and_release)

    return with_each(teacher, assignment, seen, confirm_one)


def release(teacher: User, assignment: Assignment, seen: Mapping[UUID, Seen]) -> Outcome:
    def release_one(current: Submission) -> None:
        evidence = Evidence.of(current.assessment and current.assessment.findings)
        if obstacle := obstacle_to_releasing(current, evidence):
            raise ValidationError(obstacle)
        if current.decision and current.decision.how == Decision.How.BULK and is_outdated(current):
            raise ValidationError(_("It is being scored again."))
        release_to_student(teacher, current, seen[current.pk])

    return with_each(teacher, assignment, seen, release_one)


def chosen(teacher: User, assignment: Assignment, keys: Collection[UUID]) -> QuerySet[Submission]:
    """Keys of other work are passed over."""
    access.require(Role.TEACHER, teacher, assignment.course)
    if len(keys) > MAX_AT_ONCE:
        raise ValidationError(_("Choose at most %(most)d at once.") % {"most": MAX_AT_ONCE})
    # The cast keeps SQLite from reading the whole assignment in place of these few keys.
    rows = Submission.objects.alias(within=Cast("assignment", UUIDField()))
    rows = rows.filter(HANDED_IN, within=assignment.pk, pk__in=list(keys))
    return rows.order_by("handed_in_at", "pk")


def with_each(
    teacher: User, assignment: Assignment, keys: Collection[UUID], act: Callable[[Submission], None]
) -> Outcome:
    outcome = Outcome()
    for row in chosen(teacher, assignment, keys).select_related("assignment__course", "student"):
        try:
            # One transaction each: a long list holds up nobody, and cannot deadlock.
            with transaction.atomic():
                act(current := locked(teacher, row))
            outcome.done.append(current)
        except ValidationError as refusal:
            outcome.skipped.append((row, refusal.messages[0]))
    return outcome

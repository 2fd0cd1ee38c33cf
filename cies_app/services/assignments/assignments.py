"""Setting an assignment, changing it, and copying it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Course, CriteriaVersion, Submission
from cies_app.models.assignments import MAX_INSTRUCTION_CHARACTERS
from cies_app.scheme import Scheme
from cies_app.services import access, audit
from cies_app.services.assignments import consequences, level_values
from cies_app.services.assignments.languages import DEFAULT_LANGUAGE, checked_tags
from cies_app.services.assignments.points import with_keys
from cies_app.services.assignments.rewording import with_identities
from cies_app.services.assignments.scheme_numbers import check_ties
from cies_app.services.assignments.standards import check_criteria, check_scheme
from cies_app.services.marking.totals import scored_comments
from cies_app.services.marking.totals.recalculation import recalculate
from cies_app.services.queue_entries.attempt_rules import refreshed_once
from cies_app.services.scoring import compare_with_topic, rescore_unreleased
from grading.criteria import Criteria
from grading.judging.content import needs_topic


@dataclass(frozen=True)
class Schedule:
    """By when and how often the class may hand in. `None` is no limit."""

    due_at: datetime | None = None
    closes_at: datetime | None = None
    max_attempts: int | None = None


@dataclass(frozen=True)
class Marking:
    """As the fields of `Assignment` with these names."""

    practice_runs: int = 3
    anonymous: bool = False
    double_marking: bool = False
    blind_share: float = 0.1
    tolerance: Decimal = Decimal(0)
    share_points: bool = False


@dataclass(frozen=True)
class Draft:
    """All that a teacher sets, under the names that `set_assignment` takes."""

    title: str = ""
    instructions: str = ""
    criteria: Criteria = field(default_factory=Criteria)
    schedule: Schedule = Schedule()
    scheme: Scheme = field(default_factory=Scheme)
    marking: Marking = Marking()


@transaction.atomic
def set_assignment(
    teacher: User,
    course: Course,
    title: str,
    instructions: str = "",
    criteria: Criteria | None = None,
    schedule: Schedule | None = None,
    scheme: Scheme | None = None,
    marking: Marking | None = None,
    original: Assignment | None = None,
) -> Assignment:
    """The points of a copy go on learning from the ticks of its `original`."""
    access.require(Role.TEACHER, teacher, course)
    assignment = Assignment(course=course, copied_from=original)
    if original:
        access.require(Role.TEACHER, teacher, original.course)
        assignment.weight = original.weight
    _fill(assignment, title, instructions, schedule, marking)
    assignment.save()
    check_scheme(scheme := scheme or Scheme())
    _add_version(teacher, assignment, 1, with_keys(with_language(criteria or Criteria())), scheme)
    if original:
        scored_comments.copy(original, assignment)
    audit.record(teacher, "set_assignment", assignment)
    return assignment


@transaction.atomic
def change_assignment(
    teacher: User,
    assignment: Assignment,
    title: str,
    instructions: str,
    criteria: Criteria,
    schedule: Schedule | None = None,
    scheme: Scheme | None = None,
    marking: Marking | None = None,
    confirmed: Collection[str] = (),
) -> int:
    """Returns how many submissions will be scored again. What is `None` stays as it is."""
    access.require(Role.TEACHER, teacher, assignment.course)
    # The lock makes a second teacher wait before taking the next version's number.
    before = Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)
    current, rescored = assignment.current_criteria(), 0
    check_scheme(scheme := scheme or current.scheme)
    scheme = with_identities(scheme, list(assignment.schemes().values()))
    shows_names = marking and before.anonymous and not marking.anonymous
    to_confirm = [
        *consequences.of_new_scheme(assignment, current.scheme, scheme),
        *(consequences.of_showing_names(assignment) if shows_names else ()),
    ]
    consequences.require_confirmed(to_confirm, confirmed)
    revalued = level_values.revalued_by(assignment, scheme)
    changed = _fill(assignment, title, instructions, schedule, marking)
    versions = CriteriaVersion.objects.filter(assignment=assignment).order_by("-number")
    standard = with_keys(with_language(criteria), (each.criteria for each in versions)), scheme
    work = Submission.objects.filter(assignment=assignment)
    if standard != (current.criteria, current.scheme):
        _add_version(teacher, assignment, current.number + 1, *standard)
        rescored = rescore_unreleased(work)
    elif (title, instructions) != (before.title, before.instructions) and needs_topic(criteria):
        compare_with_topic(work)
    # Last, as in a worker: whoever locks both a job and a queue entry locks the job first.
    with refreshed_once():
        assignment.save(update_fields=changed)
        recalculate(assignment)
    level_values.announce(revalued)
    audit.record(teacher, "changed_assignment", assignment)
    if shows_names:
        audit.record(teacher, "revealed_names", assignment)
    return rescored


@transaction.atomic
def amend(
    teacher: User,
    assignment: Assignment,
    change: Callable[[Draft], Draft],
    confirmed: Collection[str] = (),
) -> int:
    """Applied to the assignment as it stands under the lock, so it undoes no colleague's change."""
    access.require(Role.TEACHER, teacher, assignment.course)
    assignment.refresh_from_db(from_queryset=Assignment.objects.select_for_update(no_key=True))
    draft = change(draft_of(teacher, assignment))
    return change_assignment(teacher, assignment, **vars(draft), confirmed=confirmed)


def draft_of(teacher: User, assignment: Assignment) -> Draft:
    """The assignment as it stands."""
    access.require(Role.TEACHER, teacher, assignment.course)
    version = assignment.current_criteria()

    def part(kind: Any) -> Any:
        return kind(*(getattr(assignment, each.name) for each in fields(kind)))

    return Draft(
        assignment.title,
        assignment.instructions,
        version.criteria,
        part(Schedule),
        version.scheme,
        part(Marking),
    )


def copy_of(teacher: User, assignment: Assignment) -> Draft:
    """To set in any course. It has no dates, since the old ones would close it at once."""
    draft = draft_of(teacher, assignment)
    return replace(draft, schedule=Schedule(max_attempts=assignment.max_attempts))


def with_language(criteria: Criteria) -> Criteria:
    return replace(criteria, language=checked_tags(criteria.language or DEFAULT_LANGUAGE))


def _fill(
    assignment: Assignment,
    title: str,
    instructions: str,
    schedule: Schedule | None,
    marking: Marking | None,
) -> list[str]:
    """Returns the names of the fields that it has set and checked."""
    if len(instructions) > MAX_INSTRUCTION_CHARACTERS:
        too_long = _("Write at most %(most)d characters.") % {"most": MAX_INSTRUCTION_CHARACTERS}
        raise ValidationError({"instructions": too_long})
    given = {"title": title, "instructions": instructions}
    for part in filter(None, (schedule, marking)):
        given |= vars(part)
    for name, value in given.items():
        setattr(assignment, name, value)
    assignment.full_clean()
    return list(given)


def _add_version(
    teacher: User, assignment: Assignment, number: int, criteria: Criteria, scheme: Scheme
) -> None:
    check_criteria(criteria)
    check_ties(scheme, criteria)
    CriteriaVersion.objects.create(
        assignment=assignment,
        number=number,
        definition=criteria.as_dict(),
        scheme_definition=scheme.as_dict(),
        set_by=teacher,
    )

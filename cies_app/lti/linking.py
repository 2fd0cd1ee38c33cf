"""What a teacher does about the LMS: choose what an activity opens, and see what is stuck."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.lti import launches
from cies_app.lti.models import Activity, Context, Passback, Trouble
from cies_app.lti.services import maxima, passback
from cies_app.models import Assignment, Course
from cies_app.services import access, audit
from cies_app.services.assignments.assignments import set_assignment


@dataclass(frozen=True)
class Waiting:
    """Grades of one assignment that have not arrived, for one cause."""

    title: str
    count: int
    cause: str
    # The LMS's own words.
    reply: str


@dataclass(frozen=True)
class Column:
    """An activity that takes an assignment's grades."""

    activity: Activity
    # What the assignment is out of here, if it is graded in points.
    max_points: Decimal | None
    can_take_maximum: bool
    needs_choice: bool


def context_for(teacher: User, course: Course) -> Context:
    access.require(Role.TEACHER, teacher, course)
    return get_object_or_404(Context, course=course)


def assignments_in(teacher: User, context: Context) -> QuerySet[Assignment]:
    access.require(Role.TEACHER, teacher, context.course)
    return Assignment.objects.filter(course=context.course)


@transaction.atomic
def choose(teacher: User, context: Context, key: str, new_title: str) -> Assignment:
    """The assignment with this key or, without one, a new one with the default criteria."""
    existing, title = (
        assignments_in(teacher, context),
        " ".join(new_title.replace("\0", "").split()),
    )
    if key:
        assignment = launches.assignment_named(context, key)
        if assignment is None:
            raise ValidationError(_("This assignment no longer exists. Choose another."))
    elif not title:
        raise ValidationError(_("Give the new assignment a title."))
    elif existing.filter(title=title).exists():
        raise ValidationError(_("An assignment has this title already. Choose it, or a new title."))
    else:
        assignment = set_assignment(teacher, context.course, title)
    audit.record(teacher, "linked_activity", assignment)
    return assignment


def unlinked(teacher: User, context: Context) -> QuerySet[Activity]:
    access.require(Role.TEACHER, teacher, context.course)
    return Activity.objects.filter(context=context, assignment=None).order_by("pk")


@transaction.atomic
def link(teacher: User, context: Context, activity_key: str, key: str) -> Assignment:
    """Without a key, to a new assignment that has the activity's title."""
    open_ones = unlinked(teacher, context).select_for_update()
    activity = open_ones.filter(key=activity_key.replace("\0", "")).first()
    if activity is None:
        raise ValidationError(_("This activity has its assignment already."))
    activity.assignment = choose(teacher, context, key, activity.title)
    activity.save()
    passback.wake(Passback.objects.filter(assignment=activity.assignment))
    return activity.assignment


def columns_in(teacher: User, context: Context) -> list[Column]:
    columns = []
    for activity in _graded(teacher, context).order_by("title", "pk"):
        scheme = activity.assignment.current_criteria().scheme
        can_take = maxima.out_of(scheme, activity.maximum) is not None
        columns.append(Column(activity, scheme.max_points, can_take, needs_choice(activity)))
    return columns


def needs_choice(activity: Activity) -> bool:
    """Between the score and pass or fail. Canvas does not say which columns are only the latter."""
    is_open = activity.pass_fail is None and activity.line_item_url and activity.context.is_canvas
    assignment = activity.assignment
    return bool(is_open and assignment and assignment.current_criteria().scheme.has_numbers)


@transaction.atomic
def set_pass_fail(teacher: User, context: Context, activity_key: str, pass_fail: bool) -> None:
    activity = get_object_or_404(_graded(teacher, context), key=activity_key.replace("\0", ""))
    Activity.objects.filter(pk=activity.pk).update(pass_fail=pass_fail)
    passback.wake(Passback.objects.filter(assignment=activity.assignment))
    audit.record(teacher, "changed_lms_column", activity.assignment)


def take_maximum(teacher: User, context: Context, activity_key: str) -> None:
    activity = get_object_or_404(_graded(teacher, context), key=activity_key.replace("\0", ""))
    maxima.adopt(teacher, activity.assignment, activity.maximum)


def _graded(teacher: User, context: Context) -> QuerySet[Any]:
    access.require(Role.TEACHER, teacher, context.course)
    linked = Activity.objects.filter(context=context, assignment__isnull=False)
    return linked.exclude(line_item_url="").select_related("assignment", "context")


def _outbox(teacher: User, context: Context) -> QuerySet[Passback]:
    access.require(Role.TEACHER, teacher, context.course)
    return Passback.objects.filter(assignment__course=context.course, due_at__isnull=False)


def waiting(teacher: User, context: Context) -> list[Waiting]:
    grouped = "assignment", "assignment__title", "trouble", "reply"
    rows: Any = _outbox(teacher, context).values_list(*grouped).annotate(Count("pk"))
    return [
        Waiting(title, count, str(Trouble(trouble).label) if trouble else _("On their way."), reply)
        for _key, title, trouble, reply, count in rows.order_by("assignment__title")
    ]


def try_now(teacher: User, context: Context) -> None:
    passback.wake(_outbox(teacher, context))
    Context.objects.filter(pk=context.pk).exclude(members_url="").update(
        next_sync_at=timezone.now()
    )

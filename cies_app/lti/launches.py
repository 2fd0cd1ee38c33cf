"""Gives a verified launch its account, its course and its assignment."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.lti import claims, due_dates, seats
from cies_app.lti.handshake import BadLaunch
from cies_app.lti.models import LONGEST_ID, Activity, Context, Passback
from cies_app.lti.platforms import Platform
from cies_app.lti.services import members, passback
from cies_app.models import Assignment, Course, OutsideAccount, TeachingUnit
from cies_app.services.directory import erased
from cies_app.services.directory.refusals import NotAdmitted, Refusal

RESOURCE_LINK, DEEP_LINKING = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"


@dataclass(frozen=True)
class Arrival:
    user: User
    context: Context
    role: str


def kind_of(message: claims.Claims) -> str:
    kind = claims.text(message, claims.LTI + "message_type")
    if kind not in (RESOURCE_LINK, DEEP_LINKING):
        raise BadLaunch("unknown message type")
    return kind


def arrive(platform: Platform, message: claims.Claims) -> Arrival:
    subject, course = _key(message, "sub"), claims.part(message, claims.LTI + "context")
    if not course:
        raise Refusal(_("Open CIES from inside a course of your LMS."))
    identity = {
        "issuer": platform.issuer,
        "client_id": platform.client_id,
        "deployment_id": _key(message, claims.LTI + "deployment_id"),
        "key": _key(course, "id"),
    }
    roles = message.get(claims.LTI + "roles")
    role = claims.role_among(roles) or _role_kept(identity, subject, roles)
    if claims.is_test_user(roles):
        raise Refusal(
            _("A test student cannot open this. Leave the student view, and open it as yourself.")
        )
    if not role:
        raise Refusal(_("Only the students and teachers of this course can open it."))
    user = members.user_of(platform.issuer, subject, message)
    if not user.is_active:
        raise NotAdmitted
    name = (claims.text(course, "title") or claims.text(course, "label"))[:255]
    context = _context(identity, name, platform.unit)
    erased.marks_of(platform.issuer, subject).filter(unit=context.course.unit_id).delete()
    is_new = seats.follow_launch(user, context.course, role)
    # The roster removes only those whom it has listed, so it must see a newcomer soon.
    _follow(context, message, name, wants_roster=is_new or role == Role.TEACHER)
    return Arrival(user, context, role)


def _role_kept(identity: dict[str, str], subject: str, roles: object) -> str:
    """Of somebody who is launched as neither teacher nor student.

    Canvas names no role in a concluded course. Only the roster tells that from having left.
    """
    account = OutsideAccount.objects.filter(source=identity["issuer"], subject=subject).first()
    known = Context.objects.filter(**identity)
    if account is None or (context := known.first()) is None:
        return ""
    if claims.has_course_role(roles) or not context.members_url:
        seats.withdraw(account.user, context.course)
        return ""
    known.update(next_sync_at=timezone.now())
    return seats.role_held(account.user, context.course) if context.ended else ""


def _key(within: claims.Claims, name: str) -> str:
    if not 0 < len(key := claims.text(within, name)) <= LONGEST_ID:
        raise BadLaunch(f"no usable {name}")
    return key


def _context(identity: dict[str, str], name: str, unit: str) -> Context:
    known = Context.objects.filter(**identity).select_related("course")
    if context := known.first():
        return context
    try:
        with transaction.atomic():
            unit_row = TeachingUnit.with_slug(unit)
            course = Course.objects.create(unit=unit_row, name=name or identity["key"])
            return Context.objects.create(course=course, launched_at=timezone.now(), **identity)
    except IntegrityError:
        # A classmate's launch was a moment earlier.
        return known.get()


def _follow(context: Context, message: claims.Claims, name: str, *, wants_roster: bool) -> None:
    if name and name != context.course.name:
        context.course.name = name
        context.course.save(update_fields=["name"])
    product = claims.text(claims.part(message, claims.LTI + "tool_platform"), "product_family_code")
    changes: dict[str, object] = {"launched_at": timezone.now(), "is_canvas": product == "canvas"}
    if url := claims.text(claims.part(message, claims.GRADES_SERVICE), "lineitems"):
        changes["line_items_url"] = url
    if url := claims.text(claims.part(message, claims.MEMBERS_SERVICE), "context_memberships_url"):
        changes["members_url"] = url
        if wants_roster or context.next_sync_at is None:
            changes["next_sync_at"] = timezone.now()
    Context.objects.filter(pk=context.pk).update(**changes)


@transaction.atomic
def activity_of(arrival: Arrival, message: claims.Claims) -> Activity | None:
    """None for a plain link to the course, such as one in its menu."""
    context, link = arrival.context, claims.part(message, claims.LTI + "resource_link")
    key = _key(link, "id")
    named = claims.text(claims.part(message, claims.LTI + "custom"), claims.ASSIGNMENT)
    column = claims.text(claims.part(message, claims.GRADES_SERVICE), "lineitem")
    if not (named or column):
        return None
    activity = Activity.objects.select_for_update().get_or_create(context=context, key=key)[0]
    before = activity.assignment_id, activity.line_item_url
    activity.assignment = assignment_named(context, named) or activity.assignment
    activity.title, activity.line_item_url = claims.text(link, "title")[:200], column
    if column and arrival.role == Role.TEACHER:
        activity.asked_by = arrival.user
    due_dates.follow(activity, arrival.user, arrival.role, message)
    activity.save()
    if activity.assignment and before != (activity.assignment_id, column):
        passback.wake(Passback.objects.filter(assignment=activity.assignment))
    return activity


def assignment_named(context: Context, key: str) -> Assignment | None:
    """The links of a copied course name the original's assignments, which are not theirs."""
    try:
        return Assignment.objects.filter(course=context.course, pk=key).first()
    except ValidationError:
        return None

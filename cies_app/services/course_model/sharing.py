"""Courses of one unit share a model, and pool the grades that train it."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import Course
from cies_app.services import access, audit, units
from cies_app.services.course_model import trained_models
from cies_app.services.course_model.auto_training import mark_stale
from cies_app.services.course_model.readers import require_reader


def open_to_share(user: User, course: Course) -> QuerySet[Course]:
    """The courses whose model this person may give to `course`."""
    require_reader(user, course)
    others = Course.objects.filter(unit=course.unit_id).exclude(pk=course.pk)
    homes = others.filter(shares_with=None)
    if units.administers(user, course.unit):
        return homes
    taught = access.keys_taught_by(user)
    with_strangers = others.exclude(key__in=taught).exclude(shares_with=None)
    return homes.filter(key__in=taught).exclude(pk__in=with_strangers.values("shares_with"))


@transaction.atomic
def share(user: User, course: Course, home_id: UUID) -> int:
    """`course` takes that course's model. Returns how many submissions are scored again."""
    require_reader(user, course)
    _lock(course)
    if course.pool().count() > 1:
        raise ValidationError(_("This course shares a model already. Stop that first."))
    if (home := open_to_share(user, course).filter(pk=home_id).first()) is None:
        raise ValidationError(
            _(
                "Only courses of one unit can share a model, "
                "on the word of someone who teaches each of them or runs the unit."
            )
        )
    course.shares_with = home
    course.save(update_fields=["shares_with"])
    audit.record(user, "shared_model", course)
    mark_stale([course, home])
    return trained_models.put_in_use(
        home, home.model, held=home.model_held, marks_model=home.marks_model
    )


@transaction.atomic
def stop_sharing(user: User, course: Course) -> int:
    """A sharer goes back to criteria. The model's own course keeps it, and its sharers leave."""
    require_reader(user, course)
    _lock(course)
    leaving = [course] if course.shares_with_id else list(course.pool().exclude(pk=course.pk))
    mark_stale(course.pool())
    rescored = 0
    for each in leaving:
        each.shares_with = None
        each.save(update_fields=["shares_with"])
        audit.record(user, "stopped_sharing_model", each)
        rescored += trained_models.put_in_use(each, None, held=False)
    return rescored


def _lock(course: Course) -> None:
    """So that no chain of sharers forms, and no model takes over in the meantime."""
    list(Course.objects.filter(unit=course.unit_id).order_by("pk").select_for_update(no_key=True))
    course.refresh_from_db()

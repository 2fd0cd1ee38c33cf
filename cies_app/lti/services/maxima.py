"""Takes what an assignment is out of from its column in the LMS."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.dispatch import receiver
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.i18n.decimals import rounded
from cies_app.lti import claims
from cies_app.lti.models import Activity, Trouble
from cies_app.lti.platforms import is_on
from cies_app.lti.services.connecting import client_for
from cies_app.lti.services.failures import ServiceFailed
from cies_app.models import Assignment
from cies_app.scheme import Scheme
from cies_app.services.assignments.assignments import Draft, amend
from cies_app.services.assignments.consequences import Unconfirmed
from cies_app.signals import housekeeping

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/vnd.ims.lis.v2.lineitem+json"
LONGEST_ROUND = timedelta(seconds=10)
MAX_MAXIMUM = 1_000_000


def out_of(scheme: Scheme, maximum: float | None) -> Scheme | None:
    """None if it is so already, or if its rubric or its scale says what a grade is worth."""
    most = rounded(Decimal(str(maximum or 0)))
    is_fixed = any(row.points for row in scheme.rubric) or (scheme.scale and not scheme.max_points)
    if is_fixed or most in (0, scheme.max_points):
        return None
    passing, before = scheme.pass_points, scheme.max_points
    scaled = rounded(passing * most / before) if passing is not None and before else None
    return replace(scheme, max_points=most, pass_points=scaled)


def adopt(teacher: User, assignment: Assignment, maximum: float | None) -> None:
    """Refused once any work is marked, whose points would change their meaning."""

    def change(draft: Draft) -> Draft:
        if (scheme := out_of(draft.scheme, maximum)) is None:
            raise ValidationError(_("This assignment cannot take the maximum of the LMS."))
        return replace(draft, scheme=scheme)

    try:
        amend(teacher, assignment, change)
    except Unconfirmed:
        raise ValidationError(
            _("Some work is marked already. Change the points in the assignment's own settings.")
        ) from None


@receiver(housekeeping)
def read_due(**_named: Any) -> None:
    """One try each: a teacher's next launch asks again."""
    if not is_on():
        return
    began, asked = timezone.now(), Activity.objects.filter(asked_by__isnull=False)
    while timezone.now() < began + LONGEST_ROUND and (activity := asked.first()):
        if asked.filter(pk=activity.pk).update(asked_by=None):
            try:
                _follow(activity, _read(activity))
            except ServiceFailed as failure:
                logger.warning("Column %s was not read: %s.", activity.pk, failure.cause)


def _read(activity: Activity) -> float:
    client = client_for(activity.context)
    column = client.call(claims.COLUMNS_SCOPE, activity.line_item_url, accept=MEDIA_TYPE)["body"]
    maximum = column.get("scoreMaximum") if isinstance(column, dict) else None
    if not (isinstance(maximum, int | float) and 0 <= maximum <= MAX_MAXIMUM):
        raise ServiceFailed(Trouble.GARBLED)
    return float(maximum)


def _follow(activity: Activity, maximum: float) -> None:
    """Every column has a maximum, so only a teacher turns a pass or fail into points."""
    if maximum == activity.maximum:
        return
    Activity.objects.filter(pk=activity.pk).update(maximum=maximum)
    assignment = activity.assignment
    if assignment and assignment.current_criteria().scheme.max_points:
        # The LMS scales each score to its own maximum, so a refusal loses nothing.
        with suppress(ValidationError, Http404):
            adopt(activity.asked_by, assignment, maximum)

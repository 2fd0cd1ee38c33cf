"""A teaching unit, with its quotas and retention periods."""

import re
from typing import Any, Self

from django.core.exceptions import ImproperlyConfigured
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import DEFAULT_UNIT


def _limit(label: Any, help_text: Any = "", most: int = 100_000_000) -> Any:
    bounds = [MinValueValidator(1), MaxValueValidator(most)]
    return models.PositiveIntegerField(
        label, null=True, blank=True, validators=bounds, help_text=help_text
    )


def _days(label: Any, help_text: Any = "") -> Any:
    return _limit(label, help_text, most=36_500)


class TeachingUnit(models.Model):
    """A school or department. No course, model or file crosses its border."""

    # Also the first part of the name of each of its files.
    slug = models.SlugField(unique=True, max_length=60)
    name = models.CharField(_("name"), max_length=200)

    # Empty is no limit. These three share out the installation, so a superuser sets them.
    UNIT_QUOTAS = ("storage_gb", "minutes_a_month", "analyses_at_once")
    storage_gb = _limit(_("Storage, in GB"))
    minutes_a_month = _limit(_("Analysed minutes a month"))
    analyses_at_once = _limit(_("Analyses at once"))

    STUDENT_QUOTAS = ("student_storage_gb", "student_minutes_a_month", "student_analyses_at_once")
    student_storage_gb = _limit(_("Storage, in GB"))
    student_minutes_a_month = _limit(_("Analysed minutes a month"))
    student_analyses_at_once = _limit(_("Analyses at once"))

    # Empty is for ever.
    PERIODS = ("practice_days", "recording_days", "work_days", "audit_days")
    practice_days = _days(_("Practice runs"))
    recording_days = _days(
        _("Recordings of graded work"), _("The grade, the feedback and the transcript stay.")
    )
    work_days = _days(_("Graded work"), _("All of it goes, the grade too."))
    audit_days = _days(_("Audit log"))
    swept_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def locked(self) -> "TeachingUnit":
        """As it is now, held until the transaction ends. Rows that refer to it can be added."""
        return TeachingUnit.objects.select_for_update(no_key=True).get(pk=self.pk)

    @classmethod
    def with_slug(cls, slug: str = DEFAULT_UNIT) -> Self:
        # A slug goes into addresses and the names of files.
        if not re.fullmatch(r"[-\w]{1,60}", slug, re.ASCII):
            raise ImproperlyConfigured(
                f"{slug!r} cannot name a unit: use up to 60 letters, digits and hyphens."
            )
        name = slug.replace("-", " ").capitalize()
        return cls.objects.get_or_create(slug=slug, defaults={"name": name})[0]

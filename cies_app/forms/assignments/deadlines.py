"""Due dates, typed on the clock of the teacher's own zone."""

from datetime import UTC, datetime, tzinfo
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import User
from cies_app.forms.base import Form, StudentChoice
from cies_app.i18n.time_zones import zone_named
from cies_app.models.assignments import MAX_ATTEMPTS

MINUTE_FORMAT = "%Y-%m-%dT%H:%M"
YEARS = range(2000, 2200)


class Deadline(forms.Field):
    """Cleaned to the end of the typed minute: 17:00:40 is on time for 17:00, as clocks show it."""

    zone: tzinfo

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            required=False, widget=forms.TextInput({"type": "datetime-local"}), **kwargs
        )

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, datetime):
            return value.astimezone(self.zone).strftime(MINUTE_FORMAT)
        return value

    def to_python(self, value: Any) -> datetime | None:
        if not value:
            return None
        # What a colleague set elsewhere stays as it is, even if it reads twice in this zone.
        if value == self.prepare_value(self.initial):
            return self.initial
        try:
            typed = datetime.strptime(value, MINUTE_FORMAT).replace(tzinfo=self.zone)
        except ValueError:
            typed = None
        if typed is None or typed.year not in YEARS:
            raise ValidationError(gettext("Enter a date and a time, or leave this empty."))
        self._refuse_clock_change(typed)
        return typed.replace(second=59, microsecond=999_999).astimezone(UTC)

    def _refuse_clock_change(self, typed: datetime) -> None:
        before, after = typed.timestamp(), typed.replace(fold=1).timestamp()
        if before > after:
            message = gettext("In %(zone)s the clocks skip %(time)s that day. Choose another time.")
        elif before < after:
            message = gettext("In %(zone)s, %(time)s comes twice that day. Choose another time.")
        else:
            return
        raise ValidationError(message, params={"zone": self.zone, "time": f"{typed:%H:%M}"})


class ZonedForm(Form):
    """Reads its times in the zone that its page named, even if the browser's has changed since."""

    zone = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        zone = zone_named(self.data.get("zone")) or timezone.get_current_timezone()
        self.zone_name = self.initial["zone"] = str(zone)
        for name, field in self.fields.items():
            if isinstance(field, Deadline):
                field.zone, field.initial = zone, self.initial.get(name)


class ExtensionForm(ZonedForm):
    student = StudentChoice()
    due_at = Deadline(
        label=_("New due date"), help_text=_("If it passes the cut-off, that moves too.")
    )
    extra_attempts = forms.IntegerField(
        label=_("Extra attempts"), required=False, min_value=0, max_value=MAX_ATTEMPTS
    )

    def __init__(self, students: QuerySet[User], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        StudentChoice.offer_or_ask(self, students)


class WithdrawalForm(Form):
    withdraw = forms.IntegerField(min_value=1)

"""The weights of a course's assignments, and excusing a student."""

from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from cies_app.forms.base import Form
from cies_app.i18n.decimals import plain, read_points
from cies_app.models import Assignment
from cies_app.services.gradebook.columns import Column, check_weight


class Weight(forms.Field):
    widget = forms.TextInput({"inputmode": "decimal", "maxlength": 30})
    default_error_messages = {"required": _("Type a weight. With 0, it does not count.")}

    def to_python(self, value: Any) -> Decimal | None:
        typed = plain(value or "").removesuffix("%")
        return read_points(typed) if typed else None


class WeightsForm(Form):
    def __init__(self, columns: list[Column], data: Any = None) -> None:
        super().__init__(data)
        self.assignments = {str(each.assignment.pk): each.assignment for each in columns}
        for column, name in zip(columns, self.assignments, strict=True):
            # An assignment that was set after the page was drawn has no field on it.
            if data is None or name in data:
                self.fields[name] = Weight(
                    label=column.assignment.title,
                    initial=str(column.weight),
                    validators=[check_weight],
                    show_hidden_initial=True,
                )

    @property
    def changed_weights(self) -> dict[Assignment, Decimal]:
        """Only what this teacher changed, so that an old page undoes no colleague's change."""
        return {self.assignments[name]: self.cleaned_data[name] for name in self.changed_data}


class ExcusalForm(Form):
    """Each button sends its assignment under one of the two names."""

    excuse = forms.UUIDField(required=False)
    count = forms.UUIDField(required=False)

from collections.abc import Sequence
from typing import Any

from django import forms
from django.forms.models import fields_for_model
from django.utils.translation import gettext_lazy as _

from cies_app.forms.base import Form, Text
from cies_app.models import TeachingUnit, UnitMember

EDITABLE = ("name", *TeachingUnit.UNIT_QUOTAS, *TeachingUnit.STUDENT_QUOTAS, *TeachingUnit.PERIODS)


class SettingsForm(Form):
    def __init__(self, unit: TeachingUnit, changeable: Sequence[str], data: Any) -> None:
        super().__init__(data, initial={name: getattr(unit, name) for name in EDITABLE})
        self.fields.update(fields_for_model(TeachingUnit, EDITABLE))
        for name, field in self.fields.items():
            field.disabled = name not in changeable
            if not field.required:
                empty = _("For ever") if name in TeachingUnit.PERIODS else _("No limit")
                field.widget.attrs["placeholder"] = empty

    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def group(self, names: Sequence[str]) -> list[forms.BoundField]:
        return [self[name] for name in names]


class StaffForm(Form):
    names = Text(
        label=_("People"),
        help_text=_(
            "One on each line: a sign-in name or an email address, then a comma and their name."
        ),
        rows=5,
        max_length=100_000,
    )
    role = forms.ChoiceField(label=_("Role"), choices=UnitMember.UnitRole.choices)
    checked = forms.BooleanField(
        label=_("Each has told me that they sign in with this account."), required=False
    )


class DismissalForm(Form):
    remove = forms.IntegerField(min_value=1)


class PersonForm(Form):
    person = forms.CharField(label=_("Sign-in name"), max_length=254)

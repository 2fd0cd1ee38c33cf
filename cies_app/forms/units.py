from collections.abc import Sequence
from typing import Any

from django import forms
from django.forms.models import fields_for_model
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from cies_app.forms.base import Form
from cies_app.forms.changes import ChangesOnly
from cies_app.models import TeachingUnit

EDITABLE = ("name", *TeachingUnit.UNIT_QUOTAS, *TeachingUnit.STUDENT_QUOTAS, *TeachingUnit.PERIODS)
# For wherever a setting stands without the headings of the Settings page.
FULL_LABELS = {
    "name": capfirst(_("name")),
    "storage_gb": _("The unit's storage, in GB"),
    "minutes_a_month": _("The unit's analysed minutes a month"),
    "analyses_at_once": _("The unit's analyses at once"),
    "student_storage_gb": _("Each student's storage, in GB"),
    "student_minutes_a_month": _("Each student's analysed minutes a month"),
    "student_analyses_at_once": _("Each student's analyses at once"),
    "practice_days": _("Days until practice runs are deleted"),
    "recording_days": _("Days until recordings of graded work are deleted"),
    "work_days": _("Days until graded work is deleted"),
    "audit_days": _("Days until entries of the audit log are deleted"),
}


def meaning_of_empty(setting: str) -> Any:
    return _("For ever") if setting in TeachingUnit.PERIODS else _("No limit")


class SettingsForm(ChangesOnly, Form):
    def __init__(self, unit: TeachingUnit, changeable: Sequence[str], data: Any) -> None:
        self.base_fields = fields_for_model(TeachingUnit, EDITABLE)  # type: ignore[misc]
        super().__init__(data, initial={name: getattr(unit, name) for name in EDITABLE})
        for name, field in self.fields.items():
            field.disabled = name not in changeable
            if not field.required:
                field.widget.attrs["placeholder"] = meaning_of_empty(name)

    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def group(self, names: Sequence[str]) -> list[forms.BoundField]:
        return [self[name] for name in names]


class PersonForm(Form):
    person = forms.CharField(label=_("Sign-in name"), max_length=254)

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import Role
from cies_app.forms.base import Form, Text
from cies_app.models import TeachingUnit


class CourseForm(Form):
    name = forms.CharField(label=_("Name"), max_length=255)

    def __init__(self, units: QuerySet[TeachingUnit], *args: Any) -> None:
        super().__init__(*args)
        only = units[0] if len(units) == 1 else None
        self.fields["unit"] = forms.ModelChoiceField(
            units, label=_("Teaching unit"), initial=only, disabled=bool(only)
        )


class PeopleForm(Form):
    class_list = Text(
        label=_("Class list"),
        rows=8,
        max_length=200_000,
        help_text=_(
            "One person a line: an email address or a sign-in name, with their name if you like. "
            "You can paste from a spreadsheet or an email."
        ),
    )
    role = forms.ChoiceField(label=_("Add as"), choices=Role.choices, initial=Role.STUDENT)


class ModelFileForm(Form):
    file = forms.FileField(
        label=_("Model file"),
        help_text=_("The file model.safetensors that “cies train” writes."),
        widget=forms.FileInput({"accept": ".safetensors"}),
    )

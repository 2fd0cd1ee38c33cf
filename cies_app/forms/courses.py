import re
from collections.abc import Iterable
from dataclasses import astuple
from typing import Any, Self

from django import forms
from django.core import signing
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from cies_app.adapter import Role, User
from cies_app.forms.base import Form, Text, labelled_people
from cies_app.models import TeachingUnit
from cies_app.models.people.roster import MAX_STUDENT_ID_LENGTH
from cies_app.services.enrolment.class_list import Person

ROSTER_SALT = "cies.roster"


class CourseNameForm(Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=255)


class CourseForm(CourseNameForm):
    def __init__(self, units: QuerySet[TeachingUnit], *args: Any) -> None:
        super().__init__(*args)
        only = units[0] if len(units) == 1 else None
        self.fields["unit"] = forms.ModelChoiceField(
            units, label=_("Teaching unit"), initial=only, disabled=bool(only)
        )


class HandOverForm(Form):
    def __init__(self, successors: Iterable[User], *args: Any) -> None:
        super().__init__(*args)
        self.fields["teacher"] = forms.ChoiceField(
            label=_("New teacher"), choices=labelled_people(successors)
        )


class StudentForm(Form):
    given_name = forms.CharField(label=_("Given name"), max_length=150, required=False)
    family_name = forms.CharField(label=_("Family name"), max_length=150, required=False)
    student_id = forms.CharField(
        label=_("Student ID"), max_length=MAX_STUDENT_ID_LENGTH, required=False
    )


def ticked_keys(data: QueryDict, name: str) -> list[int]:
    """Whatever is no row's key is passed over, like the key of a row that has gone."""
    return [int(key) for key in data.getlist(name) if re.fullmatch(r"[0-9]{1,18}", key)]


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


class RosterFileForm(Form):
    file = forms.FileField(
        label=_("Roster"),
        help_text=_("CSV or xlsx, with a column of email addresses, sign-in names or student IDs."),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )


class PreviewedForm(Form):
    """Carries the people of a preview to the step that adds them."""

    people = forms.CharField(widget=forms.HiddenInput)

    @classmethod
    def of(cls, people: Iterable[Person]) -> Self:
        signed = signing.dumps([astuple(each) for each in people], salt=ROSTER_SALT)
        return cls(initial={"people": signed})

    def clean_people(self) -> list[Person]:
        try:
            rows = signing.loads(self.cleaned_data["people"], salt=ROSTER_SALT)
        except signing.BadSignature as error:
            raise ValidationError(_("The preview was damaged. Send the file again.")) from error
        return [Person(*row) for row in rows]

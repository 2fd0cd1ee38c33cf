from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import User
from cies_app.forms.base import Form, StudentChoice
from cies_app.measures import MEASURES

WAIVERS = {
    "picture": _("Everything in the picture"),
    "sound": _("Everything in the sound"),
    **{name: measure.label for name, measure in MEASURES.items()},
}


class AccommodationForm(Form):
    student = StudentChoice()
    waived = forms.MultipleChoiceField(
        label=_("Not held against them"),
        choices=list(WAIVERS.items()),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose what to waive.")},
    )

    def __init__(self, students: QuerySet[User], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        StudentChoice.offer_or_ask(self, students)

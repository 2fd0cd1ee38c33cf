from django import forms
from django.utils.translation import gettext_lazy as _

from cies_app.forms.base import Form, Text
from cies_app.services.appeals import MAX_CHARACTERS


class AppealForm(Form):
    text = Text(
        label=_("Why should the grade change?"),
        help_text=_("Say what you think was missed or misjudged, with times if you can."),
        rows=6,
        max_length=MAX_CHARACTERS,
    )


class AnswerForm(Form):
    appeal = forms.IntegerField(widget=forms.HiddenInput, min_value=0)
    answer = Text(
        label=_("Your answer"),
        help_text=_("It closes the appeal. If the grade should change, correct it first."),
        rows=3,
        max_length=MAX_CHARACTERS,
    )

from django import forms
from django.utils.translation import gettext_lazy as _

from cies_app.forms.base import Form, Text
from cies_app.models import UnitMember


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

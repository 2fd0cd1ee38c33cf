from django import forms
from django.utils.translation import gettext_lazy as _

from cies_app.forms.base import Form
from cies_app.services.tokens import LONGEST_NAME, MAX_DAYS


class TokenForm(Form):
    name = forms.CharField(label=_("What it is for"), max_length=LONGEST_NAME)
    days = forms.IntegerField(
        label=_("Days until it expires"), initial=30, min_value=1, max_value=MAX_DAYS
    )


class RevocationForm(Form):
    revoke = forms.IntegerField(min_value=1)

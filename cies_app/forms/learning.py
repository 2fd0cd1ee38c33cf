from django import forms
from django.utils.translation import gettext_lazy as _

from cies_app.forms.base import Form


class ModelFileForm(Form):
    file = forms.FileField(
        label=_("Model file"),
        help_text=_("The file model.safetensors that “cies train” writes."),
        widget=forms.FileInput({"accept": ".safetensors"}),
    )


class SheetForm(Form):
    sheet = forms.FileField(
        error_messages={"required": _("Choose a sheet."), "empty": _("This sheet is empty.")}
    )


class KeyForm(Form):
    """The version or the course that a button names."""

    key = forms.UUIDField()

from collections.abc import Mapping

from django import forms

from cies_app.forms.base import Form
from cies_app.services.imports.checking import RECONSIDER, SKIP


class ChoicesForm(Form):
    """A `student-<entry>` field for each open choice on the page, and the button pressed."""

    skip = forms.IntegerField(required=False)
    change = forms.IntegerField(required=False)
    page = forms.IntegerField(required=False)
    # The last entry that was on the page.
    go_on = forms.IntegerField(required=False)

    def choices(self) -> Mapping[int, str]:
        fields = ((name.removeprefix("student-"), value) for name, value in self.data.items())
        chosen = {int(key): value for key, value in fields if key.isdecimal() and value}
        for button, choice in (("skip", SKIP), ("change", RECONSIDER)):
            if key := self.cleaned_data[button]:
                chosen[key] = choice
        return chosen

from collections.abc import Mapping

from django import forms

from cies_app.forms.base import Form
from cies_app.services.imports.checking import RECONSIDER, SKIP
from cies_app.services.queues.selection import LONGEST_SEARCH


class ChoicesForm(Form):
    """The button pressed, and `student-<entry>` and `name-<entry>` for each open choice."""

    skip = forms.IntegerField(required=False)
    change = forms.IntegerField(required=False)
    page = forms.IntegerField(required=False)
    # The last entry that was on the page.
    go_on = forms.IntegerField(required=False)

    def choices(self) -> Mapping[int, str]:
        chosen = self._filled("student-")
        for button, choice in (("skip", SKIP), ("change", RECONSIDER)):
            if key := self.cleaned_data[button]:
                chosen[key] = choice
        return chosen

    def typed_names(self) -> Mapping[int, str]:
        """A choice from the list beside it comes first."""
        chosen, typed = self.choices(), self._filled("name-")
        return {key: name[:LONGEST_SEARCH] for key, name in typed.items() if key not in chosen}

    def _filled(self, prefix: str) -> dict[int, str]:
        fields = ((name.removeprefix(prefix), value.strip()) for name, value in self.data.items())
        return {int(key): value for key, value in fields if key.isdecimal() and value}

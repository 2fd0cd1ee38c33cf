"""Forms that undo nothing that was changed while they were open."""

from typing import Any

from django import forms


class ChangesOnly(forms.BaseForm):
    """The page sends back what it showed, so `changed_data` holds just what was typed over."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = not field.disabled

from typing import Any

from django import forms


class Form(forms.Form):
    """Labels without a colon."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class Text(forms.CharField):
    """Several lines. Browsers count a line break as one character and send it as two."""

    def __init__(self, *, rows: int, **kwargs: Any) -> None:
        # The blank placeholder lets the stylesheet tell whether anything is typed.
        super().__init__(widget=forms.Textarea({"rows": rows, "placeholder": " "}), **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

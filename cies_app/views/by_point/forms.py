"""What marking by point sends: hand-ins, each with what the page showed of it."""

from typing import Any
from uuid import UUID

from django import forms

from cies_app.forms.base import Form
from cies_app.forms.marking import Keys
from cies_app.services.by_point.finishing import Shown
from cies_app.services.queues.bulk import MAX_AT_ONCE
from cies_app.services.review import Seen


class Lines(forms.Field):
    """Each is a hand-in's key and then its figures, with colons between them."""

    widget = forms.MultipleHiddenInput

    def __init__(self, *figures: forms.Field) -> None:
        super().__init__(required=False)
        self.figures = figures

    def to_python(self, value: Any) -> dict[UUID, list[Any]]:
        lines = [each.split(":") for each in value or ()]
        if len(lines) > MAX_AT_ONCE or any(len(each) != 1 + len(self.figures) for each in lines):
            raise forms.ValidationError(self.error_messages["required"])
        return {
            forms.UUIDField().clean(key): [
                field.clean(each) for field, each in zip(self.figures, figures, strict=True)
            ]
            for key, *figures in lines
        }


class AnswerForm(Form):
    member = Lines(forms.FloatField(required=False, min_value=0))
    answer = forms.CharField(required=False, max_length=20)
    played = Keys(required=False)

    def clean_member(self) -> dict[UUID, float | None]:
        return {key: start for key, (start,) in self.cleaned_data["member"].items()}


class TotalsForm(Form):
    total = Lines(
        forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1),
        forms.IntegerField(min_value=0, max_value=2**63 - 1),
        forms.DecimalField(max_digits=10),
    )

    def clean_total(self) -> dict[UUID, Shown]:
        return {
            key: Shown(Seen(assessment, None, criteria), points)
            for key, (assessment, criteria, points) in self.cleaned_data["total"].items()
        }

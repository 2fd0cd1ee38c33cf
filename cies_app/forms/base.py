from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import User
from cies_app.services.shared.names import label_of

MAX_LISTED = 500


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


class StudentChoice(forms.ModelChoiceField):
    def __init__(self) -> None:
        super().__init__(
            None, label=_("Student"), error_messages={"required": _("Choose a student.")}
        )

    @staticmethod
    def offer(form: Form, students: QuerySet[User]) -> None:
        field: Any = form.fields["student"]
        field.queryset = students
        field.choices = choices = labelled_people(students)
        if len(choices) == 2:
            form.initial["student"] = choices[1][0]

    @staticmethod
    def offer_or_ask(form: Form, students: QuerySet[User]) -> None:
        """A class too large for a list is asked for by sign-in name."""
        if can_be_listed(students):
            StudentChoice.offer(form, students)
            return
        field: Any = form.fields["student"]
        field.widget, field.to_field_name = forms.TextInput(), students.model.USERNAME_FIELD
        field.queryset, field.help_text = students, _("Type their sign-in name.")
        field.error_messages["invalid_choice"] = _("No student of this course signs in as that.")
        try:
            form.initial["student"] = students.filter(pk=form.initial.get("student")).first()
        except (ValueError, ValidationError):
            form.initial["student"] = None


def can_be_listed(students: QuerySet[User]) -> bool:
    return not students[MAX_LISTED:].exists()


def labelled_people(people: Iterable[User]) -> list[tuple[str, str]]:
    labels = {str(person.pk): label_of(person) for person in people}
    return [("", ""), *sorted(labels.items(), key=lambda pair: pair[1].casefold())]

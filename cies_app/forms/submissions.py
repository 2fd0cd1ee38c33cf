from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import User
from cies_app.forms.base import Form, StudentChoice, Text
from cies_app.services.hand_in_changes import MAX_REQUEST_CHARACTERS


class HandInForm(Form):
    recording = forms.FileField(
        label=_("Your recording"),
        error_messages={
            "required": _("Choose a file to hand in."),
            "empty": _("This file is empty. Check that it plays, then choose it again."),
        },
    )


class HandInForStudentForm(HandInForm):
    student = StudentChoice()

    def __init__(self, students: QuerySet[User], *args: Any) -> None:
        super().__init__(*args)
        self.fields["recording"].label = _("Their recording")
        StudentChoice.offer(self, students)


class WhichStudentForm(Form):
    student = StudentChoice()

    def __init__(self, students: QuerySet[User], *args: Any) -> None:
        super().__init__(*args)
        StudentChoice.offer_or_ask(self, students)


class RecordingRequestForm(Form):
    message = Text(
        rows=3,
        label=_("What should the student do differently?"),
        max_length=MAX_REQUEST_CHARACTERS,
    )

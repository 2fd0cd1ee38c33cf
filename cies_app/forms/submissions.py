from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import User
from cies_app.forms.base import Form, StudentChoice, Text
from cies_app.models import Decision, Grade
from cies_app.services.review import Seen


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


class SeenForm(Form):
    """What was on the teacher's page, so that a stale page decides nothing."""

    seen_assessment = forms.IntegerField(required=False, widget=forms.HiddenInput)
    seen_decision = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def seen(self) -> Seen:
        cleaned = self.cleaned_data
        return Seen(cleaned.get("seen_assessment"), cleaned.get("seen_decision"))


class DecisionForm(SeenForm):
    grade = forms.ChoiceField(
        choices=Grade.choices, error_messages={"required": _("Choose a grade.")}
    )
    reason = Text(
        label=_("Reason"),
        rows=2,
        max_length=2000,
        required=False,
        help_text=_("Needed unless you confirm the verdict. The student reads it."),
    )
    comment = Text(label=_("Comment for the student"), rows=3, max_length=10_000, required=False)
    # Set by the player.
    played = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def how(self) -> Decision.How:
        return Decision.How.WATCHED if self.cleaned_data["played"] else Decision.How.UNWATCHED

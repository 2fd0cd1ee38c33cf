"""The desk's forms. They read what was sent, and the services say whether it holds."""

import re
from decimal import Decimal
from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from cies_app.forms.base import Form, Text
from cies_app.grade_value import ZERO, Choice
from cies_app.i18n.decimals import read_points
from cies_app.models import Decision
from cies_app.scheme import Scheme
from cies_app.services.marking import comments, grades
from cies_app.services.review import Seen

CLOCK = re.compile(r"(?:(\d{1,2}):)?(\d{1,4}):([0-5]\d)", re.ASCII)
SCORED_COMMENT = re.compile(r"scored_(\d{1,18})", re.ASCII)


def _key() -> forms.IntegerField:
    return forms.IntegerField(required=False, min_value=0)


class Points(forms.Field):
    out_of: Decimal | None = None

    def __init__(self, label: Any = None, **attributes: Any) -> None:
        widget = forms.TextInput({"data-drafted": True, "maxlength": 30, **attributes})
        super().__init__(label=label, required=False, widget=widget)

    def to_python(self, value: Any) -> Decimal | None:
        return read_points(value, self.out_of) if value and value.strip() else None


class Keys(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[UUID]:
        return [key for each in value or () if (key := forms.UUIDField().to_python(each))]


class SeenForm(Form):
    """What was on the teacher's page, so that a stale page decides nothing."""

    seen_assessment = _key()
    seen_decision = _key()
    seen_criteria = _key()
    offered_comment = Keys(required=False)
    chosen_comment = Keys(required=False)

    def comments(self) -> dict[UUID, bool]:
        chosen = self.cleaned_data.get("chosen_comment", ())
        return {key: key in chosen for key in self.cleaned_data.get("offered_comment", ())}

    def seen(self) -> Seen:
        names = ("seen_assessment", "seen_decision", "seen_criteria")
        return Seen(*(self.cleaned_data.get(name) for name in names))


class DecisionForm(SeenForm):
    grade = forms.CharField(required=False, max_length=20)
    level = _key()
    points = Points(inputmode="decimal")
    # A phone's keypad for decimals has no minus sign.
    adjustment = Points(_("Adjustment"), placeholder="\N{PLUS-MINUS SIGN}0")
    seen_points = Points()
    reason = Text(
        label=_("Reason"), rows=2, max_length=grades.MAX_REASON_CHARACTERS, required=False
    )
    comment = Text(
        label=_("Comment for the student"),
        rows=3,
        max_length=grades.MAX_FEEDBACK_CHARACTERS,
        required=False,
    )
    # Set by the player.
    played = forms.BooleanField(required=False, widget=forms.HiddenInput)
    # The page asked for one of two independent marks, and not for a decision.
    as_mark = forms.BooleanField(required=False)

    def __init__(self, scheme: Scheme, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.scheme = scheme
        for name in ("points", "adjustment"):
            field: Any = self.fields[name]
            field.out_of = scheme.max_points
        self.rows = {row.key: f"row_{row.key}" for row in scheme.rubric}
        self.fields |= {name: _key() for name in self.rows.values()}

    def choice(self) -> Choice:
        cleaned = self.cleaned_data
        rubric = {key: cleaned.get(name) for key, name in self.rows.items()}
        marked = {key: index for key, index in rubric.items() if index is not None}
        ticked = filter(None, map(SCORED_COMMENT.fullmatch, self.data))
        return Choice(
            cleaned.get("grade", ""),
            cleaned.get("level"),
            marked,
            typed_points=cleaned.get("points"),
            adjustment=cleaned.get("adjustment") or ZERO,
            comment_keys=tuple(int(each[1]) for each in ticked),
        )

    def given(self) -> grades.Given:
        cleaned = self.cleaned_data
        how = Decision.How.WATCHED if cleaned["played"] else Decision.How.UNWATCHED
        typed = {name: cleaned[name] for name in ("reason", "comment", "seen_points")}
        return grades.Given(**vars(self.choice()), **typed, how=how)


class TimedForm(Form):
    key = forms.UUIDField()
    seconds = forms.CharField(max_length=20, required=False)

    def clean_seconds(self) -> int | None:
        """Nothing stands for the whole talk."""
        if not self.cleaned_data["seconds"]:
            return None
        # A Chinese keyboard types the wide colon.
        typed = self.cleaned_data["seconds"].replace("\N{FULLWIDTH COLON}", ":")
        if not (match := CLOCK.fullmatch(typed)):
            raise forms.ValidationError(_("Give the time as minutes and seconds, such as 1:05."))
        hours, minutes, seconds = (int(part or 0) for part in match.groups())
        return (hours * 60 + minutes) * 60 + seconds


class CommentForm(TimedForm):
    text = Text(rows=2, max_length=comments.MAX_TRANSCRIPT_CHARACTERS, required=False)


class SpokenCommentForm(TimedForm):
    recording = forms.FileField()


class CommentKeyForm(Form):
    key = forms.UUIDField()


class TickForm(Form):
    key = forms.SlugField()
    status = forms.CharField(required=False, max_length=20)
    seconds = forms.FloatField(required=False)
    undo = forms.BooleanField(required=False)


class BankForm(Form):
    discard = _key()

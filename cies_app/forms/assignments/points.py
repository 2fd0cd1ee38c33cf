"""The assignment form's points: a row for each saved one, and boxes in which to add more."""

from copy import copy
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cies_app.forms.base import Form, Text
from cies_app.models.review.points import MAX_KEY_CHARACTERS
from cies_app.services.assignments.points import MAX_ANSWER_CHARACTERS, check_points, checked_point
from grading.criteria import MAX_POINTS, Criteria, Point
from grading.judging.point_lists import listed_points

KINDS = {
    "required": _("Required"),
    "optional": _("Optional"),
    "misconception": _("Misconception"),
    "remove": _("Remove"),
}
MAX_LIST_CHARACTERS = 40_000


class SavedPoint(NamedTuple):
    key: str
    text: forms.BoundField
    kind: forms.BoundField


class PointsForm(Form):
    new_points = Text(
        label=_("Add points"),
        rows=3,
        max_length=MAX_LIST_CHARACTERS,
        required=False,
        help_text=_(
            "One claim a line, as a whole sentence, such as “A crack grows with each load "
            "cycle.” End a line with (optional) if a talk may leave it out."
        ),
    )
    model_answer = Text(
        label=_("Model answer"),
        rows=4,
        max_length=MAX_ANSWER_CHARACTERS,
        required=False,
        help_text=_("Its claims are added to the box above, for you to edit. It is not kept."),
    )
    new_misconceptions = Text(
        label=_("Add misconceptions"),
        rows=2,
        max_length=MAX_LIST_CHARACTERS,
        required=False,
        help_text=_("One false claim a line. A talk that states one does not qualify."),
    )
    min_points = forms.IntegerField(
        label=_("Points that must be made in all"),
        required=False,
        min_value=0,
        max_value=MAX_POINTS,
        help_text=_("Leave this empty if the required points are enough."),
    )
    share_points = forms.BooleanField(
        label=_("Show the points to students, in the task, in practice and in their feedback"),
        required=False,
    )

    def add_saved_points(self, criteria: Criteria) -> None:
        """A sent form keeps the rows that its page had, whatever a colleague has saved since."""
        kinds = ["required" if each.required else "optional" for each in criteria.points]
        kinds += ["misconception"] * len(criteria.misconceptions)
        saved = {p.key: (p.text, kind) for p, kind in zip(criteria.statements, kinds, strict=True)}
        sent = (name.removeprefix("point_text_") for name in self.data if "point_text_" in name)
        keys = [key for key in sent if _is_key(key)] if self.is_bound else list(saved)
        self._keys = keys[: 2 * MAX_POINTS]
        self.initial["min_points"] = criteria.min_points or None
        for number, key in enumerate(self._keys, 1):
            text, kind = saved.get(key, ("", ""))
            field = self.fields[f"point_text_{key}"] = Text(rows=1, required=False, initial=text)
            field.widget.attrs["aria-label"] = gettext("Point %(number)d") % {"number": number}
            label = gettext("Point %(number)d, used as") % {"number": number}
            self.fields[f"point_kind_{key}"] = forms.ChoiceField(
                choices=KINDS, initial=kind, widget=forms.Select({"aria-label": label})
            )

    def saved_points(self) -> list[SavedPoint]:
        return [SavedPoint(k, self[f"point_text_{k}"], self[f"point_kind_{k}"]) for k in self._keys]

    def offer_points(self, proposed: list[str]) -> None:
        """Below what is typed already, in place of the model answer."""
        data: Any = copy(self.data)
        typed = data.get("new_points", "").strip()
        new = [each for each in proposed if each not in typed]
        data["new_points"], data["model_answer"] = "\n".join([typed, *new]).strip(), ""
        self.data = data
        self.fields["new_points"].widget.attrs["autofocus"] = True

    def clean_model_answer(self) -> str:
        if self.cleaned_data["model_answer"] and "propose" not in self.data:
            raise ValidationError(gettext("Choose “Propose points” first, or empty this box."))
        return ""

    def cleaned_points(self) -> dict[str, Any]:
        """As `Criteria` takes them. Each refusal is put on its field."""
        cleaned = self.cleaned_data
        points: list[Point] = []
        misconceptions: list[Point] = []

        def add(field: str, to: list[Point], *point: Any) -> None:
            try:
                to.append(checked_point(*point))
            except ValidationError as error:
                self.add_error(field, error)

        for key in self._keys:
            field, kind = f"point_text_{key}", cleaned.get(f"point_kind_{key}")
            if cleaned.get(field) and kind != "remove":
                to = misconceptions if kind == "misconception" else points
                add(field, to, cleaned[field], kind != "optional", key)
        for text, required in listed_points(cleaned.get("new_points", "")):
            add("new_points", points, text, required)
        for text, _required in listed_points(cleaned.get("new_misconceptions", "")):
            add("new_misconceptions", misconceptions, text)
        least = cleaned.get("min_points") or 0
        try:
            check_points(points, misconceptions, least)
        except ValidationError as error:
            self.add_error("min_points" if least > len(points) else "new_points", error)
        return {"points": points, "misconceptions": misconceptions, "min_points": least}


def _is_key(key: str) -> bool:
    bare = key.replace("-", "").replace("_", "")
    return key.isascii() and bare.isalnum() and len(key) <= MAX_KEY_CHARACTERS

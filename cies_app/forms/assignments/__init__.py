import json
from copy import copy
from dataclasses import asdict
from decimal import Decimal
from hashlib import sha256
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from cies_app.forms.assignments.bands import BandEnd
from cies_app.forms.assignments.deadlines import Deadline
from cies_app.forms.assignments.points import PointsForm
from cies_app.forms.assignments.schemes import GradingForm
from cies_app.forms.base import Text
from cies_app.i18n.language_names import language_name
from cies_app.measures import MEASURES, Measure
from cies_app.models.assignments import (
    MAX_ATTEMPTS,
    MAX_INSTRUCTION_CHARACTERS,
    MAX_PRACTICE_RUNS,
)
from cies_app.services.assignments import standards
from cies_app.services.assignments.assignments import Draft, Marking, Schedule
from cies_app.services.assignments.languages import DEFAULT_LANGUAGE, language_tags
from grading.criteria import Band, Criteria
from grading.languages import OFFERED_LANGUAGES, language_codes, wants_traditional
from grading.registry import BOUNDS

USES = {"criterion": _("Criterion"), "advice": _("Advice"), "off": _("Off")}
ENDS = {
    "low": (_("%(measure)s, at least"), _("at least")),
    "high": (_("%(measure)s, at most"), _("at most")),
}


class AssignmentForm(GradingForm, PointsForm):
    # Stands for the assignment as the page first showed it.
    seen = forms.CharField(required=False, widget=forms.HiddenInput)
    title = forms.CharField(label=_("Title"), max_length=200)
    instructions = Text(
        label=_("Instructions"), rows=4, max_length=MAX_INSTRUCTION_CHARACTERS, required=False
    )
    due_at = Deadline(label=_("Due"), help_text=_("Later hand-ins are marked late."))
    closes_at = Deadline(label=_("Cut-off"), help_text=_("Later hand-ins are refused."))
    max_attempts = forms.IntegerField(
        label=_("Attempts"),
        required=False,
        min_value=1,
        max_value=MAX_ATTEMPTS,
        help_text=_("An unusable recording uses none up."),
    )
    key_terms = Text(
        label=_("Key terms"),
        rows=2,
        max_length=5000,
        required=False,
        help_text=_("Words or phrases that must be said, separated by commas or lines."),
    )
    oral = forms.BooleanField(label=_("Oral work: sound alone is enough"), required=False)
    language = forms.MultipleChoiceField(
        label=_("Languages"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=lambda: [(code, language_name(code)) for code in OFFERED_LANGUAGES],
        help_text=_("Students may speak any that you tick. If you tick none, it is English."),
    )
    script = forms.ChoiceField(
        label=_("Mandarin is written in"),
        required=False,
        choices=[("Hans", _("Simplified characters")), ("Hant", _("Traditional characters"))],
    )
    text = Text(
        label=_("Text to read aloud"),
        rows=3,
        max_length=standards.MAX_TEXT_CHARACTERS,
        required=False,
        help_text=_("Leave this empty for free speech."),
    )
    practice_runs = forms.IntegerField(
        label=pgettext_lazy("how many", "Practice runs"),
        required=False,
        min_value=0,
        max_value=MAX_PRACTICE_RUNS,
        help_text=_("Private, with advice and no grade."),
    )
    blind_percent = forms.FloatField(
        label=_("Graded with the verdict hidden, in %"),
        required=False,
        min_value=0,
        max_value=100,
        help_text=_("You grade these before you see the verdict, which keeps the model honest."),
    )
    anonymous = forms.BooleanField(label=_("Hide names from markers"), required=False)
    double_marking = forms.BooleanField(
        label=_("Double marking: two markers grade each submission independently"), required=False
    )

    def __init__(self, data: Any, draft: Draft) -> None:
        criteria = draft.criteria
        languages = criteria.language or DEFAULT_LANGUAGE
        initial = {
            "seen": sha256(
                json.dumps(asdict(draft), default=str, sort_keys=True).encode()
            ).hexdigest(),
            "title": draft.title,
            "instructions": draft.instructions,
            "oral": criteria.oral,
            "language": list(language_codes(languages)),
            "script": "Hant" if wants_traditional(languages) else "Hans",
            "text": criteria.text.strip(),
            "key_terms": ", ".join(criteria.key_terms),
            "blind_percent": f"{draft.marking.blind_share * 100:g}",
        }
        super().__init__(data, draft, initial | vars(draft.schedule) | vars(draft.marking))
        self.add_saved_points(criteria)
        for name, measure in MEASURES.items():
            self._add_measure(name, measure, criteria)

    def _add_measure(self, name: str, measure: Measure, criteria: Criteria) -> None:
        use = "criterion" if name in criteria.bands else "off" if name in criteria.off else "advice"
        label = gettext("%(measure)s, used as") % {"measure": measure.label}
        self.fields[f"{name}_use"] = forms.ChoiceField(
            label=label,
            choices=[each for each in USES.items() if name in BOUNDS or each[0] != "criterion"],
            initial=use,
            required=False,
            widget=forms.Select({"aria-label": label}),
        )
        band = criteria.bands.get(name) or criteria.advice.get(name)
        for end, (wording, hint) in ENDS.items() if name in BOUNDS else ():
            field = BandEnd(
                measure, BOUNDS[name].maximum, wording % {"measure": measure.label}, str(hint)
            )
            field.initial = getattr(band, end, None)
            self.fields[f"{name}_{end}"] = field

    def measures(self) -> list[tuple[Measure, list[forms.BoundField]]]:
        parts = ("use", *ENDS)
        return [
            (measure, [self[key] for part in parts if (key := f"{name}_{part}") in self.fields])
            for name, measure in MEASURES.items()
        ]

    def require_unchanged(self) -> None:
        """Refuses once: the form comes back ready to replace what was saved meanwhile."""
        if self.data.get("seen", self.initial["seen"]) != self.initial["seen"]:
            # A copy keeps each of a field's several values.
            data: Any = copy(self.data)
            data["seen"] = self.initial["seen"]
            data.pop("confirmed", None)
            self.data = data
            raise ValidationError(
                gettext(
                    "This assignment was changed since you opened this page. Look at it in "
                    "another tab, or save again to replace that change."
                )
            )

    def clean_key_terms(self) -> tuple[str, ...]:
        return standards.key_terms_in(self.cleaned_data["key_terms"])

    @property
    def confirmed(self) -> list[str]:
        """The warnings that the teacher has ticked."""
        boxes = forms.CheckboxSelectMultiple()
        return boxes.value_from_datadict(self.data, self.files, "confirmed") or []

    def _uses(self) -> dict[str, dict[str, Any]]:
        """The band of each measure, by its use. Advice without a band only shows the measure."""
        uses: dict[str, dict[str, Any]] = {use: {} for use in USES}
        for name in MEASURES:
            low, high = (self.cleaned_data.get(f"{name}_{end}") for end in ENDS)
            bounded = (low, high) != (None, None)
            use = self.cleaned_data.get(f"{name}_use") or ("criterion" if bounded else "advice")
            if use == "off":
                uses[use][name] = None
            elif low is not None and high is not None and low > high:
                self.add_error(f"{name}_high", gettext("This is below the lower limit."))
            elif bounded:
                uses[use][name] = Band(low, high)
            elif use == "criterion" and not any(self.has_error(f"{name}_{end}") for end in ENDS):
                self.add_error(f"{name}_low", gettext("A criterion needs a limit."))
        return uses

    def _marking(self, tolerance: Decimal) -> Marking:
        cleaned, before = self.cleaned_data, self.draft.marking
        runs, percent = cleaned["practice_runs"], cleaned["blind_percent"]
        return Marking(
            before.practice_runs if runs is None else runs,
            cleaned["anonymous"],
            cleaned["double_marking"],
            before.blind_share if percent is None else round(percent / 100, 6),
            tolerance=tolerance,
            share_points=cleaned["share_points"],
        )

    def clean(self) -> dict[str, Any]:
        cleaned, uses = self.cleaned_data, self._uses()
        scheme, tolerance = self.scheme(), self.marking_tolerance()
        if "text_read" in (*uses["criterion"], *uses["advice"]) and cleaned.get("text") == "":
            self.add_error("text", standards.NO_TEXT)
        points = self.cleaned_points()
        if self.errors:
            return cleaned
        criteria = Criteria(
            uses["criterion"],
            cleaned["key_terms"],
            oral=cleaned["oral"],
            text=cleaned["text"],
            language=language_tags(cleaned["language"], traditional=cleaned["script"] == "Hant"),
            advice=uses["advice"],
            off=tuple(uses["off"]),
            **points,
        )
        standards.check_criteria(criteria)
        return {
            "title": cleaned["title"],
            "instructions": cleaned["instructions"],
            "criteria": criteria,
            "schedule": Schedule(cleaned["due_at"], cleaned["closes_at"], cleaned["max_attempts"]),
            "scheme": scheme,
            "marking": self._marking(tolerance),
        }

import re
import unicodedata
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import get_language_info, gettext
from django.utils.translation import gettext_lazy as _

from cies_app.forms.base import Text
from cies_app.forms.terms import Deadline, ZonedForm
from cies_app.measures import MEASURES, Measure, Unit, clock
from cies_app.models.assignments import MOST_ATTEMPTS
from cies_app.services.assignments import Schedule
from grading.criteria import BOUNDABLE, ENGLISH_MEASURES, Band, Criteria

MOST_KEY_TERMS = 50
MOST_TEXT_CHARACTERS = 60_000
# Those written with spaces in which the transcript is good enough to count words.
LANGUAGES = ("en", "ca", "de", "es", "fr", "id", "it", "nl", "pl", "pt", "ru", "sv", "tr", "uk")
# Oral work is judged on its speech. In the scorer's data, 6 is "fluent in general".
ORAL_CRITERIA = Criteria({"fluency": Band(low=6), "pronunciation": Band(low=6)}, oral=True)
SCALE = {Unit.NUMBER: 1, Unit.PERCENT: 0.01, Unit.CLOCK: 60}


class BandEnd(forms.Field):
    """Typed in the unit that pages show, with a point or a comma; cleaned to the engine's."""

    def __init__(self, measure: Measure, most: float, label: str) -> None:
        attributes = {"aria-label": label, "autocomplete": "off"}
        if measure.unit is not Unit.CLOCK:
            attributes["inputmode"] = "decimal"
        super().__init__(required=False, label=label, widget=forms.TextInput(attributes))
        self.measure, self.most = measure, most

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, int | float):
            return value
        if self.measure.unit is Unit.CLOCK and value == int(value):
            return clock(value)
        return f"{value / SCALE[self.measure.unit]:.10f}".rstrip("0").rstrip(".")

    def to_python(self, value: Any) -> float | None:
        text = unicodedata.normalize("NFKC", value or "").strip().replace(",", ".")
        if not text:
            return None
        unit = self.measure.unit
        if unit is Unit.CLOCK and re.fullmatch(r"\d{1,4}(:[0-5]\d){1,2}", text):
            parts = reversed(text.split(":"))
            number = float(sum(int(part) * 60**place for place, part in enumerate(parts)))
        elif typed := re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*%?", text):
            number = round(float(typed[1]) * SCALE[unit], 6)
        else:
            raise ValidationError(gettext("Enter a number from zero up, or leave this empty."))
        if number > self.most:
            raise ValidationError(
                gettext("This can be %(most)s at most."),
                params={"most": self.measure.show(self.most)},
            )
        if unit is Unit.PERCENT and 0 < number < 0.01:
            raise ValidationError(gettext("Enter a percentage, such as 40 for 40%."))
        return number


class AssignmentForm(ZonedForm):
    title = forms.CharField(label=_("Title"), max_length=200)
    instructions = Text(label=_("Instructions"), rows=4, max_length=10_000, required=False)
    due_at = Deadline(label=_("Due"), help_text=_("Later hand-ins are marked late."))
    closes_at = Deadline(label=_("Cut-off"), help_text=_("Later hand-ins are refused."))
    max_attempts = forms.IntegerField(
        label=_("Attempts"),
        required=False,
        min_value=1,
        max_value=MOST_ATTEMPTS,
        help_text=_("An unusable recording uses none up."),
    )
    key_terms = Text(
        label=_("Key terms"),
        rows=2,
        max_length=2000,
        required=False,
        help_text=_("Words or phrases that must be said, separated by commas or lines."),
    )
    oral = forms.BooleanField(label=_("Oral work: sound alone is enough"), required=False)
    language = forms.ChoiceField(
        label=_("Language"),
        required=False,
        choices=lambda: [(code, get_language_info(code)["name_translated"]) for code in LANGUAGES],
    )
    text = Text(
        label=_("Text to read aloud"),
        rows=3,
        max_length=MOST_TEXT_CHARACTERS,
        required=False,
        help_text=_("Leave this empty for free speech."),
    )

    def __init__(self, data: Any, criteria: Criteria, **initial: Any) -> None:
        asked = {"oral": criteria.oral, "language": criteria.language, "text": criteria.text}
        terms = ", ".join(criteria.key_terms)
        super().__init__(data, initial={**initial, **asked, "key_terms": terms})
        labels = {"low": _("%(measure)s, at least"), "high": _("%(measure)s, at most")}
        for name, most in BOUNDABLE.items():
            for end, label in labels.items():
                measure = MEASURES[name]
                field = BandEnd(measure, most, label % {"measure": measure.label})
                field.initial = getattr(criteria.bands.get(name), end, None)
                self.fields[f"{name}_{end}"] = field

    def bands(self) -> list[tuple[Measure, list[forms.BoundField]]]:
        return [(MEASURES[name], [self[f"{name}_low"], self[f"{name}_high"]]) for name in BOUNDABLE]

    def clean_key_terms(self) -> tuple[str, ...]:
        terms: dict[str, str] = {}
        text = unicodedata.normalize("NFKC", self.cleaned_data["key_terms"])
        for typed in re.split(r"[\n\t,;、]", text):
            term = " ".join(typed.split())
            if any(map(str.isalnum, term)):
                terms.setdefault(term.casefold(), term)
        if len(terms) > MOST_KEY_TERMS:
            raise ValidationError(
                gettext("Give at most %(most)d key terms."), params={"most": MOST_KEY_TERMS}
            )
        return tuple(terms.values())

    def clean(self) -> dict[str, Any]:
        cleaned, bands = self.cleaned_data, {}
        for name in BOUNDABLE:
            low, high = cleaned.get(f"{name}_low"), cleaned.get(f"{name}_high")
            if low is not None and high is not None and low > high:
                self.add_error(f"{name}_high", gettext("This is below the lower limit."))
            elif (low, high) != (None, None):
                bands[name] = Band(low, high)
        language = cleaned.get("language") or "en"
        if "text_read" in bands and cleaned.get("text") == "":
            self.add_error("text", gettext("Give the text, or take the limit on reading it away."))
        if language != "en" and not ENGLISH_MEASURES.isdisjoint(bands):
            self.add_error(
                "language", gettext("Oral scores are for English. Take their limits away.")
            )
        if self.errors:
            return cleaned
        if not bands and not cleaned["key_terms"]:
            raise ValidationError(gettext("Set at least one limit or key term."))
        criteria = Criteria(
            bands,
            cleaned["key_terms"],
            oral=cleaned["oral"],
            text=cleaned["text"],
            language=language,
        )
        return {
            "title": cleaned["title"],
            "instructions": cleaned["instructions"],
            "criteria": criteria,
            "schedule": Schedule(cleaned["due_at"], cleaned["closes_at"], cleaned["max_attempts"]),
        }

"""The ends of a measure's band, as teachers type them."""

import re
import unicodedata
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from cies_app.measures import Measure
from grading.units import Unit, clock

SCALE = {Unit.NUMBER: 1, Unit.WHOLE: 1, Unit.PERCENT: 0.01, Unit.CLOCK: 60}


class BandEnd(forms.Field):
    """Typed in the unit that pages show, with a point or a comma; cleaned to the engine's."""

    def __init__(self, measure: Measure, most: float, label: str, hint: str) -> None:
        attributes = {"aria-label": label, "autocomplete": "off", "placeholder": hint}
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

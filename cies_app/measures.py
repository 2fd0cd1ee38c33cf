"""The engine's measures, in the reader's language."""

from dataclasses import dataclass
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext_lazy

from grading.registry import REGISTRY
from grading.units import Unit


@dataclass(frozen=True)
class Measure:
    label: Any
    unit: Unit
    hint: Any

    def show(self, value: float) -> str:
        if self.unit is Unit.CLOCK:
            return self.unit.written(value)
        if self.unit is Unit.PERCENT:
            return f"{value:.0%}"
        rounded = self.unit.rounded(value)
        return number_format(int(rounded) if rounded == int(rounded) else rounded)


MEASURES = {
    name: Measure(gettext_lazy(each.label), each.unit, each.hint and gettext_lazy(each.hint))
    for name, each in REGISTRY.items()
}

"""What pages call each measure, and the unit in which people read and type it."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _


class Unit(Enum):
    NUMBER = "number"
    PERCENT = "percent"
    CLOCK = "clock"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


@dataclass(frozen=True)
class Measure:
    label: Any
    unit: Unit = Unit.NUMBER
    hint: Any = ""
    decimals: int = 1

    def show(self, value: float) -> str:
        if self.unit is Unit.CLOCK:
            return clock(value)
        if self.unit is Unit.PERCENT:
            return f"{value:.0%}"
        rounded = round(value, self.decimals)
        return number_format(int(rounded) if rounded == int(rounded) else rounded)


_OUT_OF_TEN = _("0 to 10, in English only")

MEASURES = {
    "seconds": Measure(_("Length"), Unit.CLOCK, _("minutes, as 2.5 or 2:30")),
    "words_per_minute": Measure(_("Words a minute"), decimals=0),
    "long_pauses_per_minute": Measure(_("Long pauses a minute"), hint=_("of over 2 seconds")),
    "fillers_per_minute": Measure(_("Fillers a minute")),
    "speech_share": Measure(_("Time speaking"), Unit.PERCENT, _("percent of the recording")),
    "pitch_range_semitones": Measure(_("Pitch range in semitones")),
    "presenter_visible": Measure(
        _("Presenter visible"), Unit.PERCENT, _("percent of the recording")
    ),
    "facing_camera": Measure(
        _("Facing the camera"), Unit.PERCENT, _("percent of the time in view")
    ),
    "eyes_on_script": Measure(_("Eyes on a script or slides"), Unit.PERCENT),
    "gesturing": Measure(_("Gesturing"), Unit.PERCENT),
    "fluency": Measure(_("Fluency"), hint=_OUT_OF_TEN),
    "rhythm": Measure(_("Rhythm"), hint=_OUT_OF_TEN),
    "pronunciation": Measure(_("Pronunciation"), hint=_OUT_OF_TEN),
    "expressiveness": Measure(_("Expressiveness"), hint=_OUT_OF_TEN),
    "text_read": Measure(_("Text read as written"), Unit.PERCENT, _("percent of its words")),
}

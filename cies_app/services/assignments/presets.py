"""What a new assignment can start from."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from grading.criteria import Band, Criteria

_ON_CAMERA = ("presenter_visible", "facing_camera", "eyes_on_script", "gesturing")
_FEW_FILLERS = Band(high=8)
# In the oral scorer's data, 6 is "fluent in general".
_FAIR = Band(low=6)
# The teacher gives the text. An assignment is refused while it is still blank.
_NO_TEXT_YET = " "


@dataclass(frozen=True)
class Preset:
    label: Any
    about: Any
    criteria: Criteria


PRESETS = {
    "presentation": Preset(
        _("Presentation"),
        _("A talk on video, judged on its points and delivery"),
        Criteria(advice={"fillers_per_minute": _FEW_FILLERS, "facing_camera": Band(low=0.4)}),
    ),
    "oral": Preset(
        _("Oral English"),
        _("Free speech, judged on fluency and pronunciation"),
        Criteria(
            {"fluency": _FAIR, "pronunciation": _FAIR},
            oral=True,
            advice={"fillers_per_minute": _FEW_FILLERS, "rhythm": _FAIR},
            off=_ON_CAMERA,
        ),
    ),
    "reading": Preset(
        _("Reading aloud"),
        _("Your text, judged on accuracy and fluency"),
        Criteria(
            {"fluency": _FAIR, "text_read": Band(low=0.8)},
            oral=True,
            text=_NO_TEXT_YET,
            advice={"pronunciation": _FAIR, "rhythm": _FAIR},
            off=_ON_CAMERA,
        ),
    ),
}

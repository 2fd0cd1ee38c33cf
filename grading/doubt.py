"""How near a verdict came to being the other one: from 0, far, to 1."""

from collections.abc import Sequence

from grading.assessment import Caution, Check
from grading.criteria import BOUNDABLE, ENGLISH_MEASURES

DOUBTFUL = 0.5
# From this far off the end of its band, in its own unit, a measure leaves no doubt.
CLEAR_MARGINS = {
    "seconds": 10.0,
    "words_per_minute": 20.0,
    "long_pauses_per_minute": 2.0,
    "fillers_per_minute": 2.0,
    "speech_share": 0.1,
    "pitch_range_semitones": 2.0,
    "presenter_visible": 0.1,
    "facing_camera": 0.2,
    "text_read": 0.1,
    **dict.fromkeys(ENGLISH_MEASURES, 1.5),
}


def look_closely(doubt: float, familiar: bool = True) -> tuple[Caution, ...]:
    cautions: dict[Caution, bool] = {"doubtful": doubt >= DOUBTFUL, "unfamiliar": not familiar}
    return tuple(caution for caution, raised in cautions.items() if raised)


def doubt_of_model(probability: float) -> float:
    return round(1 - abs(2 * probability - 1), 3)


def doubt_of_checks(checks: Sequence[Check]) -> float:
    """A pass is as doubtful as its nearest call, and a fail as its clearest miss."""
    if missed := [check for check in checks if check.met is False]:
        return round(min(map(_nearness, missed)), 3)
    return round(max(map(_nearness, checks), default=0.0), 3)


def _nearness(check: Check) -> float:
    if check.value is None or check.measure not in CLEAR_MARGINS:
        return 0.0
    most = BOUNDABLE[check.measure]
    if check.met and check.value in (0, most):
        return 0.0
    # No value can fall beyond an end that lies at the measure's own limit.
    ends = [check.low or None, None if check.high == most else check.high]
    margin = min((abs(check.value - end) for end in ends if end is not None), default=most)
    return max(0.0, 1 - margin / CLEAR_MARGINS[check.measure])

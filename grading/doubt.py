"""How near a verdict came to being the other one: from 0, far, to 1."""

from collections.abc import Sequence

from grading.assessment import Caution, Check
from grading.registry import BOUNDS

DOUBTFUL = 0.5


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
    if check.unsure:
        return 1.0
    if check.value is None or check.measure not in BOUNDS:
        return 0.0
    most = BOUNDS[check.measure].maximum
    if check.met and check.value in (0, most):
        return 0.0
    # No value can fall beyond an end that lies at the measure's own limit.
    ends = [check.low or None, None if check.high == most else check.high]
    margin = min((abs(check.value - end) for end in ends if end is not None), default=most)
    return max(0.0, 1 - margin / BOUNDS[check.measure].clear_margin)

"""The units in which people read and type a measure."""

from enum import Enum


def clock(seconds: float) -> str:
    """Rounded down, as a player shows the time."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


class Unit(Enum):
    NUMBER = "number"
    WHOLE = "whole"
    # Held as a share, from 0 to 1.
    PERCENT = "percent"
    # Held as seconds.
    CLOCK = "clock"

    def rounded(self, value: float) -> float:
        """A value is judged as it is shown, so that a reason and the figure beside it agree."""
        return round(value, {Unit.NUMBER: 1, Unit.PERCENT: 2}.get(self, 0))

    def written(self, value: float) -> str:
        if self is Unit.CLOCK:
            return clock(round(value))
        return f"{value * 100:.4g}%" if self is Unit.PERCENT else f"{value:g}"

"""Times in the reader's own zone, and always with its name."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.utils import timezone

from cies_app.i18n.punctuation import dated

# zone.js writes the browser's zone here.
COOKIE = "cies_zone"

_known_zones = cache(available_timezones)


def zone_named(name: str | None) -> ZoneInfo | None:
    return ZoneInfo(name) if name and name in _known_zones() else None


def when(time: datetime) -> str:
    local = timezone.localtime(time)
    # On the 24-hour clock: "midnight" does not say which end of the day it is.
    return dated(local, f"{local:%H:%M} {zone_label(local)}")


def zone_label(local: datetime) -> str:
    """The zone's abbreviation, such as CET, or UTC+04 where it has none."""
    name = local.tzname() or ""
    return f"UTC{name}" if name.startswith(("+", "-")) else name

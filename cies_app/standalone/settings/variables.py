"""Limits, mail, time zone and theme from the environment. A wrong one is named in one line."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from cies_app.conf import DEFAULTS
from grading.errors import BadInput


def numbers(given: Mapping[str, str]) -> dict[str, int]:
    """Each key of `CIES` that holds a number has a variable, such as CIES_MAX_UPLOAD_BYTES."""
    found = {}
    for key, default in DEFAULTS.items():
        if isinstance(default, int) and (text := given.get(f"CIES_{key}")):
            if not (text.isdecimal() and int(text)):
                raise BadInput(f"CIES_{key}", "is not a whole number above zero")
            found[key] = int(text)
    return found


def mail(given: Mapping[str, str]) -> dict[str, Any]:
    try:
        return dict(Env.email_url_config(given.get("CIES_EMAIL_URL", "dummymail://")))
    except (ImproperlyConfigured, ValueError):
        form = "smtp+tls://USER:PASSWORD@HOST:PORT"
        raise BadInput("CIES_EMAIL_URL", f"is not of the form {form}") from None


def time_zone(given: Mapping[str, str]) -> str:
    try:
        return ZoneInfo(given.get("CIES_TIME_ZONE") or "UTC").key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise BadInput("CIES_TIME_ZONE", "is not a time zone such as Europe/Paris") from None


def themes(given: Mapping[str, str]) -> list[Path]:
    if not (folder := given.get("CIES_THEME")):
        return []
    if not Path(folder).is_dir():
        raise BadInput("CIES_THEME", f"{folder} is not a folder")
    return [Path(folder).resolve()]

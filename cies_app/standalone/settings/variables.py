"""Limits, mail, time zone and theme from the environment. A wrong one is named in one line."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from cies_app.conf import DEFAULTS
from grading.errors import BadInput

IMPLICIT_TLS_PORT = 465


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
    url = given.get("CIES_EMAIL_URL", "dummymail://")
    try:
        found = dict(Env.email_url_config(url))
        # A bare /, ? or # ends the host, so a part of the password would be taken for it.
        if url.startswith("smtp") and urlsplit(url).netloc.count("@") != url.count("@"):
            raise ValueError
    except (ImproperlyConfigured, ValueError):
        form = "smtp+tls://USER:PASSWORD@HOST:PORT, with the password percent-encoded"
        raise BadInput("CIES_EMAIL_URL", f"is not of the form {form}") from None
    if not f"{found['EMAIL_HOST_USER']}{found['EMAIL_HOST_PASSWORD']}".isascii():
        cause = "has a user or password outside ASCII, which Python cannot send to a mail server"
        raise BadInput("CIES_EMAIL_URL", cause)
    # That port speaks TLS from its first byte, and would never answer STARTTLS.
    if found["EMAIL_PORT"] == IMPLICIT_TLS_PORT:
        found |= {"EMAIL_USE_TLS": False, "EMAIL_USE_SSL": True}
    return found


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

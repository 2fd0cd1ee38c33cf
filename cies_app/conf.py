"""The one `CIES = {...}` setting, read when it is needed, with every default in one place."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings

DEFAULTS: Mapping[str, Any] = {
    # The class that knows courses and people: a subclass of cies_app.adapter.Adapter.
    "ADAPTER": "cies_app.roster.RosterAdapter",
    # The folder for recordings, features and models. No web server may publish it.
    "PRIVATE_ROOT": None,
    # In place of that folder: the alias of a private storage in STORAGES.
    "STORAGE": None,
    # A function that returns the host's Dramatiq broker, such as "dramatiq.get_broker".
    # Without one, `manage.py cies_worker` does the work.
    "BROKER": None,
    # An attempt at a job that takes longer counts as a fault.
    "MAX_JOB_SECONDS": 4 * 60 * 60,
    "MAX_UPLOAD_BYTES": 4 * 1024**3,
    "MAX_RECORDING_SECONDS": 60 * 60,
    "MAX_MODEL_BYTES": 256 * 1024**2,
    "INVITATION_DAYS": 14,
}


def setting(name: str) -> Any:
    return getattr(settings, "CIES", {}).get(name, DEFAULTS[name])

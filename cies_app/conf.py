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
    # A job whose decoding and analysis take more memory is stopped.
    "MAX_JOB_BYTES": 6 * 1024**3,
    "MAX_UPLOAD_BYTES": 4 * 1024**3,
    "MAX_RECORDING_SECONDS": 60 * 60,
    # Width times height: 4K, either way up.
    "MAX_RECORDING_PIXELS": 4096 * 2160,
    # The local folder for uploads on their way in. By default it is inside PRIVATE_ROOT.
    "UPLOAD_ROOT": None,
    # How long an unfinished upload is kept after its latest bytes.
    "UPLOAD_HOURS": 48,
    # Unfinished uploads of one person at one assignment.
    "MAX_OPEN_UPLOADS": 5,
    # Who sends a video once it is permitted: "django", "nginx" or "signed_url".
    "DELIVERY": "django",
    # For "nginx": the internal location whose alias is the folder of the recordings.
    "NGINX_LOCATION": "/cies-private/",
    # All that a teacher brings in at once, as sent and as unpacked.
    "MAX_IMPORT_BYTES": 50 * 1024**3,
    "MAX_MODEL_BYTES": 256 * 1024**2,
    "INVITATION_DAYS": 14,
    # Such as "https://lms.example.edu". Links in email start with it.
    "SITE_URL": None,
    # A longer recording is analysed in blocks of about this length, which workers share.
    "BLOCK_SECONDS": 2 * 60,
    # The bearer token that opens the metrics to Prometheus. Without one they are closed.
    "METRICS_TOKEN": None,
    # Each is a dict that docs/reference/settings.md describes.
    "LDAP": None,
    "KERBEROS": None,
    "LTI": None,
    "LLM": None,
    # Changes to the limits in cies_app.services.shared.rate_limits.
    "RATE_LIMITS": {},
    # How REST knows who is asking: classes of Django REST framework.
    "API_AUTHENTICATION": (
        "cies_app.api.authentication.BearerToken",
        "cies_app.api.authentication.Session",
    ),
}


def setting(name: str) -> Any:
    return getattr(settings, "CIES", {}).get(name, DEFAULTS[name])

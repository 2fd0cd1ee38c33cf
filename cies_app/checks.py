"""Each wrong set-up of a host, with its fix."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core import checks
from django.core.files.storage import FileSystemStorage, storages
from django.db import connection
from django.template import engines
from django.template.backends.django import DjangoTemplates
from django.urls import get_resolver
from django.utils.module_loading import import_string

from cies_app.adapter import Adapter, get_adapter
from cies_app.conf import DEFAULTS, setting
from cies_app.services.shared.language_model import configured_server
from grading.errors import BadInput

Findings = Iterator[checks.CheckMessage]

NEEDED_APPS = ("django.contrib.auth", "django.contrib.sessions", "django.contrib.messages")
NEEDED_MIDDLEWARE = (
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
)
NEEDED_PROCESSORS = (
    "django.template.context_processors.request",
    "django.contrib.messages.context_processors.messages",
)


@checks.register("cies")
def check_set_up(**_: Any) -> list[checks.CheckMessage]:
    if not isinstance(getattr(settings, "CIES", {}), dict):
        hint = 'Write CIES = {"PRIVATE_ROOT": ...}.'
        return [checks.Error("CIES is not a dictionary.", hint, id="cies.E001")]
    return [
        *_keys(),
        *_adapter(),
        *_storage(),
        *_delivery(),
        *_broker(),
        *_urls(),
        *_project(),
        *_addresses(),
        *_database(),
        *_language_model(),
    ]


def _keys() -> Findings:
    for name, value in getattr(settings, "CIES", {}).items():
        if name not in DEFAULTS:
            close = get_close_matches(str(name).upper(), DEFAULTS, n=1)
            hint = f'Did you mean "{close[0]}"?' if close else f"Use {', '.join(DEFAULTS)}."
            yield checks.Error(f'CIES has no key "{name}".', hint, id="cies.E002")
        elif type(DEFAULTS[name]) is int and not (type(value) in (int, float) and value > 0):
            yield checks.Error(
                f'CIES["{name}"] is not a number above zero.',
                f"Leave it out for the default, {DEFAULTS[name]}.",
                id="cies.E003",
            )


def _adapter() -> Findings:
    hint = "Name a subclass of cies_app.adapter.Adapter that has seats_of and students_in."
    try:
        if not isinstance(get_adapter(), Adapter):
            yield checks.Error('CIES["ADAPTER"] is not an adapter.', hint, id="cies.E004")
    except (ImportError, AttributeError, TypeError) as error:
        yield checks.Error(f'CIES["ADAPTER"] cannot be used: {error}', hint, id="cies.E004")


def _storage() -> Findings:
    alias, folder = setting("STORAGE"), setting("PRIVATE_ROOT")
    if alias and alias not in settings.STORAGES:
        yield checks.Error(
            f'CIES["STORAGE"] names "{alias}", which is not in STORAGES.',
            "Add it to STORAGES, as a storage that nothing publishes.",
            id="cies.E005",
        )
    elif not (alias or folder):
        yield checks.Error(
            "CIES has nowhere to keep recordings.",
            'Set CIES["PRIVATE_ROOT"] to a folder, or CIES["STORAGE"] to an alias in STORAGES.',
            id="cies.E005",
        )
    else:
        places = (_local_folder(alias, folder), setting("UPLOAD_ROOT"))
        for place, (name, public) in product(places, _published_folders()):
            if place and public and Path(place).resolve().is_relative_to(Path(public).resolve()):
                yield checks.Error(
                    f"Students' recordings would be inside {name}, which web servers publish.",
                    f"Keep them in a folder outside {name}.",
                    id="cies.E006",
                )


def _local_folder(alias: str | None, folder: str | None) -> str | None:
    if not alias:
        return folder
    storage = storages[alias]
    return str(storage.location) if isinstance(storage, FileSystemStorage) else None


def _published_folders() -> Iterator[tuple[str, str | None]]:
    yield "MEDIA_ROOT", settings.MEDIA_ROOT
    yield "STATIC_ROOT", settings.STATIC_ROOT
    for entry in settings.STATICFILES_DIRS:
        yield "STATICFILES_DIRS", entry[1] if isinstance(entry, tuple | list) else entry


def _delivery() -> Findings:
    way, alias = setting("DELIVERY"), setting("STORAGE")
    if way not in ("django", "nginx", "signed_url"):
        hint = 'Use "django", "nginx" or "signed_url".'
        yield checks.Error(f'CIES["DELIVERY"] cannot be "{way}".', hint, id="cies.E009")
    elif way == "signed_url" and (alias not in settings.STORAGES or _local_folder(alias, None)):
        hint = 'Set CIES["STORAGE"] to a storage whose URLs are signed and expire, such as S3.'
        yield checks.Error("A local folder has no signed URLs.", hint, id="cies.E009")


def _broker() -> Findings:
    if not (path := setting("BROKER")):
        return
    hint = 'Name a function that returns your broker, such as "dramatiq.get_broker".'
    try:
        if not callable(import_string(path)):
            yield checks.Error('CIES["BROKER"] is not a function.', hint, id="cies.E007")
    except (ImportError, AttributeError) as error:
        yield checks.Error(f'CIES["BROKER"] cannot be used: {error}', hint, id="cies.E007")


def _urls() -> Findings:
    if "cies" not in get_resolver().namespace_dict:
        yield checks.Error(
            "The pages of CIES have no URL.",
            'Add path("videos/", include("cies_app.urls")) to your root URLs.',
            id="cies.E008",
        )


def _project() -> Findings:
    wanted = [(app, "INSTALLED_APPS") for app in NEEDED_APPS if not apps.is_installed(app)]
    # A host may use its own subclass of each.
    used = [each for each in map(import_string, settings.MIDDLEWARE) if isinstance(each, type)]
    wanted += [
        (path, "MIDDLEWARE")
        for path in (() if wanted else NEEDED_MIDDLEWARE)
        if not any(issubclass(each, import_string(path)) for each in used)
    ]
    templates = [each.engine for each in engines.all() if isinstance(each, DjangoTemplates)]
    wanted += [
        (path, "the context_processors of TEMPLATES")
        for path in NEEDED_PROCESSORS
        if not any(path in engine.context_processors for engine in templates)
    ]
    for name, place in wanted:
        yield checks.Error(f"CIES needs {name}.", f"Add it to {place}.", id="cies.E010")
    if not settings.USE_TZ:
        yield checks.Error("Deadlines need time zones.", "Set USE_TZ = True.", id="cies.E011")


def _addresses() -> Findings:
    if (url := setting("SITE_URL")) and not re.match(r"https?://[^/]", str(url)):
        hint = 'Write it in full, such as "https://lms.example.edu".'
        yield checks.Error('CIES["SITE_URL"] is not an address.', hint, id="cies.E012")


def _database() -> Findings:
    mode = str(connection.settings_dict["OPTIONS"].get("transaction_mode")).upper()
    if connection.vendor == "sqlite" and mode not in ("IMMEDIATE", "EXCLUSIVE"):
        yield checks.Warning(
            'Pages can fail with "database is locked" while a worker writes to SQLite.',
            'Add "transaction_mode": "IMMEDIATE" to the OPTIONS of the database.',
            id="cies.W001",
        )


def _language_model() -> Findings:
    try:
        server = configured_server()
    except BadInput as error:
        hint = 'Write {"url": "http://HOST:PORT/v1", "model": "NAME"}, and "key" if it needs one.'
        yield checks.Error(f"{error.file} {error.cause}.", hint, id="cies.E013")
        return
    if server and connection.vendor == "sqlite" and connection.settings_dict["ATOMIC_REQUESTS"]:
        yield checks.Warning(
            "Nobody can write to SQLite while the language model proposes points.",
            "Turn ATOMIC_REQUESTS off, or use PostgreSQL.",
            id="cies.W002",
        )

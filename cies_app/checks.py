"""Each wrong set-up of a host, with its fix."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import checks
from django.core.files.storage import FileSystemStorage, storages
from django.db import connection
from django.urls import get_resolver
from django.utils.module_loading import import_string

from cies_app.adapter import Adapter, get_adapter
from cies_app.conf import DEFAULTS, setting

Findings = Iterator[checks.CheckMessage]


@checks.register("cies")
def check_set_up(**_: Any) -> list[checks.CheckMessage]:
    if not isinstance(getattr(settings, "CIES", {}), dict):
        hint = 'Write CIES = {"PRIVATE_ROOT": ...}.'
        return [checks.Error("CIES is not a dictionary.", hint, id="cies.E001")]
    return [*_keys(), *_adapter(), *_storage(), *_delivery(), *_broker(), *_urls(), *_database()]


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


def _database() -> Findings:
    mode = str(connection.settings_dict["OPTIONS"].get("transaction_mode")).upper()
    if connection.vendor == "sqlite" and mode not in ("IMMEDIATE", "EXCLUSIVE"):
        yield checks.Warning(
            'Pages can fail with "database is locked" while a worker writes to SQLite.',
            'Add "transaction_mode": "IMMEDIATE" to the OPTIONS of the database.',
            id="cies.W001",
        )

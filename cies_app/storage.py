"""Where recordings, features and models are kept. They leave only through a permission check."""

import os
from pathlib import Path
from typing import Any, cast

from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import FileSystemStorage, Storage, storages
from django.core.signals import setting_changed
from django.db import models
from django.dispatch import receiver
from django.utils.functional import LazyObject, empty

from cies_app.conf import setting


class PrivateFolder(FileSystemStorage):
    def __init__(self, location: str) -> None:
        super().__init__(location, file_permissions_mode=0o600, directory_permissions_mode=0o700)

    def save(self, name: str | None, content: Any, max_length: int | None = None) -> str:
        saved = super().save(name, content, max_length)
        # A receipt follows, so the bytes must be on the disk and not only in its cache.
        with Path(self.path(saved)).open("rb+") as file:
            os.fsync(file.fileno())
        return saved

    def url(self, name: str | None) -> str:
        raise ValueError("Private files have no URL.")


class _ConfiguredStorage(LazyObject):
    def _setup(self) -> None:
        if alias := setting("STORAGE"):
            self._wrapped = storages[alias]
        elif folder := setting("PRIVATE_ROOT"):
            self._wrapped = PrivateFolder(folder)
        else:
            raise ImproperlyConfigured('Set CIES["PRIVATE_ROOT"] to a folder for the recordings.')


_configured = _ConfiguredStorage()
private_storage = cast(Storage, _configured)


@receiver(setting_changed)
def _forget_storage(setting: str, **_: Any) -> None:
    if setting in {"CIES", "STORAGES"}:
        _configured._wrapped = cast(Storage, empty)


class PrivateFileField(models.FileField):
    """A file in the private storage, which is a setting and so stays out of the migrations."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "max_length": 255})
        # Set afterwards: as an argument it would be opened at import, before any system check.
        self.storage = private_storage

    def deconstruct(self) -> Any:
        name, path, args, kwargs = super().deconstruct()
        return name, path, args, {key: kwargs[key] for key in kwargs if key != "storage"}

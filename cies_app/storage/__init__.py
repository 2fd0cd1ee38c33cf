"""Where recordings, features and models are kept. They leave only through a permission check."""

import errno
import os
from pathlib import Path
from typing import Any, cast

from django.core.exceptions import ImproperlyConfigured
from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage, storages
from django.core.signals import setting_changed
from django.db import models
from django.dispatch import receiver
from django.utils._os import safe_makedirs
from django.utils.functional import LazyObject, empty

from cies_app.conf import setting

# What reading raises when the storage answers, but not with the file.
UNREADABLE = (FileNotFoundError, PermissionError, IsADirectoryError, NotADirectoryError)


class Unchanging(File):
    """A local file that nobody will write to again, so that a hard link can stand for a copy."""


class PrivateFolder(FileSystemStorage):
    """A file is on the disk whole and for good when `save` returns, or is not there at all."""

    def __init__(self, location: str | Path) -> None:
        super().__init__(location, file_permissions_mode=0o600, directory_permissions_mode=0o700)

    def _save(self, name: str, content: Any) -> str:
        path, size = Path(self.path(name)), content.size
        try:
            if not (isinstance(content, Unchanging) and self._link(content, path)):
                name = super()._save(name, content)  # type: ignore[misc]
                path = Path(self.path(name))
            # Django does not notice a short last write when it moves a file between disks.
            if path.stat().st_size != size:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
            self._sync(path)
        except OSError:
            path.unlink(missing_ok=True)
            raise
        return name

    def _link(self, content: Any, path: Path) -> bool:
        try:
            safe_makedirs(path.parent, 0o700, exist_ok=True)
            path.hardlink_to(content.file.name)
        except OSError:
            return False
        return True

    def _sync(self, path: Path) -> None:
        """The bytes, and the folders' entries that lead to them. Windows opens no folder."""
        with path.open("rb+") as file:
            os.fsync(file.fileno())
        for folder in path.parents if os.name == "posix" else ():
            if folder.is_relative_to(self.location):
                descriptor = os.open(folder, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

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

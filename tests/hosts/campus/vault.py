from urllib.parse import quote

from django.core.files import File
from django.core.files.storage import Storage


class Vault(Storage):
    """Like an object store, it has neither `path` nor `url`."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self._folder = folder

    def _object(self, name):
        return self._folder / quote(name, safe="")

    def _save(self, name, content):
        with self._object(name).open("xb") as stored:
            stored.writelines(content.chunks())
        return name

    def _open(self, name, mode):
        return File(self._object(name).open(mode), name)

    def exists(self, name):
        return self._object(name).exists()

    def size(self, name):
        return self._object(name).stat().st_size

    def delete(self, name):
        self._object(name).unlink(missing_ok=True)

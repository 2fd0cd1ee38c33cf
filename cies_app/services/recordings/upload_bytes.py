"""Adding one request's bytes to an upload, so that what is acknowledged outlasts a power cut.

The newest request always wins. One that a dead connection left hanging cannot block the resumed
upload, and cannot write again if it wakes up.
"""

import hashlib
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

from django.core.exceptions import ValidationError
from django.core.files import locks
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cies_app.models import Upload
from cies_app.models.uploads import next_expiry
from cies_app.services.shared import arrival

BLOCK_BYTES = 1024**2
# Of a long request without a checksum, a crash loses no more than this.
CHECKPOINT_BYTES = 16 * 1024**2


@dataclass(frozen=True)
class Checksum:
    algorithm: str
    digest: bytes


@dataclass(frozen=True)
class Piece:
    offset: int
    size: int
    read: Callable[[int], bytes]
    checksum: Checksum | None = None

    def require_within(self, length: int) -> None:
        if self.offset + self.size > length:
            raise ValidationError(_("These bytes go past the upload's length."), code="too_large")

    def blocks(self) -> Iterator[bytes]:
        """As far as they come. After the last, it raises if they do not fit the checksum."""
        digest = hashlib.new(self.checksum.algorithm) if self.checksum else None
        for block in _blocks(self):
            if digest:
                digest.update(block)
            yield block
        if self.checksum and digest and digest.digest() != self.checksum.digest:
            raise ValidationError(_("Some bytes were damaged on the way."), code="damaged")


class BytesLost(Exception):
    """The upload's own file is gone, or lacks what was acknowledged."""


@contextmanager
def opened(upload: Upload, *, to_write: bool = False) -> Iterator[BinaryIO]:
    try:
        with upload.path.open("r+b", buffering=0) if to_write else upload.path.open("rb") as file:
            yield file
    except FileNotFoundError as missing:
        # Something else is missing, such as the storage's mount, and the upload must outlast that.
        if upload.path.exists():
            raise
        raise BytesLost from missing


def conflict() -> ValidationError:
    return ValidationError(_("The upload has moved on. Ask for its offset again."), code="conflict")


@contextmanager
def locked(upload: Upload) -> Iterator[None]:
    """Against other threads and processes. The system lets go when its holder dies."""
    with upload.lock_path.open("ab") as file:
        locks.lock(file, locks.LOCK_EX)
        try:
            yield
        finally:
            locks.unlock(file)


def append(upload: Upload, piece: Piece) -> None:
    """A piece that breaks off is kept as far as it came, unless it has a checksum."""
    piece.require_within(upload.length)
    with opened(upload, to_write=True) as file:
        writer = _Writer(upload, file, piece.offset)
        for block in piece.blocks():
            writer.write(block)
            if not piece.checksum and file.tell() - upload.offset >= CHECKPOINT_BYTES:
                writer.keep()
        if file.tell() > upload.offset:
            writer.keep()


def _blocks(piece: Piece) -> Iterator[bytes]:
    left = piece.size
    try:
        while left and (block := piece.read(min(left, BLOCK_BYTES))):
            left -= len(block)
            yield block
    except OSError:
        # The connection broke.
        return


class _Writer:
    def __init__(self, upload: Upload, file: BinaryIO, offset: int) -> None:
        self._upload, self._file, self._token = upload, file, uuid.uuid4()
        self._last_byte_at = arrival.now()
        with locked(upload):
            unfinished = Upload.objects.filter(pk=upload.pk, offset=offset, arrived_at=None)
            if not unfinished.update(writer=self._token):
                raise conflict()
            if file.seek(0, os.SEEK_END) < offset:
                raise BytesLost
            # Drops whatever an earlier request wrote and never acknowledged.
            file.truncate(file.seek(offset))
        upload.offset = offset

    def write(self, block: bytes) -> None:
        self._last_byte_at = arrival.now()
        with self._turn():
            # A disk that fills up takes a part, and raises only at the next write.
            while block:
                block = block[self._file.write(block) :]

    def keep(self) -> None:
        upload, offset = self._upload, self._file.tell()
        arrived_at = self._last_byte_at if offset == upload.length else None
        with self._turn() as row:
            os.fsync(self._file.fileno())
            row.update(offset=offset, arrived_at=arrived_at, expires_at=next_expiry())
        upload.offset = offset

    @contextmanager
    def _turn(self) -> Iterator[QuerySet[Upload]]:
        row = Upload.objects.filter(pk=self._upload.pk, writer=self._token)
        with locked(self._upload):
            if not row.exists():
                raise conflict()
            yield row

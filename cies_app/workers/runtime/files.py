"""This machine's own disk: the engine reads and writes paths, and a storage need not have any."""

import hashlib
import shutil
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.db.models.fields.files import FieldFile
from django.utils.crypto import salted_hmac
from filelock import FileLock, Timeout

from cies_app.fault_logging import Explained
from cies_app.models import Job, Submission
from cies_app.storage import private_storage

ORIGINALS_KEPT = 4
HASHES_KEPT = 32
COPY_BYTES = 1024**2


class DamagedOriginal(Explained):
    pass


def _home() -> Path:
    """Named so that no other site, machine or local user shares or guesses it."""
    name = salted_hmac("cies scratch", socket.gethostname(), algorithm="sha256").hexdigest()[:20]
    home = Path(settings.FILE_UPLOAD_TEMP_DIR or gettempdir()) / f"cies-worker-{name}"
    home.mkdir(mode=0o700, exist_ok=True)
    return home


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Locked while in use. A process id would not do: a restarted container repeats them."""
    folder = _home() / f"work-{uuid4().hex}"
    with _claim(folder):
        folder.mkdir()
        yield folder


def _claim(folder: Path) -> ExitStack:
    """Locks the folder, or raises `Timeout`. Closing the claim removes the folder."""
    lock, claim = folder.with_suffix(".lock"), ExitStack()
    # Last, since Windows deletes no open file.
    claim.callback(lock.unlink, missing_ok=True)
    claim.enter_context(FileLock(lock, blocking=False))
    claim.callback(shutil.rmtree, folder, ignore_errors=True)
    return claim


@contextmanager
def on_disk(file: FieldFile) -> Iterator[Path]:
    """A path to read the file from. A missing file is the site's fault, never a refusal."""
    if isinstance(private_storage, FileSystemStorage):
        with private_storage.open(str(file)):
            yield Path(file.path)
        return
    with scratch_folder() as folder:
        yield _fetch(file, folder / Path(str(file)).name)


@contextmanager
def original(submission: Submission) -> Iterator[Path]:
    """A path to the very bytes that the receipt names."""
    if not submission.original:
        raise Explained("The recording was deleted at the end of its retention period.")
    with on_disk(submission.original) as path:
        _verify(path, submission.sha256)
        yield path


@contextmanager
def kept_original(submission: Submission) -> Iterator[Path]:
    """As `original`, but a fetched copy stays on this machine until the analysis has ended."""
    if isinstance(private_storage, FileSystemStorage):
        with original(submission) as path:
            yield path
        return
    kept = _home() / f"original-{submission.pk}"
    with scratch_folder() as folder:
        # A link of its own, so that the kept copy can be dropped at any time.
        own = folder / "original"
        with FileLock(_home() / "lock"):
            if kept.exists():
                own.hardlink_to(kept)
                kept.touch()
            else:
                _verify(_fetch(submission.original, own), submission.sha256)
                kept.hardlink_to(own)
        yield own


def _fetch(file: FieldFile, path: Path) -> Path:
    with private_storage.open(str(file)) as stored, path.open("wb") as copy:
        shutil.copyfileobj(stored, copy, COPY_BYTES)
    return path


def _verify(path: Path, sha256: str) -> None:
    status = path.stat()
    if _hash(path, status.st_size, status.st_ctime_ns, status.st_mtime_ns) != sha256:
        _hash.cache_clear()
        raise DamagedOriginal("The stored recording is not the one that was handed in.")


@lru_cache(maxsize=HASHES_KEPT)
def _hash(path: Path, *_version: int) -> str:
    """Remembered, so that each block of a long recording does not read all of it."""
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def tidy() -> None:
    """Drop what dead workers left, and the originals that are no longer needed here."""
    _drop_unused_folders()
    _drop_originals(ORIGINALS_KEPT)


def clear() -> None:
    """For workers that have stopped, and may never start on this machine again."""
    _drop_unused_folders()
    _drop_originals(most_kept=0)


def _drop_unused_folders() -> None:
    for folder in _home().glob("work-*/"):
        with suppress(Timeout):
            _claim(folder).close()


def _drop_originals(most_kept: int) -> None:
    if not any(_home().glob("original-*")):
        return
    with suppress(Timeout), FileLock(_home() / "lock", blocking=False):
        kept = sorted(_home().glob("original-*"), key=lambda path: -path.stat().st_mtime)
        for path in set(kept).difference(_under_way(kept)[:most_kept] if most_kept else ()):
            path.unlink()


def _under_way(originals: list[Path]) -> list[Path]:
    keys = {path.name.removeprefix("original-"): path for path in originals}
    running = Job.objects.filter(
        kind=Job.Kind.ANALYSE, state=Job.State.RUNNING, submission__in=keys
    )
    needed = {str(key) for key in running.values_list("submission", flat=True)}
    return [path for key, path in keys.items() if key in needed]

"""The engine reads and writes paths; a storage need not have any."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.db.models.fields.files import FieldFile

from cies_app.models import Submission
from cies_app.storage import private_storage
from cies_app.workers.leases import Lease


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="cies-", dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        yield Path(folder)


@contextmanager
def on_disk(file: FieldFile) -> Iterator[Path]:
    """A path to read the file from. A missing file is the site's fault, never a refusal."""
    with private_storage.open(str(file)) as stored:
        if isinstance(private_storage, FileSystemStorage):
            yield Path(file.path)
            return
        with scratch_folder() as folder:
            path = folder / Path(str(file)).name
            with path.open("wb") as copy:
                shutil.copyfileobj(stored, copy)
            yield path


@contextmanager
def finishing_with(lease: Lease, **files: File) -> Iterator[None]:
    """`lease.finishing()`, which also gives the submission these files, by field name.

    They are stored before the transaction, which so stays short, and removed if it fails.
    """
    submission = lease.job.submission
    names = {}
    try:
        for field, content in files.items():
            stored = getattr(submission, field)
            stored.save(Path(str(content.name)).name, content, save=False)
            names[field] = str(getattr(submission, field))
        with lease.finishing():
            Submission.objects.filter(pk=submission.pk).update(**names)
            yield
    except Exception:
        for name in names.values():
            private_storage.delete(name)
        raise

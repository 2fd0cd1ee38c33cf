"""`cies backup`: the rows as they stood at one moment, and each file that they name.

A stored file never changes, but one can be deleted before it is copied. The rows are then read
again, until they name nothing that went missing meanwhile.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from cies_app.fault_logging import describe
from cies_app.models.uploads import upload_folder
from cies_app.standalone import start_up
from cies_app.standalone.backup import tables
from cies_app.standalone.backup.manifest import (
    COPY_BYTES,
    MEDIA,
    SECRET_KEY,
    SIGN_IN,
    TABLES,
    UPLOADS,
    Manifest,
    flush,
    sha256_of,
)
from cies_app.storage import PrivateFileField, private_storage
from grading.errors import BadInput

MAX_ROUNDS = 10
# Its files are blocks, which come and go by the minute. A restored site makes them again.
JOBS = "cies_app_job"


@dataclass
class _Snapshot:
    migrations: list[tables.Node]
    taken_at: str
    rows: dict[str, int] = field(default_factory=dict)
    # By path in the backup: the hash on its receipt, if it has one.
    files: dict[str, str] = field(default_factory=dict)
    gaps: dict[str, str] = field(default_factory=dict)


def back_up(backup: Path) -> Manifest:
    start_up.reach_servers()
    try:
        backup.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(backup.iterdir()):
            raise BadInput(backup, "is not empty; a backup never writes over anything")
        backup.chmod(0o700)
        (backup / TABLES).mkdir()
        return _write(backup)
    except OSError as error:
        raise BadInput(backup, f"is unfinished: {error.strerror or describe(error)}") from None


def _write(backup: Path) -> Manifest:
    copied: dict[str, str] = {}
    missing: set[str] = set()
    for _ in range(MAX_ROUNDS):
        snapshot, missing_before = _take_snapshot(backup), missing
        for name in snapshot.files.keys() - copied.keys():
            if digest := _copy(name, backup):
                copied[name] = digest
        missing = snapshot.files.keys() - copied.keys()
        if missing <= missing_before:
            break
    else:
        raise BadInput(backup, "is unfinished: files were being deleted all the while; try again")
    for name in copied.keys() - snapshot.files.keys():
        (backup / name).unlink()
        del copied[name]
    gaps = snapshot.gaps | dict.fromkeys(sorted(missing), "the site has lost this file")
    for name, receipt in snapshot.files.items():
        if receipt and copied.get(name, receipt) != receipt:
            gaps[name] = "the site's file is not the one that was handed in"
    secrets = {SECRET_KEY: settings.SECRET_KEY.encode()}
    if (sign_in := settings.DATA_FOLDER.path / SIGN_IN).exists():
        secrets[SIGN_IN] = sign_in.read_bytes()
    for name, secret in secrets.items():
        with (backup / name).open("wb") as file:
            file.write(secret)
            flush(file)
    for name in [*secrets, *(f"{TABLES}/{table}.jsonl" for table in snapshot.rows)]:
        with (backup / name).open("rb") as written:
            copied[name] = sha256_of(written)
    migrations = [list(node) for node in snapshot.migrations]
    manifest = Manifest(snapshot.taken_at, migrations, snapshot.rows, copied, gaps)
    manifest.write(backup)
    return manifest


@contextmanager
def _one_moment() -> Iterator[None]:
    """A transaction that sees no later change, and holds up no writer."""
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    finally:
        connection.close()


def _take_snapshot(backup: Path) -> _Snapshot:
    with _one_moment():
        applied = start_up.applied_migrations()
        if not any(app == "cies_app" for app, _ in applied):
            raise BadInput("the database", "holds no site yet")
        snapshot = _Snapshot(applied, timezone.now().isoformat(timespec="seconds"))
        models = tables.models_after(snapshot.migrations)
        for table, model in models.items():
            snapshot.rows[table] = tables.dump(model, backup / TABLES / f"{table}.jsonl")
            if table != JOBS:
                snapshot.files |= _files_of(model)
        known = {*models, *tables.NOT_KEPT, MigrationRecorder.Migration._meta.db_table}
        for table in set(connection.introspection.table_names()) - known:
            snapshot.gaps[table] = "this table is left out, as its app is switched off"
        arrived = models["cies_app_upload"]._base_manager.filter(
            arrived_at__isnull=False, submission=None, refusal=""
        )
        snapshot.files |= {
            f"{UPLOADS}/{key.hex}": "" for key in arrived.values_list("pk", flat=True)
        }
    return snapshot


def _files_of(model: Any) -> dict[str, str]:
    files: dict[str, str] = {}
    for column in model._meta.local_concrete_fields:
        if isinstance(column, PrivateFileField):
            named = model._base_manager.exclude(**{column.name: ""})
            if (model._meta.model_name, column.name) == ("submission", "original"):
                found = dict(named.values_list("original", "sha256"))
            else:
                found = dict.fromkeys(named.values_list(column.name, flat=True), "")
            files |= {f"{MEDIA}/{name}": digest for name, digest in found.items() if name}
    return files


def _copy(name: str, backup: Path) -> str | None:
    """Its hash, or None if it is not there."""
    folder, _, inside = name.partition("/")
    digest, target = hashlib.sha256(), backup / name
    try:
        with (
            private_storage.open(inside)
            if folder == MEDIA
            else (upload_folder() / inside).open("rb")
        ) as source:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as copy:
                while block := source.read(COPY_BYTES):
                    digest.update(block)
                    copy.write(block)
                flush(copy)
    except FileNotFoundError:
        target.unlink(missing_ok=True)
        return None
    return digest.hexdigest()

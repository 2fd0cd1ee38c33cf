"""`cies restore`. The rows come last and in one transaction, so a broken run can be repeated."""

import os
import sys
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import Storage
from django.core.management.color import no_style
from django.db import DataError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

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
)
from cies_app.storage import PrivateFolder, private_storage
from grading.errors import BadInput

# Migrations fill these in any new site. Each comes before the one that it refers to.
SCAFFOLDING = ("auth_permission", "django_content_type")
IN_USE = "already holds a site, and a restore never writes over one"


def restore(backup: Path, manifest: Manifest) -> None:
    """`manifest` has been verified."""
    start_up.reach_servers()
    migrations = {(app, name) for app, name in manifest.migrations}
    executor = MigrationExecutor(connection)
    _require_known(backup, migrations, executor)
    _require_empty(migrations, executor)
    places = {MEDIA: private_storage, UPLOADS: PrivateFolder(upload_folder())}
    try:
        wanted = [
            (storage, name, backup / folder / name)
            for folder, storage in places.items()
            for name in manifest.names_in(folder)
            if not _is_in(storage, name, backup / folder / name)
        ]
        for storage, name, source in wanted:
            _put(storage, name, source)
    except OSError as error:
        cause = error.strerror or describe(error)
        raise BadInput(backup, f"is not restored: {cause}") from None
    _restore_secret_key(backup)
    if SIGN_IN in manifest.files and not (settings.DATA_FOLDER.path / SIGN_IN).exists():
        settings.DATA_FOLDER.keep_secret(SIGN_IN, (backup / SIGN_IN).read_bytes())
    executor.migrate(_latest_of_each_app(migrations, executor))
    start_up.migrate(lambda: _load_rows(backup, manifest, tables.models_after(migrations)))


def _require_known(backup: Path, migrations: set[tables.Node], executor: MigrationExecutor) -> None:
    for app, _ in sorted(migrations - executor.loader.graph.nodes.keys()):
        if app in executor.loader.migrated_apps:
            raise BadInput(backup, "was written by a newer CIES; upgrade this one")
        raise BadInput(backup, f"holds rows of {app}; set this site up as that one was, first")


def _require_empty(migrations: set[tables.Node], executor: MigrationExecutor) -> None:
    """A site that was started and never used counts as empty."""
    place = "CIES_DATABASE_URL" if settings.SHARES_DATABASE else settings.DATA_FOLDER.path
    harmless = {*SCAFFOLDING, *tables.NOT_KEPT, "django_migrations"}
    with connection.cursor() as cursor:
        for table in set(connection.introspection.table_names()) - harmless:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                raise BadInput(place, IN_USE)
    apps = {app for app, _ in migrations}
    if {node for node in executor.loader.applied_migrations if node[0] in apps} - migrations:
        raise BadInput(place, "was started by a newer CIES than the backup's; use a new one")


def _is_in(storage: Storage, name: str, source: Path) -> bool:
    """Not if only its beginning is, as a run that was killed leaves it."""
    if not storage.exists(name):
        return False
    if not _begins(storage, name, source):
        raise BadInput(name, "is in the storage already, with other content")
    return storage.size(name) == source.stat().st_size


def _put(storage: Storage, name: str, source: Path) -> None:
    storage.delete(name)
    with source.open("rb") as content:
        saved = storage.save(name, File(content))
    whole = saved == name and storage.size(name) == source.stat().st_size
    if not (whole and _begins(storage, name, source)):
        storage.delete(saved)
        raise BadInput(name, "did not arrive whole in the storage")


def _begins(storage: Storage, name: str, source: Path) -> bool:
    """Whether the source begins with all that is stored."""
    with storage.open(name) as stored, source.open("rb") as content:
        while block := stored.read(COPY_BYTES):
            if block != content.read(len(block)):
                return False
    return True


def _restore_secret_key(backup: Path) -> None:
    key = (backup / SECRET_KEY).read_text("utf-8")
    if not os.environ.get("CIES_SECRET_KEY"):
        settings.DATA_FOLDER.keep_secret(SECRET_KEY, key.encode())
    elif key != settings.SECRET_KEY:
        print(
            f"CIES_SECRET_KEY is not the key in {backup / SECRET_KEY}. Set it to that one, or "
            "open invitations end and the codes of anonymous marking change.",
            file=sys.stderr,
        )


def _latest_of_each_app(migrations: set[tables.Node], executor: MigrationExecutor) -> list[Any]:
    """Django takes an earlier one as the wish to go back to it."""
    nodes = executor.loader.graph.node_map
    return sorted(
        node
        for node in migrations
        if not any(
            child.key in migrations and child.key[0] == node[0] for child in nodes[node].children
        )
    )


@transaction.atomic
def _load_rows(backup: Path, manifest: Manifest, models: dict[str, Any]) -> None:
    with connection.cursor() as cursor:
        for table in SCAFFOLDING:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
        for table in manifest.rows:
            try:
                tables.load(models[table], rows := backup / TABLES / f"{table}.jsonl")
            except DataError as error:
                # SQLite takes a text of any length, which PostgreSQL then does not.
                cause = str(error).splitlines()[0]
                raise BadInput(rows, f"does not fit this database: {cause}") from None
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    connection.check_constraints()

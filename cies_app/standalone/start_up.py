"""Meeting the database and the storage before the first request or job."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core import checks
from django.core.management import call_command
from django.db import OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from cies_app.services.administration import admin_history
from cies_app.standalone import scrubbing
from cies_app.storage import private_storage
from grading.errors import BadInput

logger = logging.getLogger(__name__)

# Any number that nothing else in the database locks.
MIGRATION_LOCK = 0xC1E5
SECONDS_BETWEEN_LOOKS = 1
# What each database needs an index on, for Django's `iexact`.
WITHOUT_CASE = {"sqlite": "{} COLLATE NOCASE", "postgresql": "upper({}::text)"}


def check_settings() -> None:
    for finding in checks.run_checks(tags=["cies"]):
        if finding.is_serious():
            raise BadInput("settings", f"{finding.msg} {finding.hint or ''}".strip())


def reach_servers() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        name = "CIES_DATABASE_URL" if settings.SHARES_DATABASE else settings.DATA_FOLDER.database
        raise BadInput(name, str(error).splitlines()[0]) from None
    if settings.CIES.get("STORAGE"):
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            private_storage.create_if_missing()  # type: ignore[attr-defined]
        except (BotoCoreError, ClientError) as error:
            raise BadInput("CIES_STORAGE_URL", str(error).splitlines()[0]) from None


def applied_migrations() -> list[tuple[str, str]]:
    """Refuses a database whose tables have a shape that this CIES does not know."""
    loader = MigrationLoader(connection)
    applied = sorted(node for node in loader.applied_migrations if node[0] in loader.migrated_apps)
    if not set(applied) <= loader.graph.nodes.keys():
        raise BadInput("the database", "belongs to a newer CIES; upgrade this one")
    return applied


def migrate(load_rows: Callable[[], None] = lambda: None) -> None:
    """Of several web machines that start at once, one migrates and the others wait."""
    try:
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        applied_migrations()
        with _all_or_nothing():
            load_rows()
            upgrading = _is_behind()
            call_command("migrate", interactive=False, verbosity=0)
            if upgrading:
                # The first release's erasures left names in both places.
                admin_history.forget_the_deleted()
                scrubbing.schedule()
        index_logins()
        call_command("clearsessions")
    finally:
        # Which also lets go of the lock.
        connection.close()


@contextmanager
def _all_or_nothing() -> Iterator[None]:
    """After a full disk or a power cut, the earlier release can then still open the site."""
    if connection.vendor != "sqlite":
        # PostgreSQL cannot alter a table whose rows changed in the same transaction.
        yield
        return
    try:
        # SQLite cannot switch the checks off inside a transaction. Each migration makes its own.
        with connection.constraint_checks_disabled(), transaction.atomic():
            yield
    except OperationalError as error:
        cause = f"cannot be upgraded ({error}), and is left as it was"
        raise BadInput(settings.DATA_FOLDER.database, cause) from None


def index_logins() -> None:
    """Without these, each row of a roster reads every account. The table is Django's own."""
    with connection.cursor() as cursor:
        for column in ("username", "email"):
            folded = WITHOUT_CASE[connection.vendor].format(column)
            cursor.execute(f"CREATE INDEX IF NOT EXISTS cies_{column} ON auth_user ({folded})")


def await_migrations() -> None:
    applied_migrations()
    if _is_behind():
        logger.info("Waiting until `cies serve` has brought the database up to date.")
        while _is_behind():
            time.sleep(SECONDS_BETWEEN_LOOKS)
    connection.close()


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))

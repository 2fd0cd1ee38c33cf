"""Meeting the database and the storage before the first request or job."""

import logging
import time

from django.conf import settings
from django.core import checks
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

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


def migrate() -> None:
    """Of several web machines that start at once, one migrates and the others wait."""
    try:
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        call_command("migrate", interactive=False, verbosity=0)
        index_logins()
        call_command("clearsessions")
    finally:
        # Which also lets go of the lock.
        connection.close()


def index_logins() -> None:
    """Without these, each row of a roster reads every account. The table is Django's own."""
    with connection.cursor() as cursor:
        for column in ("username", "email"):
            folded = WITHOUT_CASE[connection.vendor].format(column)
            cursor.execute(f"CREATE INDEX IF NOT EXISTS cies_{column} ON auth_user ({folded})")


def await_migrations() -> None:
    if _is_behind():
        logger.info("Waiting until `cies serve` has brought the database up to date.")
        while _is_behind():
            time.sleep(SECONDS_BETWEEN_LOOKS)
    connection.close()


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))

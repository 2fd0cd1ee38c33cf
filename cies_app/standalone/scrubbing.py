"""Rewrites SQLite's files after an erasure, since a deleted row stays readable in them.

`secure_delete` alone is not enough: a page keeps copies of the rows that were moved out of it.
"""

import logging
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from cies_app.models import Assignment, Extension
from cies_app.signals import housekeeping, student_erased

logger = logging.getLogger(__name__)

# An empty file in the data folder for each erasure, so that a restart forgets none.
DUE = "scrub-due-"
# Writers wait meanwhile, and a backup reads for much longer.
MAX_WAIT_SECONDS = 1
# For SQLite's own copy of the database, and another in the write-ahead log.
COPIES = 2
# Uploads stand still during the rewriting, which must not push one past its deadline.
QUIET_BEFORE_A_DEADLINE = timedelta(hours=1)


@receiver(student_erased)
@receiver(post_delete, sender=settings.AUTH_USER_MODEL)
def schedule(**_: Any) -> None:
    if connection.vendor == "sqlite":
        (settings.DATA_FOLDER.path / f"{DUE}{uuid4().hex}").touch()
        transaction.on_commit(_empty_log)


@receiver(housekeeping)
def scrub(**_: Any) -> None:
    """Not in the request: it takes seconds on a large site, and once serves many erasures."""
    due = list(settings.DATA_FOLDER.path.glob(f"{DUE}*"))
    if due and not _deadline_is_near() and _empty_log() and _rewrite() and _empty_log():
        for each in due:
            each.unlink(missing_ok=True)


def _deadline_is_near() -> bool:
    soon = (now := timezone.now(), now + QUIET_BEFORE_A_DEADLINE)
    return (
        Assignment.objects.filter(Q(due_at__range=soon) | Q(closes_at__range=soon)).exists()
        or Extension.objects.filter(due_at__range=soon).exists()
    )


def _empty_log() -> bool:
    """False while somebody still reads from it."""
    with suppress(sqlite3.OperationalError), _connect() as database:
        busy, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        return not busy
    return False


def _rewrite() -> bool:
    file = Path(connection.settings_dict["NAME"])
    if shutil.disk_usage(file).free < COPIES * file.stat().st_size:
        logger.warning("Erased rows stay in the database's file until the disk has more room.")
        return False
    with suppress(sqlite3.OperationalError), _connect() as database:
        database.execute("VACUUM")
        return True
    return False


def _connect() -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=MAX_WAIT_SECONDS))

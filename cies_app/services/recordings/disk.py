"""A full disk, told to the person whose file did not fit."""

import errno
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)

NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


class DiskFull(ValidationError):
    def __init__(self, message: str = "") -> None:
        message = message or _(
            "The site's disk is full, so your file was not stored and there is no receipt. "
            "Keep the file, tell your teacher, and try again later."
        )
        super().__init__(message, code="disk_full")


@contextmanager
def full_disk_explained() -> Iterator[None]:
    try:
        yield
    except (OSError, OperationalError) as error:
        sqlite_code = getattr(error.__cause__, "sqlite_errorcode", None)
        if getattr(error, "errno", None) not in NO_ROOM and sqlite_code != sqlite3.SQLITE_FULL:
            raise
        logger.error("A file was not stored for lack of room: %s", error)
        raise DiskFull from error

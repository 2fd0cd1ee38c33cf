"""A full disk, told to the person whose file or change did not fit."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cies_app.fault_logging import lacks_room

logger = logging.getLogger(__name__)

NOTHING_SAVED = gettext_lazy(
    "The site's disk is full, so nothing can be saved at the moment. "
    "Tell the site's administrator, and try again later."
)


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
        if not lacks_room(error):
            raise
        logger.error("A file was not stored for lack of room: %s", error)
        raise DiskFull from error


@contextmanager
def skipped_if_disk_full() -> Iterator[None]:
    """Round bookkeeping that must not stop anyone from reading."""
    try:
        yield
    except OperationalError as error:
        if not lacks_room(error):
            raise

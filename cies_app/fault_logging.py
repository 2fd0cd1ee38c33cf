"""A fault in words that may be logged and stored. It knows nothing of Django.

An exception's message can quote a name, a file name, a transcript or a token, so only its type,
its code and its place in the source are told.
"""

import errno
import os
import traceback
from collections.abc import Iterator
from pathlib import Path
from smtplib import SMTPResponseException
from ssl import SSLError

NO_ROOM_ERRNOS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
# As SQLite, PostgreSQL and MinIO say it.
NO_ROOM_CODES = {"SQLITE_FULL", "53100", "XMinioStorageFull"}


class Explained(Exception):
    """Its message is written by CIES and holds nobody's data."""


def describe(error: BaseException) -> str:
    """One line, such as "OSError: No space left on device (storage.py:40)"."""
    if isinstance(error, Explained):
        return _name(error)
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return _name(error) + place


def trace(error: BaseException) -> str:
    """The traceback of the error and of each of its causes."""
    return "\nwhich led to:\n".join(
        f"Traceback (most recent call last):\n{''.join(traceback.format_tb(each.__traceback__))}"
        + _name(each)
        for each in reversed(list(_chain(error)))
    )


def lacks_room(error: BaseException) -> bool:
    """Whether a full disk is behind it."""
    return any(
        getattr(each, "errno", None) in NO_ROOM_ERRNOS or _safe_detail(each) in NO_ROOM_CODES
        for each in _chain(error)
    )


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _name(error: BaseException) -> str:
    return ": ".join(filter(None, [type(error).__name__, _safe_detail(error)]))


def _safe_detail(error: BaseException) -> str:
    if isinstance(error, Explained | ImportError):
        return str(error)
    # Its number is OpenSSL's, and not the system's.
    if isinstance(error, SSLError):
        return getattr(error, "reason", None) or ""
    if isinstance(error, OSError) and isinstance(error.errno, int) and error.errno > 0:
        return os.strerror(error.errno)
    # The codes of a mail server, S3, PostgreSQL and SQLite.
    if isinstance(error, SMTPResponseException):
        return str(error.smtp_code)
    if isinstance(response := getattr(error, "response", None), dict):
        return str(response.get("Error", {}).get("Code", ""))
    driver = error.__cause__ or error
    return str(getattr(driver, "sqlstate", None) or getattr(driver, "sqlite_errorname", ""))

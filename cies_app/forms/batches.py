"""What the queue's forms send about many hand-ins."""

import re
from collections.abc import Iterable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.services.marking.stale_check import Seen

KEY = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
SEEN = re.compile(f"({KEY})" + 3 * r":([0-9]{0,18})")


def _damaged() -> ValidationError:
    return ValidationError(_("The form was damaged on its way. Choose the submissions again."))


def read_keys(values: Iterable[str]) -> list[UUID]:
    """A value holds one key, or several with spaces between them."""
    try:
        return list(dict.fromkeys(map(UUID, " ".join(values).split())))
    except ValueError as error:
        raise _damaged() from error


def write_seen(key: UUID, seen: Seen) -> str:
    return ":".join(
        str(each or "") for each in (key, seen.assessment, seen.decision, seen.criteria)
    )


def read_seen(values: Iterable[str]) -> dict[UUID, Seen]:
    seen = {}
    for value in values:
        if not (parts := SEEN.fullmatch(value)):
            raise _damaged()
        key, *numbers = parts.groups()
        seen[UUID(key)] = Seen(*(int(each) if each else None for each in numbers))
    return seen

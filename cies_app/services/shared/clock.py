"""After the clock steps back, a stored time would hold its work up for the length of the step."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone


def pull_back(rows: QuerySet[Any], field: str, max_wait: timedelta = timedelta(0)) -> None:
    """A time that lies further ahead than it can have been set is set anew."""
    latest = timezone.now() + max_wait
    ahead = rows.filter(**{f"{field}__gt": latest})
    # Asked first, since even an update of no row takes SQLite's one write lock.
    if ahead.exists():
        ahead.update(**{field: latest})

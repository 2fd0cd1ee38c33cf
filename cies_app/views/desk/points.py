"""The desk's rows of points, and the keys that work on them."""

from typing import Any

from cies_app.adapter import User
from cies_app.models import Submission
from cies_app.services.ticking.rows import point_rows

TICK_KEYS = {"covered": "y", "missing": "x", "contradicted": "w"}
POINT_KEYS = TICK_KEYS | {"play": "g", "here": "i", "undo": "u"}


def points_of(teacher: User, submission: Submission) -> dict[str, Any]:
    rows = point_rows(teacher, submission)
    return {
        "point_rows": rows,
        "ticked_points": sum(row.result.ticked for row in rows),
        "tick_keys": TICK_KEYS,
        "point_keys": POINT_KEYS,
    }

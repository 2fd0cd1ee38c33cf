"""What the audit log calls each action."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _

ACTIONS: Mapping[str, Any] = {
    "changed_staff": _("Changed the staff"),
    "changed_unit_settings": _("Changed the unit's settings"),
    "deleted_expired_recording": _("Deleted an expired recording"),
    "deleted_expired_work": _("Deleted expired work"),
    "erased_a_student": _("Erased a student's data"),
    "exported_a_student": _("Exported a student's data"),
    "exported_own_work": _("Exported their own work"),
    "released": _("Released a grade"),
}


def wording_of(action: str) -> Any:
    return ACTIONS.get(action, action)

"""What the audit log calls each action."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _

ACTIONS: Mapping[str, Any] = {
    "added_people": _("Added people"),
    "answered_appeal": _("Answered an appeal"),
    "appealed": _("Appealed"),
    "assigned_markers": _("Assigned markers"),
    "changed_assignment": _("Changed an assignment"),
    "changed_model": _("Changed the model in use"),
    "changed_released_comment": _("Changed a released comment"),
    "changed_staff": _("Changed the staff"),
    "changed_unit_settings": _("Changed the unit's settings"),
    "decided": _("Decided on a grade"),
    "deleted_assignment": _("Deleted an empty assignment"),
    "deleted_expired_recording": _("Deleted an expired recording"),
    "deleted_expired_work": _("Deleted expired work"),
    "deleted_past_videos": _("Deleted past videos"),
    "erased_a_student": _("Erased a student's data"),
    "exported_a_student": _("Exported a student's data"),
    "exported_gradebook": _("Exported the gradebook"),
    "exported_own_work": _("Exported their own work"),
    "fetched_video": _("Loaded a recording"),
    "gave_accommodation": _("Gave an accommodation"),
    "gave_extension": _("Gave an extension"),
    "granted_role": _("Granted a role"),
    "hid_assignment": _("Hid an assignment from students"),
    "imported_past_videos": _("Imported past videos"),
    "joined_course": _("Joined a course"),
    "linked_activity": _("Linked an activity"),
    "made_token": _("Made an access token"),
    "mailed_invitation": _("Had an invitation emailed"),
    "marked": _("Gave a mark"),
    "released": _("Released a grade"),
    "released_comments": _("Released comments"),
    "removed_groups": _("Removed the groups"),
    "removed_person": _("Removed a person"),
    "resumed_takeovers": _("Let new models take over again"),
    "retried_job": _("Tried a job again"),
    "revealed_names": _("Showed hidden names"),
    "revoked_token": _("Revoked an access token"),
    "saw_invitation": _("Was shown an invitation link"),
    "set_assignment": _("Set an assignment"),
    "shared_model": _("Shared a model"),
    "showed_assignment": _("Showed an assignment to students again"),
    "stopped_sharing_model": _("Stopped sharing a model"),
    "supplied_groups": _("Supplied groups"),
    "viewed_desk": _("Opened a hand-in"),
    "viewed_video": _("Watched a recording"),
    "withdrew_accommodation": _("Withdrew an accommodation"),
    "withdrew_extension": _("Withdrew an extension"),
    "withdrew_role": _("Withdrew a role"),
}


def wording_of(action: str) -> Any:
    return ACTIONS.get(action, action)

"""Whoever had a link to join gets their seat, and each invitation gets its unit."""

from typing import Any

from django.contrib.auth import get_user_model
from django.db import migrations


def _rows(apps: Any, editor: Any, model: str) -> Any:
    return apps.get_model("cies_app", model).objects.using(editor.connection.alias)


def give_offered_seats(apps: Any, editor: Any) -> None:
    for offer in _rows(apps, editor, "SeatOffer").filter(taken=False):
        _rows(apps, editor, "Enrolment").get_or_create(
            course_id=offer.course_id, user_id=offer.student_id, defaults={"role": "student"}
        )


def place_invitations(apps: Any, editor: Any) -> None:
    def units_of(user: Any) -> set[int]:
        seats, posts = _rows(apps, editor, "Enrolment"), _rows(apps, editor, "UnitMember")
        return {
            *seats.filter(user=user).values_list("course__unit", flat=True),
            *posts.filter(user=user).values_list("unit", flat=True),
        }

    every_unit = set(_rows(apps, editor, "TeachingUnit").values_list("pk", flat=True))
    for invitation in _rows(apps, editor, "Invitation").all():
        own, inviters = units_of(invitation.user_id), units_of(invitation.invited_by_id)
        if units := own & inviters or own or inviters or every_unit:
            invitation.unit_id = min(units)
            invitation.save(update_fields=["unit"])
        else:
            invitation.delete()


def keep_unconfirmed_addresses(apps: Any, editor: Any) -> None:
    """Or a teacher who had typed their own could reset the student's password."""
    address, kept = (
        get_user_model().get_email_field_name(),
        _rows(apps, editor, "UnconfirmedAddress"),
    )
    unconfirmed = _rows(apps, editor, "Introduction").filter(address_confirmed=False)
    kept.bulk_create(
        kept.model(user_id=each.user_id)
        for each in unconfirmed.select_related("user")
        # A host's user model may keep the address where a migration cannot see it.
        if getattr(each.user, address, True)
    )


class Migration(migrations.Migration):
    dependencies = [("cies_app", "0008_account_requests")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (give_offered_seats, place_invitations, keep_unconfirmed_addresses)
    ]

from typing import Any

from django.db import migrations


def note_memberships(apps: Any, _editor: Any) -> None:
    """Whoever outlasted a reading of the roster was on it. The others came by a launch."""
    accounts = apps.get_model("cies_app", "OutsideAccount").objects
    seats = apps.get_model("cies_app", "Enrolment").objects
    membership = apps.get_model("cies_lti", "Membership")
    for context in apps.get_model("cies_lti", "Context").objects.all():
        people = accounts.filter(source=context.issuer).values("user")
        granted = seats.filter(course=context.course_id, user__in=people, grant__isnull=False)
        listed = context.synced_at is not None
        membership.objects.bulk_create(
            membership(enrolment_id=key, listed=listed, launched_role="" if listed else role)
            for key, role in granted.values_list("pk", "grant__role")
        )


def note_attempts(apps: Any, _editor: Any) -> None:
    """Canvas has counted an attempt for each score that has arrived."""
    decisions = apps.get_model("cies_app", "Decision").objects
    passbacks = apps.get_model("cies_lti", "Passback").objects
    for key, arrived in list(passbacks.values_list("pk", "arrived")):
        work = dict(decisions.filter(pk__in=arrived.values()).values_list("pk", "submission"))
        counted = {column: str(work[each]) for column, each in arrived.items() if each in work}
        passbacks.filter(pk=key).update(counted=counted)


class Migration(migrations.Migration):
    dependencies = [("cies_lti", "0003_registration_and_memberships")]

    operations = [
        migrations.RunPython(note_memberships, migrations.RunPython.noop),
        migrations.RunPython(note_attempts, migrations.RunPython.noop),
    ]

"""The new rule for which attempt counts changes no grade that a gradebook or an LMS has shown."""

from collections import defaultdict
from typing import Any

from django.db import migrations

READ = (
    *("assignment", "student", "attempt", "looks_unusable", "decision", "decision__grade"),
    *("pk", "queue_entry__counts", "queue_entry__late"),
)


def _as_it_was(row: Any) -> tuple[Any, ...]:
    return row.queue_entry__counts, not row.queue_entry__late, row.attempt


def _as_it_is(row: Any) -> tuple[Any, ...]:
    usable = not row.looks_unusable or row.decision__grade == "qualified"
    return usable, not row.queue_entry__late, row.attempt


def keep_shown_grades(apps: Any, schema_editor: Any) -> None:
    submissions, entries = (
        apps.get_model("cies_app", name).objects.using(schema_editor.connection.alias)
        for name in ("Submission", "QueueEntry")
    )
    released = defaultdict(list)
    stored = submissions.filter(state="released", queue_entry__version=0)
    for row in stored.values_list(*READ, named=True):
        released[row.assignment, row.student].append(row)
    holders = []
    for own in released.values():
        shown = max(own, key=_as_it_was)
        holders.append(entries.model(pk=shown.pk, grade_key=shown.decision))
        if shown != max(own, key=_as_it_is):
            # A choice would set aside a newer attempt that waits for its mark. Where there is
            # one, the recording stays usable instead, as its release had made it.
            keep = {"chosen": True} if shown.queue_entry__counts else {"looks_unusable": False}
            submissions.filter(pk=shown.pk).update(**keep)
    # So the rebuild that follows finds no grade to announce to a host or an LMS.
    entries.bulk_update(holders, ["grade_key"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("cies_app", "0014_request_letters")]

    operations = [migrations.RunPython(keep_shown_grades, migrations.RunPython.noop)]

"""The stored queue rows and tallies can be derived afresh, and are after an upgrade."""

import io

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from cies_app.models import QueueEntry, Submission, Tally
from cies_app.services.queue_entries import tallies
from cies_app.signals import grade_changed
from tests.cies_app.services.queue_entries.grades import (
    SILENT,
    attempt,
    counting,
    gradebook,
    past_due,
    release,
)


def stored(assignment):
    topics = Tally.objects.values_list("topic", flat=True)
    sums = {topic: tallies.read([assignment.pk], topic) for topic in topics}
    return list(QueueEntry.objects.order_by("pk").values()), sums


def upgrade():
    """From the tables as they were before a hand-in could be withdrawn or chosen."""
    graph = MigrationLoader(connection).graph
    (node,) = (each for key, each in graph.node_map.items() if key[1].endswith("_withdrawals"))
    (before,) = (name for app, name in (each.key for each in node.parents) if app == "cies_app")
    call_command("migrate", "cies_app", before, verbosity=0)
    call_command("migrate", verbosity=0)


def test_the_command_mends_rows_and_tallies(teacher, student, ada, assignment):
    release(teacher, attempt(assignment, student), "B")
    attempt(assignment, student), attempt(assignment, ada)
    right = stored(assignment)
    QueueEntry.objects.filter(person=ada).delete()
    QueueEntry.objects.update(counts=True, grade_key=None, name="x")
    Tally.objects.update(size=7)
    call_command("cies_rebuild_queues", stdout=(said := io.StringIO()))
    assert (stored(assignment), said.getvalue()) == (right, "Queues rebuilt: 1.\n")


@pytest.mark.django_db(transaction=True)
def test_an_upgrade_brings_rows_stored_by_the_earlier_rule_up_to_date(teacher, student, assignment):
    past_due(assignment)
    silent = attempt(assignment, student, **SILENT)
    late = release(teacher, attempt(assignment, student, late=True), "B")
    right = stored(assignment)
    for row in (silent, late):
        QueueEntry.objects.filter(pk=row.pk).update(counts=row == silent)
    upgrade()
    assert (counting(), gradebook(teacher, assignment)) == (late, {"wei": "B"})
    assert stored(assignment) == right


@pytest.mark.django_db(transaction=True)
def test_an_upgrade_changes_and_announces_no_grade_that_was_shown(
    teacher, student, ada, assignment
):
    def passed_then_silent(each):
        release(teacher, attempt(assignment, each), "B")
        return release(teacher, attempt(assignment, each, **SILENT), "F")

    def listen(student_id, **_):
        heard.append(student_id)

    silent, heard = passed_then_silent(student), []
    passed_then_silent(ada)
    waiting = attempt(assignment, ada)
    QueueEntry.objects.update(counts=False)
    QueueEntry.objects.filter(pk__in=[silent.pk, waiting.pk]).update(counts=True)
    grade_changed.connect(listen)
    upgrade()
    grade_changed.disconnect(listen)
    assert (gradebook(teacher, assignment), heard) == ({"wei": "F", "ada": "F"}, [])
    assert {*Submission.objects.filter(queue_entry__counts=True)} == {silent, waiting}
    assert Submission.objects.get(chosen=True) == silent

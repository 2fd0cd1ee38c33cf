"""test_on_postgres.py runs these, since SQLite has no row locks."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.utils import timezone

from cies_app.models import Job, Submission
from cies_app.services import hand_in, jobs, practice
from cies_app.services.administration import erasure, retention
from cies_app.services.assignments import accommodations
from cies_app.workers.runtime import storing
from cies_app.workers.runtime.leases import Lease
from tests.cies_app import classroom
from tests.processes import wait_for


def somebody_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("way", ["erasure", "retention", "deleting a run"])
def test_work_goes_whole_while_a_worker_is_finishing_it(unit, dean, student, assessed, stored, way):
    row, unit.practice_days = Submission.objects.filter(pk=assessed.pk), 1
    row.update(practice=way != "erasure", handed_in_at=timezone.now() - timedelta(days=2))
    jobs.enqueue(work := row.get(), Job.Kind.PLAYBACK)
    lease = Lease.on_next(Job.Queue.PLAYBACK, "a worker")

    def delete():
        try:
            {
                "erasure": lambda: erasure.erase(dean, unit, student),
                "retention": lambda: retention.apply(unit),
                "deleting a run": lambda: practice.delete_run(student, work),
            }[way]()
        finally:
            connection.close()

    copy = ContentFile(b"a newer copy", name="playback.mp4")
    with ThreadPoolExecutor(1) as pool, storing.stored(lease, copy) as name, lease.finishing():
        deleting = pool.submit(delete)
        wait_for(somebody_waits_for_a_lock)
        row.update(playback=name)
    deleting.result()
    assert (row.exists(), stored()) == (False, [])


@pytest.mark.django_db(transaction=True)
def test_erasure_waits_for_a_hand_in_that_is_being_committed(
    unit, dean, assignment, student, elsewhere, clip, unscreened, stored
):
    def erase():
        try:
            erasure.erase(dean, unit, student)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic(), clip.open("rb") as recording:
        hand_in.hand_in(student, assignment, File(recording))
        erasing = pool.submit(erase)
        wait_for(lambda: somebody_waits_for_a_lock() or erasing.done())
    erasing.result()
    assert (Submission.objects.exists(), stored()) == (False, [])


@pytest.mark.django_db(transaction=True)
def test_a_standard_that_changes_as_a_verdict_is_committed_is_applied(assignment, teacher, student):
    def accommodate():
        try:
            accommodations.accommodate(teacher, assignment.course, student, ["facing_camera"])
        finally:
            connection.close()

    jobs.enqueue(work := classroom.waiting(assignment, student), Job.Kind.ANALYSE)
    with ThreadPoolExecutor(1) as pool, Lease.on_next(Job.Queue.GRADING, "a worker").finishing():
        classroom.assess(work)
        changing = pool.submit(accommodate)
        wait_for(lambda: somebody_waits_for_a_lock() or changing.done())
    changing.result()
    assert work.jobs.filter(kind=Job.Kind.RESCORE, state=Job.State.WAITING).count() == 1

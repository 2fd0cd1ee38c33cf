"""What workers cost the database, whose one write lock on SQLite they share with the pages."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from dramatiq.brokers.stub import StubBroker

from cies_app.models import Job
from cies_app.services.jobs import enqueue
from cies_app.workers.jobs import parts
from cies_app.workers.queue_worker import QueueWorker
from cies_app.workers.runtime.leases import Lease


def statements(function, *arguments):
    with CaptureQueriesContext(connection) as captured:
        function(*arguments)
    return [query["sql"].split()[0] for query in captured]


def test_an_idle_sweep_is_one_read(transactional_db):
    lane = QueueWorker(StubBroker(), Job.Queue.GRADING.value, "one")
    assert "BEGIN" not in statements(lane.sweep)

    assert statements(lane.sweep) == ["SELECT"]


def test_taking_a_job_holds_the_lock_for_two_statements(new_submission):
    enqueue(new_submission(), Job.Kind.PLAYBACK)

    taking = statements(Lease.on_next, Job.Queue.PLAYBACK, "one")

    assert taking[taking.index("BEGIN") + 1 : taking.index("COMMIT")] == ["INSERT", "UPDATE"]


def test_looking_for_an_earlier_try_takes_no_lock(new_submission):
    enqueue(new_submission(), Job.Kind.ANALYSE)

    assert statements(parts.resume, Lease.on_next(Job.Queue.GRADING, "one"), {}) == ["SELECT"]

"""A host with a Dramatiq broker and workers of its own."""

import runpy
import socket
from contextlib import contextmanager

import dramatiq
import pytest
from django.db import transaction
from dramatiq.brokers.redis import RedisBroker
from dramatiq.brokers.stub import StubBroker
from redis import Redis

from cies_app.models import Assessment, Job
from cies_app.services import jobs
from cies_app.services.hand_in import JOBS_OF_A_HAND_IN
from cies_app.services.jobs import enqueue
from tests.processes import wait_for


@pytest.fixture
def broker(new_submission, settings, monkeypatch):
    own = StubBroker()
    monkeypatch.setattr(dramatiq.broker, "global_broker", own)
    settings.CIES = settings.CIES | {"BROKER": "dramatiq.get_broker"}
    return own


def import_tasks():
    runpy.run_module("cies_app.tasks")


@contextmanager
def working(broker):
    worker = dramatiq.Worker(broker, worker_timeout=50)
    worker.start()
    try:
        yield
    finally:
        worker.stop()


def test_the_actors_join_the_hosts_broker_under_prefixed_names(broker):
    import_tasks()

    assert dramatiq.get_broker() is broker
    assert broker.get_declared_actors() == set(Job.Queue.values)
    assert all(name.startswith("cies_") for name in Job.Queue.values)


def test_the_actors_need_none_of_dramatiqs_middleware(broker, monkeypatch):
    monkeypatch.setattr(dramatiq.broker, "global_broker", bare := StubBroker(middleware=[]))
    import_tasks()

    assert bare.get_actor("cies_grading").options == {}


def test_a_message_is_sent_only_on_commit(broker, new_submission):
    import_tasks()
    queue = broker.queues["cies_grading"]

    with transaction.atomic():
        enqueue(new_submission(), Job.Kind.ANALYSE)
        assert queue.empty()

    assert queue.qsize() == 1


def test_a_broker_that_never_answers_holds_up_one_hand_in_and_not_each(
    broker, new_submission, monkeypatch
):
    monkeypatch.setattr(jobs, "REST_PER_SECOND_LOST", 1e6)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = Redis.from_url(f"redis://127.0.0.1:{silent.getsockname()[1]}", socket_timeout=0.05)
        own = RedisBroker(client=client, middleware=[])
        monkeypatch.setattr(dramatiq.broker, "global_broker", own)

        for _ in range(3):
            jobs.enqueue_first(new_submission(), JOBS_OF_A_HAND_IN)

        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert Job.objects.count() == 3 * len(JOBS_OF_A_HAND_IN)


def test_messages_that_come_many_times_give_one_assessment(broker, new_submission, talk):
    import_tasks()
    submission = new_submission(talk.read_bytes())
    for _ in range(5):
        enqueue(submission, Job.Kind.ANALYSE)

    with working(broker):
        broker.join("cies_grading")

    assert Assessment.objects.get().verdict == "qualified"
    assert Job.objects.get().attempts == 1


def test_a_job_whose_message_the_broker_refused_is_found_by_the_sweeper(
    broker, new_submission, talk, caplog
):
    # The broker has no such queue yet.
    enqueue(new_submission(talk.read_bytes()), Job.Kind.PLAYBACK)
    assert "QueueNotFound" in caplog.text
    import_tasks()

    with working(broker):
        wait_for(lambda: Job.objects.get().state == "done")

    assert Job.objects.get().submission.playback_type == "video/mp4"

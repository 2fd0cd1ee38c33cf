from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
from django.db import connection, transaction

from cies_app import right_of_way
from cies_app.models import Job
from cies_app.right_of_way import PLACES, giving_way, going_first, step_aside
from tests.cies_app.classroom import signed_in, url, waiting
from tests.processes import PATIENCE_SECONDS


def test_a_receipt_asks_less_often_the_further_back_it_is(student, assignment):
    client, line = signed_in(student), [waiting(assignment, student) for _ in range(50)]
    jobs = [Job.objects.create(submission=each, kind="analyse") for each in line]

    def wait_of(place):
        return client.get(url("status", line[place])).json()["ask_again_seconds"]

    assert [wait_of(0), wait_of(3), wait_of(49)] == [1.5, 6, 60]
    Job.objects.filter(pk=jobs[49].pk).update(state="running")
    assert wait_of(49) == 1.5
    Job.objects.create(submission=line[3], kind="preview")
    assert wait_of(3) == 0.5


def query(asking=None):
    with giving_way(in_line=True):
        if asking:
            asking.set()
        Job.objects.exists()
    connection.close()


@pytest.mark.django_db(transaction=True)
def test_other_pages_wait_for_the_desk(monkeypatch):
    monkeypatch.setattr(right_of_way, "LONGEST_WAIT_SECONDS", PATIENCE_SECONDS)
    with ThreadPoolExecutor(1) as thread:
        with giving_way(in_line=False), going_first():
            other = thread.submit(query, asking := Event())
            asking.wait(PATIENCE_SECONDS)
            for _ in range(200):
                Job.objects.exists()
            assert not other.done()
        other.result(PATIENCE_SECONDS / 2)


@pytest.mark.django_db(transaction=True)
def test_they_wait_neither_for_ever_nor_while_they_hold_locks(monkeypatch):
    def in_a_transaction():
        with transaction.atomic(), giving_way(in_line=True):
            Job.objects.exists()
        connection.close()

    with ThreadPoolExecutor(1) as thread, going_first():
        monkeypatch.setattr(right_of_way, "LONGEST_WAIT_SECONDS", 0.01)
        assert thread.submit(query).exception(PATIENCE_SECONDS) is None
        monkeypatch.setattr(right_of_way, "LONGEST_WAIT_SECONDS", 2 * PATIENCE_SECONDS)
        assert thread.submit(in_a_transaction).exception(PATIENCE_SECONDS) is None


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("lasts", [0.01, 2 * PATIENCE_SECONDS])
def test_a_place_in_line_passes_on_when_it_is_given_up_or_has_run_out(monkeypatch, lasts):
    monkeypatch.setattr(right_of_way, "PLACE_SECONDS", lasts)
    full = Barrier(PLACES + 1, timeout=PATIENCE_SECONDS)
    slow_line, over = Event(), Event()

    def hold_a_place():
        with giving_way(in_line=True):
            Job.objects.exists()
            full.wait()
            slow_line.wait(PATIENCE_SECONDS)
            step_aside()
            over.wait(PATIENCE_SECONDS)
        connection.close()

    with ThreadPoolExecutor(PLACES + 1) as threads:
        for _ in range(PLACES):
            threads.submit(hold_a_place)
        full.wait()
        student = threads.submit(query)
        if lasts > PATIENCE_SECONDS:
            with giving_way(in_line=False):
                for _ in range(200):
                    Job.objects.exists()
            assert not student.done()
            slow_line.set()
        student.result(PATIENCE_SECONDS / 2)
        slow_line.set()
        over.set()

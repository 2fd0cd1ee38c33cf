from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from threading import Event

import pytest
from django.contrib.auth.models import Group
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from cies_app import right_of_way
from cies_app.auth import outside
from cies_app.right_of_way import giving_way, going_first, now_but_for_waiting
from cies_app.standalone.sqlite.base import _line, _turn
from cies_app.standalone.start_up import index_logins
from tests.processes import PATIENCE_SECONDS

pytestmark = pytest.mark.django_db(transaction=True)


def rename_without_sqlites_wait(asking):
    """A writer that meets another inside SQLite then fails at once."""
    try:
        connection.cursor().execute("PRAGMA busy_timeout = 0")
        asking.set()
        return Group.objects.update(name="second")
    finally:
        connection.close()


def test_the_writers_of_a_process_wait_for_each_other_outside_sqlite():
    with ThreadPoolExecutor(1) as thread:
        with transaction.atomic():
            Group.objects.create(name="first")
            renamed = thread.submit(rename_without_sqlites_wait, asking := Event())
            asking.wait(PATIENCE_SECONDS)
            for _ in range(200):
                Group.objects.exists()
        assert renamed.result() == 1


def test_the_desk_skips_the_line():
    def mark():
        with going_first():
            Group.objects.create(name="marked")
        connection.close()

    with ThreadPoolExecutor(1) as thread, _line:
        assert thread.submit(mark).exception(PATIENCE_SECONDS) is None


def test_a_wait_to_write_counts_against_no_deadline_and_ends_with_its_request(monkeypatch):
    # By this clock, each turn takes an hour to come.
    monkeypatch.setattr(right_of_way, "monotonic", count(step=3600).__next__)
    before = timezone.now()
    with giving_way(in_line=False):
        Group.objects.create(name="in a request")
        assert now_but_for_waiting() < before
    Group.objects.create(name="outside one")
    assert now_but_for_waiting() >= before


def roll_back():
    with transaction.atomic():
        Group.objects.create(name="taken")


def close_midway():
    connection.cursor().execute("BEGIN IMMEDIATE")
    connection.close()


@pytest.mark.parametrize("ending", [roll_back, close_midway])
def test_a_writer_that_fails_gives_up_its_turn(ending):
    Group.objects.create(name="taken")
    with suppress(IntegrityError):
        ending()
    assert not _turn.locked()


@pytest.mark.parametrize("field", ["username", "email"])
def test_a_login_is_found_in_any_case_without_reading_every_account(field):
    with transaction.atomic():
        index_logins()
        plan = (
            outside.local_users().filter(**{f"{field}__iexact": "Wei_Z@school.example"}).explain()
        )
        transaction.set_rollback(True)
    assert f"INDEX cies_{field}" in plan

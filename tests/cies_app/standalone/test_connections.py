from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.contrib.auth.models import Group
from django.db import close_old_connections, connection

from cies_app.standalone.connections import MOST_SPARE, sharing_connections
from tests.processes import PATIENCE_SECONDS

pytestmark = pytest.mark.django_db(transaction=True)


def page(then, _):
    close_old_connections()
    Group.objects.exists()
    used = connection.connection
    then()
    return used


def in_a_new_thread(application, then=lambda: None):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(application, then, None).result()


def test_the_next_request_gets_the_same_connection_on_any_thread():
    with sharing_connections(page) as application:
        assert in_a_new_thread(application) is in_a_new_thread(application)


def test_a_connection_left_in_a_transaction_is_not_passed_on():
    def leave_one_open():
        connection.set_autocommit(False)
        Group.objects.create(name="never committed")

    with sharing_connections(page) as application:
        assert in_a_new_thread(application, leave_one_open) is not in_a_new_thread(application)
    assert not Group.objects.exists()


def test_a_crowd_shares_none_and_leaves_only_a_few_open():
    crowd = MOST_SPARE + 3
    together = Barrier(crowd, timeout=PATIENCE_SECONDS)

    def used_by_a_crowd():
        with ThreadPoolExecutor(crowd) as threads:
            return set(threads.map(application, [together.wait] * crowd, [None] * crowd))

    with sharing_connections(page) as application:
        first, second = used_by_a_crowd(), used_by_a_crowd()
    assert (len(first), len(first & second)) == (crowd, MOST_SPARE)

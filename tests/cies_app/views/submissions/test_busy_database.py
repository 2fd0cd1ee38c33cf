"""A hand-in that was sent in time is on time, however long the database keeps it waiting."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from threading import Event

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from cies_app.models import Assignment, Submission
from tests.cies_app.api.caller import address, with_token
from tests.cies_app.classroom import signed_in, url
from tests.cies_app.tus_client import Tus

pytestmark = pytest.mark.django_db(transaction=True)

CONTENT = b"a recording"
MARGIN = timedelta(minutes=4)


def in_pieces(client):
    def prepare(student, assignment):
        tus = Tus(student, assignment)
        tus.create(len(CONTENT))
        if client:
            tus.client = client(student, **{"Tus-Resumable": "1.0.0"})
            tus.url = address("upload", tus.url.split("/")[-2])
        return lambda: tus.patch(0, CONTENT)

    return prepare


def whole(client, place):
    def prepare(student, assignment):
        sender, recording = client(student), SimpleUploadedFile("talk.mp4", CONTENT)
        form = {"recording": recording, "csrfmiddlewaretoken": "of this page"}
        if client is with_token:
            form = {"recording": recording}
        return lambda: sender.post(place(assignment), form)

    return prepare


WAYS = {
    "tus": in_pieces(None),
    "tus over REST": in_pieces(with_token),
    "a plain form": whole(signed_in, lambda assignment: url("assignment", assignment)),
    "REST": whole(with_token, lambda assignment: address("hand_ins", assignment)),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_wait_for_the_database_counts_against_no_deadline(
    student, assignment, unscreened, monkeypatch, way
):
    send, waiting = WAYS[way](student, assignment), Event()

    def notice_a_write(statement):
        if statement.startswith(("BEGIN", "INSERT", "UPDATE")):
            waiting.set()

    def send_watched():
        with closing(connection):
            connection.ensure_connection()
            connection.connection.set_trace_callback(notice_a_write)
            return send()

    database = connection.settings_dict["NAME"]
    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(database)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        answer = pool.submit(send_watched)
        assert waiting.wait(60)
        deadline = timezone.now() + MARGIN
        stored = [connection.ops.adapt_datetimefield_value(deadline)] * 2
        rival.execute(f"UPDATE {Assignment._meta.db_table} SET due_at = ?, closes_at = ?", stored)
        monkeypatch.setattr(timezone, "now", lambda now=timezone.now: now() + 2 * MARGIN)
        rival.commit()

    assert answer.result().status_code < 400
    assert Submission.objects.get().handed_in_at < deadline

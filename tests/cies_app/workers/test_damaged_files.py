"""Stored files that are lost or damaged, which is never the student's fault."""

import hashlib
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cies_app.models import Job, Submission
from cies_app.services.jobs import enqueue
from cies_app.services.students.attempts import attempts_at
from cies_app.workers.job_runner import attempt_next
from tests.cies_app.classroom import assess, signed_in, url, waiting
from tests.recordings import ffmpeg

PLAYBACK = Job.Queue.PLAYBACK


def cut_short(path):
    os.truncate(path, Path(path).stat().st_size // 2)


def emptied(path):
    os.truncate(path, 0)


def overwritten(path):
    Path(path).write_bytes(bytes(Path(path).stat().st_size))


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("recording") / "talk.webm"
    ffmpeg("-f", "lavfi", "-i", "testsrc=size=160x90:rate=5", "-t", 3, "-c:v", "libvpx", path)
    return path.read_bytes()


@pytest.fixture
def handed_in(assignment, student, recording):
    submission = waiting(assignment, student, playback=None)
    Path(submission.original.path).write_bytes(recording)
    submission.sha256 = hashlib.sha256(recording).hexdigest()
    submission.save()
    return submission


@pytest.fixture
def playable(handed_in):
    enqueue(handed_in, Job.Kind.PLAYBACK)
    attempt_next(PLAYBACK, "one")
    return Submission.objects.get()


@pytest.mark.parametrize("harm", [emptied, cut_short, overwritten])
@pytest.mark.parametrize("kind", [Job.Kind.PREVIEW, Job.Kind.ANALYSE, Job.Kind.PLAYBACK])
def test_a_damaged_original_is_the_sites_fault(head, handed_in, kind, harm):
    harm(handed_in.original.path)
    enqueue(handed_in, kind)

    attempt_next(Job.QUEUE_OF[kind], "one")

    [attempt] = attempts_at(handed_in.student, handed_in.assignment)
    assert (attempt.submission.refusal, attempt.submission.early_problems) == ("", None)
    assert attempt.uses_an_attempt == (kind != Job.Kind.ANALYSE)
    page = signed_in(head).get(url("operations")).text
    assert "Restore this file from a backup" in page
    assert handed_in.original.name in page


def test_a_restored_original_is_tried_again(head, handed_in, recording):
    overwritten(handed_in.original.path)
    job = enqueue(handed_in, Job.Kind.PLAYBACK)
    attempt_next(PLAYBACK, "one")

    Path(handed_in.original.path).write_bytes(recording)
    signed_in(head).post(url("retry_job"), {"job": job.pk})
    attempt_next(PLAYBACK, "one")

    assert signed_in(handed_in.student).get(url("video", handed_in)).status_code == 200


@pytest.mark.parametrize(
    ("page", "field", "harm"),
    [
        ("video", "playback", os.unlink),
        ("video", "playback", cut_short),
        ("poster", "poster", os.unlink),
        ("poster", "poster", emptied),
    ],
)
def test_a_lost_copy_is_made_again_once(student, playable, stored, page, field, harm):
    client, address = signed_in(student), url(page, playable)
    harm(getattr(playable, field).path)

    assert [client.get(address).status_code for _ in range(2)] == [404, 404]
    assert client.get(url("status", playable)).json()["playable"] == (page == "poster")
    assert Job.objects.filter(state="waiting").count() == 1
    attempt_next(PLAYBACK, "one")

    assert client.get(address).getvalue()
    assert len(stored()) == 3


def test_a_copy_that_cannot_be_made_again_is_not_asked_for_without_end(student, playable):
    client = signed_in(student)
    Path(playable.playback.path).unlink()
    emptied(playable.original.path)

    for _ in range(2):
        assert client.get(url("video", playable)).status_code == 404
        attempt_next(PLAYBACK, "one")

    assert Job.objects.filter(set_aside=True).count() == 1
    assert "could not be prepared" in client.get(url("submission", playable)).text


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("reader", ["teacher", "student"])
def test_the_player_waits_for_the_new_copy_and_plays_it(playable, visit, request, reader):
    Path(assess(playable).playback.path).unlink()
    page = visit(request.getfixturevalue(reader), url("submission", playable))
    expect(page.get_by_text("The video is being prepared for playing.")).to_be_visible()
    expect(page.get_by_text("could not be loaded")).to_be_hidden()

    attempt_next(PLAYBACK, "one")

    expect(page.locator("[data-player] video")).to_have_js_property("readyState", 4, timeout=30_000)
    expect(page.locator("[data-player] video")).to_be_visible()

"""Features that are lost or out of date, made again by the real engine."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from django.core.files.base import ContentFile

import grading
from cies_app.models import Job, Submission
from cies_app.services.jobs import enqueue
from cies_app.services.recordings.rebuilding import is_rebuilding
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.jobs.stored_features import Updater
from cies_app.workers.runtime.leases import Lease
from cies_app.workers.runtime.next_job import next_job
from grading.features import provenance
from tests.cies_app.classroom import assess, signed_in, url, waiting
from tests.cies_app.services.course_model.term import new_student, release
from tests.recordings import ffmpeg

GRADING = Job.Queue.GRADING


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("recording") / "talk.mp4"
    sources = ("-f", "lavfi", "-i", "testsrc=size=160x90:rate=5", "-f", "lavfi", "-i", "sine")
    ffmpeg(*sources, "-t", 3, "-pix_fmt", "yuv420p", path)
    return path


@pytest.fixture(scope="module")
def current(recording):
    return grading.analyse(recording)


@pytest.fixture
def earlier(current):
    """Its marked signal shows whether the sound, which is up to date, was analysed again."""
    return replace(
        current,
        made_by=current.made_by | {"presenter": "an earlier model v1"},
        pitch=np.full_like(current.pitch, 7),
    )


@pytest.fixture
def analysed(assignment, recording):
    def analysed(features):
        submission = waiting(assignment, new_student(assignment.course))
        Path(submission.original.path).write_bytes(recording.read_bytes())
        submission.sha256 = hashlib.sha256(recording.read_bytes()).hexdigest()
        submission.features_version = provenance.stamp(features.made_by)
        submission.features.save("features", ContentFile(features.to_bytes()))
        return assess(submission)

    return analysed


def work():
    while next_job(GRADING):
        attempt_next(GRADING, "one")


def features_of(submission):
    path = Submission.objects.get(pk=submission.pk).features.path
    return grading.Features.from_bytes(Path(path).read_bytes())


@pytest.mark.parametrize("harm", [os.unlink, lambda path: os.truncate(path, 100)])
def test_lost_features_are_made_again_for_a_new_score(analysed, current, harm):
    submission = analysed(current)
    harm(submission.features.path)
    job = enqueue(submission, Job.Kind.RESCORE)

    work()

    assert Submission.objects.get().assessment.job == job
    assert features_of(submission).media == current.media


def test_old_features_are_brought_up_to_date_and_only_unreleased_work_is_scored_again(
    teacher, analysed, earlier, current
):
    unreleased, released, without_video = (analysed(earlier) for _ in range(3))
    release(teacher, released, qualified=False)
    Submission.objects.filter(pk=without_video.pk).update(original="")
    up_to_date = analysed(current)
    standing = Submission.objects.values_list("pk", "state", "assessment", "decision")
    before = set(standing)

    assert is_rebuilding([released.assignment.course])
    Updater()()
    work()

    assert not is_rebuilding([released.assignment.course])
    assert [row[0] for row in before - set(standing.all())] == [unreleased.pk]
    for updated in map(features_of, (unreleased, released)):
        assert updated.made_by == current.made_by
        assert np.array_equal(updated.pitch, earlier.pitch)
    assert features_of(without_video).made_by == earlier.made_by
    Updater()()
    assert Job.objects.filter(kind=Job.Kind.REBUILD).count() == 2
    assert not up_to_date.jobs.filter(kind=Job.Kind.REBUILD)


def test_an_update_waits_for_every_hand_in(assignment, student, analysed, earlier):
    analysed(earlier)
    Updater()()
    attempts = [enqueue(waiting(assignment, student), Job.Kind.ANALYSE) for _ in range(2)]

    kinds = [Lease.on_next(GRADING, "one").job.kind for _ in range(len(attempts) + 1)]

    assert kinds == ["analyse", "analyse", "rebuild"]


def test_an_update_that_fails_keeps_the_old_features_and_is_shown_once(head, analysed, earlier):
    submission = analysed(earlier)
    os.truncate(submission.original.path, 100)

    for _ in range(2):
        Updater()()
        work()

    assert features_of(submission).made_by == earlier.made_by
    assert Submission.objects.get().state == "assessed"
    assert Job.objects.filter(kind=Job.Kind.REBUILD).count() == 1
    assert "Restore this file" in signed_in(head).get(url("operations")).text

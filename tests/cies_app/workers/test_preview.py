import pytest
from django.core.files.base import ContentFile

from cies_app.models import Job, Submission
from cies_app.services import jobs
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.runtime.leases import Lease
from tests.cies_app.classroom import DARK, assess, signed_in, url, waiting
from tests.cies_app.tus_client import Tus
from tests.recordings import ffmpeg
from tests.synthetic_features import features

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_muted_recording_is_told_while_the_analysis_is_busy_and_costs_no_attempt(
    student, assignment, clip, tmp_path
):
    assignment.max_attempts = 1
    assignment.save()
    ffmpeg("-i", clip, "-c:v", "copy", "-af", "volume=0", muted := tmp_path / "muted.mp4")
    tus = Tus(student, assignment)
    receipt = tus.hand_in(muted.read_bytes())["CIES-Receipt"]
    assert Lease.on_next(Job.Queue.GRADING, "busy")
    assert "Checking the picture and the sound" in tus.client.get(receipt).text
    assert tus.create(1).status_code == 403

    attempt_next(Job.Queue.PREVIEW, "one")

    page = tus.client.get(receipt).text
    for shown in ("microphone is not muted", ">Record again</a>", "did not use up an attempt"):
        assert shown in page
    assert tus.create(1).status_code == 201
    assess(Submission.objects.get())
    page = tus.client.get(receipt).text
    assert DARK in page
    assert "microphone is not muted" not in page


def test_the_quick_check_applies_the_sites_limits(student, assignment, clip, settings, unscreened):
    settings.CIES = settings.CIES | {"MAX_RECORDING_SECONDS": 5}
    Tus(student, assignment).hand_in(clip.read_bytes())

    attempt_next(Job.Queue.PREVIEW, "one")

    submission = Submission.objects.get()
    assert [problem["code"] for problem in submission.early_problems] == ["unreadable"]
    assert submission.looks_unusable


@pytest.mark.parametrize(
    ("found", "unusable"),
    [
        ({"language": "de", "heard_for": ("en",)}, True),
        ({"problems": ["silent"]}, True),
        ({"problems": ["too_short"]}, True),
        ({"problems": ["truncated"]}, True),
        ({"words_per_minute": 40, "problems": ["dark"]}, False),
    ],
)
def test_the_analysis_has_the_last_word_on_what_a_student_is_told_is_unusable(
    student, course, assignment, found, unusable
):
    submission = assess(waiting(assignment, student))
    submission.looks_unusable = not unusable
    submission.features.save("features", ContentFile(features(**found).to_bytes()))
    for kind in (Job.Kind.RESCORE, Job.Kind.PREVIEW):
        jobs.enqueue(submission, kind)
        attempt_next(Job.QUEUE_OF[kind], "one")

    client = signed_in(student)
    assert ("is unusable as it is" in client.get(url("submission", submission)).text) == unusable
    assert ("Needs a new recording" in client.get(url("course", course)).text) == unusable
    assert ("Unusable recording" in client.get(url("assignment", assignment)).text) == unusable

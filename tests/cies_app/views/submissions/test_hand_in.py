import hashlib
import subprocess
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cies_app.models import Job, Submission
from tests.cies_app.classroom import signed_in, url, waiting

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def send(student, assignment):
    def send(content, name="talk.mp4", **options):
        upload = {"recording": SimpleUploadedFile(name, content)}
        return signed_in(student).post(url("assignment", assignment), upload, **options)

    return send


def test_a_hand_in_gets_a_receipt_and_is_kept_unaltered(send, clip):
    content = clip.read_bytes()
    receipt = send(content, "<i>演讲 final.MOV", follow=True)
    assert hashlib.sha256(content).hexdigest() in receipt.text
    assert "&lt;i&gt;演讲 final.MOV" in receipt.text
    assert "A computer model assists" in receipt.text
    with Submission.objects.get().original.open() as original:
        assert original.read() == content
    assert sorted(Job.objects.values_list("kind", flat=True)) == ["analyse", "playback", "preview"]


def test_the_same_file_sent_twice_is_one_hand_in(send, clip, stored, assignment, student):
    waiting(assignment, student, playback=None)
    first, second = (send(clip.read_bytes()) for _ in "12")
    latest = Submission.objects.get(attempt=2)
    assert first.url == second.url == url("submission", latest)
    assert (Submission.objects.count(), len(stored())) == (2, 2)


@pytest.mark.parametrize("content", [b"My essay.\n" * 100, b""], ids=["text", "empty"])
def test_a_file_that_is_no_recording_is_refused_with_its_cause(send, stored, content):
    (cause,) = send(content).context["form"].errors["recording"]
    assert len(cause.split()) > 4
    assert "/" not in cause
    assert not Submission.objects.exists()
    assert not stored()


@pytest.mark.parametrize(("size", "status"), [(2000, 200), (100_000, 413)])
def test_a_file_past_the_size_limit_is_refused(send, settings, size, status):
    settings.CIES = {**settings.CIES, "MAX_UPLOAD_BYTES": 1024}
    answer = send(b"0" * size)
    assert answer.status_code == status
    assert "data-error>The file is larger than 1.0\xa0KB" in answer.text


def test_the_limits_are_shown_before_the_upload(student, assignment):
    page = signed_in(student).get(url("assignment", assignment))
    assert "up to 4.0\xa0GB, 60 minutes and 4K." in page.text


@pytest.mark.parametrize("limit", [{"MAX_RECORDING_SECONDS": 5}, {"MAX_RECORDING_PIXELS": 9000}])
def test_a_recording_past_a_limit_is_refused(send, settings, clip, limit):
    settings.CIES = settings.CIES | limit
    assert send(clip.read_bytes()).context["form"].errors
    assert not Submission.objects.exists()


def test_the_status_follows_the_job(student, assignment):
    submission = waiting(assignment, student, playback=None)
    submission.move_to("analysing")
    Job.objects.create(submission=submission, kind="analyse", state="running", progress=0.4)
    status = signed_in(student).get(url("status", submission)).json()
    assert (status["phase"], status["share"], status["playable"]) == ("analysing", 0.4, False)


def test_the_pages_load_none_of_the_heavy_libraries():
    script = (
        "import sys, django; django.setup(); import cies_app.urls;"
        "print({'torch', 'onnxruntime', 'av', 'cv2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"

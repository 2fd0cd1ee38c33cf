"""On a real file system of one megabyte."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cies_app.models import Submission, Upload
from cies_app.services import uploads
from tests.cies_app.classroom import signed_in, url
from tests.cies_app.tus_client import Tus
from tests.recordings import require

pytestmark = pytest.mark.django_db(transaction=True)

ROOM = 1024**2
# Just past the room, so that only the very last write falls short.
TOO_MUCH = b"0" * (ROOM + 100)
FULL = "disk is full"


@contextmanager
def mounted(folder):
    """In a namespace of its own, which needs no root and ends with its process."""
    script = 'mount -t tmpfs -o "size=$1" small "$2" && echo mounted && cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", str(ROOM), folder]
    require(sys.platform == "linux", "tmpfs")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        require(holder.stdout.readline(), "the right to mount a tmpfs")
        yield Path(f"/proc/{holder.pid}/root{folder}")


@pytest.fixture
def small(tmp_path, unscreened):
    (tmp_path / "small").mkdir()
    with mounted(tmp_path / "small") as folder:
        yield folder


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("size", [len(TOO_MUCH), 3 * ROOM])
@pytest.mark.parametrize("full", ["temporary folder", "private folder"])
def test_the_form_says_so_and_keeps_nothing(student, assignment, settings, small, full, size):
    if full == "temporary folder":
        settings.FILE_UPLOAD_TEMP_DIR = small
    else:
        settings.CIES = {"PRIVATE_ROOT": small}
    form = {"recording": SimpleUploadedFile("talk.mp4", b"0" * size)}
    assert FULL in signed_in(student).post(url("assignment", assignment), form).text
    assert (Submission.objects.count(), Upload.objects.count(), files_in(small)) == (0, 0, [])


def test_a_resumable_upload_is_refused_before_or_as_the_disk_fills(
    student, assignment, settings, small
):
    settings.CIES = {"PRIVATE_ROOT": small}
    tus = Tus(student, assignment)
    at_once = tus.create(len(TOO_MUCH))
    tus.create(ROOM)
    (other := small / "other").write_bytes(b"0" * 100)
    midway = tus.patch(0, b"0" * ROOM)
    for answer in (at_once, midway):
        assert answer.status_code == 507
        assert FULL in answer.json()["error"]
    assert (Submission.objects.count(), Upload.objects.count(), files_in(small)) == (0, 0, [other])
    assert tus.hand_in(b"0" * (ROOM // 2 + 9000)).status_code == 204


def test_a_file_that_arrived_whole_waits_for_room_with_its_time(
    student, assignment, settings, small, tmp_path
):
    settings.CIES = {"PRIVATE_ROOT": small, "UPLOAD_ROOT": tmp_path / "uploads"}
    (other := small / "other").write_bytes(b"0" * 100)
    answer = Tus(student, assignment).hand_in(b"0" * ROOM)
    assert "no receipt yet" in answer.json()["error"]
    assert (Submission.objects.count(), files_in(small)) == (0, [other])
    other.unlink()
    uploads.sweep()
    assert Submission.objects.get().handed_in_at == Upload.objects.get().arrived_at

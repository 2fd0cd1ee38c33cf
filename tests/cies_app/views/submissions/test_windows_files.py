"""Uploads under Windows's rules for locked and open files, applied on any system."""

import os
from pathlib import Path

import psutil
import pytest

from cies_app.models import Submission, Upload
from cies_app.services import hand_in
from tests.cies_app.tus_client import Tus


@pytest.fixture
def open_files_stay(monkeypatch):
    """Windows refuses to delete a file that is open."""
    unlink = Path.unlink

    def refusing(path, missing_ok=False):
        if str(path) in {file.path for file in psutil.Process().open_files()}:
            raise PermissionError(path)
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", refusing)


@pytest.fixture
def tus(transactional_db, open_files_stay, student, assignment):
    return Tus(student, assignment)


def test_a_hand_in_reads_no_locked_file_and_deletes_no_open_one(tus, clip, stored, monkeypatch):
    fcntl, screen = pytest.importorskip("fcntl"), hand_in.screen

    def screen_unless_locked(path, limits):
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        return screen(path, limits)

    monkeypatch.setattr(hand_in, "screen", screen_unless_locked)

    assert "CIES-Receipt" in tus.hand_in(clip.read_bytes())
    assert stored() == [Path(Submission.objects.get().original.path)]


def test_an_upload_that_another_request_has_open_is_cancelled_and_swept_later(tus, stored):
    tus.create(1000)
    tus.patch(0, bytes(100))
    path = Upload.objects.get().path
    with path.open("rb"):
        assert tus.client.delete(tus.url).status_code == 204
    assert stored() == [path]

    os.utime(path, (0, 0))
    tus.create(1000)

    assert stored() == [Upload.objects.get().path]

import os
from pathlib import Path

import psutil
import pytest

from cies_app.workers.runtime import files


@pytest.fixture
def home(db, settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    with files.scratch_folder() as folder:
        return folder.parent


def test_a_dead_workers_folder_goes_whoever_has_its_process_id_and_one_in_use_stays(home):
    (dead := home / f"work-{os.getpid()}").mkdir()
    (dead / "original").write_text("A recording.")

    with files.scratch_folder() as in_use:
        files.tidy()
        # The first try must have left the other's lock in place.
        files.tidy()
        assert (dead.exists(), in_use.exists()) == (False, True)

    assert not list(home.iterdir())


def test_a_folders_lock_is_closed_before_it_is_deleted(home, monkeypatch):
    """Windows would refuse the deletion, and so fail each job that has a scratch folder."""
    unlink, open_at_deletion = Path.unlink, []

    def noted(path, **options):
        held = {Path(file.path).name for file in psutil.Process().open_files()}
        open_at_deletion.append(path.name in held)
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", noted)
    with files.scratch_folder():
        pass

    assert set(open_at_deletion) == {False}


def test_workers_that_stop_leave_no_recording_on_the_machine(home):
    (home / "work-1").mkdir()
    for name in ("work-1/original", "original-1"):
        (home / name).write_text("A recording.")

    files.clear()

    assert not list(home.rglob("original*"))

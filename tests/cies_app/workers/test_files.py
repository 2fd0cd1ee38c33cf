import os

import pytest

from cies_app.workers import files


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
        assert (dead.exists(), in_use.exists()) == (False, True)

    assert not list(home.iterdir())


def test_workers_that_stop_leave_no_recording_on_the_machine(home):
    (home / "work-1").mkdir()
    for name in ("work-1/original", "original-1"):
        (home / name).write_text("A recording.")

    files.clear()

    assert not list(home.rglob("original*"))

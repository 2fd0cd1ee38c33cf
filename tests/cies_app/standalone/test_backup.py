"""What a backup does when things are not as they should be. tests/cluster/ has the round trip."""

import shutil
from dataclasses import replace

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from cies_app.models import Submission, Upload
from cies_app.standalone.backup import restoring, writing
from cies_app.standalone.backup.manifest import Manifest
from cies_app.storage import PrivateFolder
from grading.errors import BadInput
from tests.cies_app import classroom
from tests.processes import CIES, query, run

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def backup(assessed, tmp_path):
    writing.back_up(tmp_path / "backup")
    return tmp_path / "backup"


def test_work_deleted_or_added_while_files_are_copied_leaves_a_consistent_backup(
    assessed, assignment, student, tmp_path, monkeypatch
):
    copy, later = writing._copy, []

    def copy_while_the_site_runs(*arguments):
        digest = copy(*arguments)
        if not later:
            later.append(classroom.waiting(assignment, student))
            Submission.objects.filter(pk=assessed.pk).delete()
        return digest

    monkeypatch.setattr(writing, "_copy", copy_while_the_site_runs)
    manifest = writing.back_up(tmp_path / "backup")

    assert (manifest.gaps, manifest.rows["cies_app_submission"]) == ({}, 1)
    copied = [path for path in (tmp_path / "backup/media").rglob("*") if path.is_file()]
    assert [path.parent.name for path in copied] == [str(later[0].pk)] * 3


def test_a_hand_in_that_awaits_its_receipt_is_kept(assignment, student, tmp_path):
    people = {"sender": student, "student": student}
    upload = Upload.objects.create(
        assignment=assignment, length=1, arrived_at=timezone.now(), **people
    )
    upload.path.parent.mkdir(parents=True)
    upload.path.write_bytes(b"x")

    assert writing.back_up(tmp_path / "backup").names_in("uploads") == [upload.pk.hex]


def test_what_the_site_has_lost_or_damaged_is_named_and_the_rest_is_kept(assessed, tmp_path):
    assessed.poster.storage.delete(assessed.poster.name)
    with assessed.original.open("wb") as original:
        original.write(b"something else")

    manifest = writing.back_up(tmp_path / "backup")

    assert set(manifest.gaps) == {f"media/{assessed.poster}", f"media/{assessed.original}"}
    assert assessed.playback.name in manifest.names_in("media")


def test_a_backup_writes_over_nothing_and_is_for_its_owner_alone(backup):
    with pytest.raises(BadInput, match="is not empty"):
        writing.back_up(backup)

    assert backup.stat().st_mode & 0o777 == 0o700
    Manifest.read(backup).verify(backup)


def test_a_change_to_any_file_is_found(backup):
    files = [path for path in backup.rglob("*") if path.is_file()]
    assert len(files) > 20
    for path in files:
        whole = path.read_bytes()
        middle = len(whole) // 2
        path.write_bytes(whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :])
        with pytest.raises(BadInput):
            Manifest.read(backup).verify(backup)
        path.write_bytes(whole)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 2}, "newer CIES"), ({"files": {"media/../../x": ""}}, "outside the backup")],
)
def test_a_manifest_that_cannot_be_followed_is_refused(backup, change, cause):
    replace(Manifest.read(backup), **change).write(backup)

    with pytest.raises(BadInput, match=cause):
        Manifest.read(backup).verify(backup)


def test_a_damaged_backup_restores_nothing(backup, tmp_path):
    shutil.rmtree(backup / "media")

    done = run(*CIES, "restore", backup, "--data", tmp_path / "new")

    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert not (tmp_path / "new").exists()


def test_a_backup_of_an_earlier_schema_is_restored_and_migrated(assessed, student, tmp_path):
    """Django's own apps stand in, since they have earlier migrations."""
    MigrationExecutor(connection).migrate([("auth", "0011_update_proxy_permissions")])
    try:
        manifest = writing.back_up(tmp_path / "backup")
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
    assert max(name for app, name in manifest.migrations if app == "auth") < "0012"

    done = run(*CIES, "restore", tmp_path / "backup", "--data", tmp_path / "new")

    assert done.returncode == 0, done.stderr
    database = tmp_path / "new/site.sqlite3"
    assert query(database, "SELECT 1 FROM django_migrations WHERE app = 'auth' AND name > '0012'")
    assert query(database, "SELECT verdict FROM cies_app_assessment") == [("unqualified",)]
    assert (tmp_path / "new/secret_key").read_text() == (tmp_path / "backup/secret_key").read_text()


def test_a_restore_finishes_a_file_that_a_killed_one_began_and_writes_over_no_other(tmp_path):
    storage, source = PrivateFolder(tmp_path / "media"), tmp_path / "talk"
    source.write_bytes(b"a whole recording")
    storage.save("begun", ContentFile(b"a whole"))
    storage.save("foreign", ContentFile(b"another"))

    assert not restoring._is_in(storage, "begun", source)
    restoring._put(storage, "begun", source)

    assert restoring._is_in(storage, "begun", source)
    assert (tmp_path / "media/begun").read_bytes() == b"a whole recording"
    with pytest.raises(BadInput, match="other content"):
        restoring._is_in(storage, "foreign", source)

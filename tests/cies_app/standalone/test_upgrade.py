"""What the first release stored, opened by this CIES and by a later one."""

import re
import shutil
import sqlite3
import tarfile
from contextlib import closing
from hashlib import sha256

import pytest
from django.db.migrations.loader import MigrationLoader

from cies_app.standalone.backup.manifest import Manifest
from tests.processes import CIES, ROOT, Site, query, run
from tests.servers import Postgres

# What no upgrade may change.
KEPT = (
    "SELECT id, username, password FROM auth_user",
    "SELECT id, student_id, sha256, original, handed_in_at, released_at FROM cies_app_submission",
    "SELECT id, submission_id, grade, reason, comment, teacher_name FROM cies_app_decision",
    "SELECT id, submission_id, verdict FROM cies_app_assessment",
    "SELECT id, text, released FROM cies_app_comment",
    "SELECT id, text, answer FROM cies_app_appeal",
    "SELECT id, action, actor_name, created_at FROM cies_app_auditentry",
)
MOVE_ON = (
    """migrations.RunSQL("UPDATE cies_app_savedcomment SET text = 'Moved on.'")""",
    'migrations.RemoveField("savedcomment", "owner"), migrations.DeleteModel("Visit")',
)
BREAK_DOWN = 'migrations.RunSQL("SELECT * FROM nothing_of_the_kind")'


@pytest.fixture
def released(shared, tmp_path):
    with tarfile.open(shared / "released/stored.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.fixture
def later_cies(tmp_path):
    """The variables that run a copy of this CIES with one more migration for each step."""

    def with_migrations(*steps):
        package = shutil.copytree(ROOT / "cies_app", tmp_path / "later/cies_app")
        (last,) = MigrationLoader(None).graph.leaf_nodes("cies_app")
        for number, operations in enumerate(steps, 9001):
            (package / f"migrations/{number}_later.py").write_text(
                "from django.db import migrations\n"
                "class Migration(migrations.Migration):\n"
                f"    dependencies, operations = [{last}], [{operations}]\n"
            )
            last = ("cies_app", f"{number}_later")
        return {"PYTHONSAFEPATH": 1, "PYTHONPATH": f"{package.parent}:{ROOT}"}

    return with_migrations


def kept_in(folder):
    return [query(folder / "site.sqlite3", f"{rows} ORDER BY id") for rows in KEPT]


def everything_in(folder):
    with closing(sqlite3.connect(folder / "site.sqlite3")) as database:
        return list(database.iterdump())


def serve(folder, **variables):
    return run(*CIES, "serve", "--no-workers", "--port", 0, "--data", folder, **variables)


def test_the_first_releases_data_folder_is_upgraded_whole(released):
    before = kept_in(released / "site")

    with Site(released / "site", "--no-workers") as site:
        applied = site.query("SELECT app, name FROM django_migrations")

    assert set(applied) == MigrationLoader(None).graph.nodes.keys()
    assert all(before)
    assert kept_in(released / "site") == before


def test_its_backup_is_restored_through_changed_data_and_removed_fields(released, later_cies):
    new = released / "new"

    done = run(*CIES, "restore", released / "backup", "--data", new, **later_cies(*MOVE_ON))

    assert done.returncode == 0, done.stderr
    assert kept_in(new) == kept_in(released / "site")
    assert query(new / "site.sqlite3", "SELECT * FROM cies_app_savedcomment") == [(1, "Moved on.")]
    assert query(new / "site.sqlite3", "PRAGMA foreign_key_check") == []


@pytest.mark.cluster
def test_its_backup_is_restored_and_upgraded_on_postgresql(released):
    backup, accounts = released / "backup", "tables/auth_user.jsonl"
    restore = (*CIES, "restore", backup, "--data", released / "new")
    key = (backup / "secret_key").read_text()
    with Postgres() as server:
        site = {"CIES_DATABASE_URL": server.url, "CIES_SECRET_KEY": key}
        # Its accounts are the demo's, whose password hashes are longer than their column.
        refused = run(*restore, **site)
        assert (refused.returncode, f"{accounts}: does not fit" in refused.stderr) == (2, True)
        shortened = re.sub('pbkdf2[^"]+', "!", (backup / accounts).read_text()).encode()
        (backup / accounts).write_bytes(shortened)
        manifest = Manifest.read(backup)
        manifest.files[accounts] = sha256(shortened).hexdigest()
        manifest.write(backup)

        done = run(*restore, **site)

        assert done.returncode == 0, done.stderr
        applied = server.query("SELECT app, name FROM django_migrations")
        counts = [len(server.query(rows)) for rows in KEPT]
    assert set(applied) == MigrationLoader(None).graph.nodes.keys()
    assert counts == [len(rows) for rows in kept_in(released / "site")]


def test_an_upgrade_that_fails_leaves_a_site_that_the_release_can_open(released, later_cies):
    before = everything_in(released / "site")

    done = serve(released / "site", **later_cies(*MOVE_ON, BREAK_DOWN))

    assert everything_in(released / "site") == before
    assert (done.returncode, "is left as it was" in done.stderr) == (2, True)


def test_a_restore_that_fails_while_it_upgrades_can_be_repeated(released, later_cies):
    restore = (*CIES, "restore", released / "backup", "--data", released / "new")

    assert run(*restore, **later_cies(BREAK_DOWN)).returncode == 2
    assert run(*restore).returncode == 0
    assert kept_in(released / "new") == kept_in(released / "site")


def test_a_site_that_a_later_cies_has_upgraded_is_refused(released):
    with closing(sqlite3.connect(released / "site/site.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (999, 'cies_app', '9001_later', 0)")

    done = run(*CIES, "worker", "--data", released / "site")

    assert (done.returncode, "newer CIES" in done.stderr) == (2, True)
    assert "newer CIES" in serve(released / "site").stderr


def test_an_upgrade_forgets_the_names_that_earlier_erasures_left_in_the_admin(released):
    with closing(sqlite3.connect(released / "site/site.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_admin_log (object_id, object_repr, action_flag, change_message,"
            " content_type_id, user_id, action_time) SELECT 999, 'erased-before', 3, '', id, 1,"
            " '2026-01-01' FROM django_content_type WHERE model = 'user'"
        )

    def holds_the_name():
        return any(b"erased-before" in each.read_bytes() for each in site.data.glob("site.sql*"))

    with Site(released / "site", "--no-workers") as site:
        assert site.query("SELECT object_repr FROM django_admin_log") == [("?",)]
        site.wait_for(lambda: not holds_the_name())

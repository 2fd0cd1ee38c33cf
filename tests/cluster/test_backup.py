"""A site goes from one machine to a cluster and back, by its backups alone."""

import json
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.cluster.installation import PASSWORD, SECRET_KEY, seed
from tests.processes import CIES, Site, run, wait_for
from tests.visitor import Visitor

pytestmark = pytest.mark.cluster


def cies(*arguments, **variables):
    done = run(*CIES, *arguments, **variables)
    assert done.returncode == 0, done.stderr
    return done


def contents(backup):
    """The rows as values, since PostgreSQL reorders the keys of JSON, and each file's hash."""
    files = json.loads((backup / "manifest.json").read_text())["files"]
    return {
        name: [json.loads(line) for line in (backup / name).read_text().splitlines()]
        if name.startswith("tables/")
        else digest
        for name, digest in files.items()
    }


def test_every_video_grade_and_model_survives_the_way_there_and_back(tmp_path, postgres, store):
    first, web, last = (tmp_path / name for name in ("first", "web", "last"))
    one, two, three = (tmp_path / f"backup-{number}" for number in "123")
    key = {"CIES_SECRET_KEY": SECRET_KEY}
    first.mkdir()
    (first / "sign-in.toml").write_text("[rate_limits]\nupload = [500, 600]\n")
    with Site(first, "--no-workers", **key):
        seed(first, "a_class", **key)
        receipt = seed(first, "grades_and_a_model", **key)
        cies("backup", one, "--data", first, **key)
    kept = contents(one)
    kinds = {name.rpartition("/")[2] for name in kept if name.startswith("media/")}
    assert kinds == {"original", "playback.mp4", "poster.jpg", "model.safetensors"}
    assert "sign-in.toml" in kept
    assert "Gut, 很好." in kept["tables/cies_app_decision.jsonl"][1]

    database = postgres.new_database()
    cluster = {"CIES_DATABASE_URL": database, "CIES_STORAGE_URL": store.new_place(), **key}
    cies("restore", one, "--data", web, **cluster)
    refused = run(*CIES, "restore", one, "--data", web, **cluster)
    assert (refused.returncode, "already holds a site" in refused.stderr) == (2, True)

    # A row that is committed while the backup reads is not in it, and gets a key of its own.
    with ThreadPoolExecutor(1) as pool, psycopg.connect(database) as writer:
        writer.execute("LOCK TABLE cies_app_teachingunit")
        backing_up = pool.submit(cies, "backup", two, "--data", web, **cluster)
        wait_for(
            lambda: backing_up.done() or postgres.query("SELECT 1 FROM pg_locks WHERE NOT granted"),
            every_seconds=0.25,
        )
        writer.execute("UPDATE cies_app_teachingunit SET name = 'Renamed meanwhile'")
        writer.execute("INSERT INTO auth_group (name) VALUES ('new')")
        writer.execute("INSERT INTO django_content_type (app_label, model) VALUES ('a', 'b')")
    backing_up.result()
    assert contents(two) == kept

    cies("restore", two, "--data", last)
    cies("backup", three, "--data", last)
    assert contents(three) == kept
    with Site(last, "--no-workers") as site:
        student = Visitor().sign_in(site.url, "wzhang", PASSWORD)
        assert "Gut, 很好." in student.open(site.url + receipt).text
        assert student.open(f"{site.url}{receipt}video/").body == bytes(range(256)) * 4

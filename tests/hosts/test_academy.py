import psycopg
import pytest

from tests.hosts.running import host
from tests.servers import Postgres, Redis
from tests.visitor import Visitor

WORKER = ["rundramatiq", "--processes", 1, "--threads", 4]


@pytest.fixture
def academy(tmp_path):
    with Postgres() as database, Redis() as broker:
        own = {
            "ACADEMY_DATABASE": database.url,
            "ACADEMY_BROKER": broker.url,
            "ACADEMY_PRIVATE": tmp_path / "private",
        }
        with (
            host("academy", WORKER, tmp_path, **own) as (url, worker),
            psycopg.connect(database.url, autocommit=True) as connection,
        ):
            yield url, worker, lambda sql: connection.execute(sql).fetchall()


@pytest.mark.cluster
def test_the_whole_path_runs_inside_the_hosts_page_and_ends_in_its_gradebook(academy, talk):
    url, worker, query = academy
    seminar = f"{url}seminars/1/"
    tutor, member, guest = (
        Visitor().sign_in(seminar, name) for name in ("tutor", "member", "guest")
    )
    tutor.open(url)
    tutor.follow("Mechanics")
    tutor.follow("New assignment")
    tutor.press("Create assignment", title="Explain a force")

    assert "Explain a force" not in guest.open(seminar).text
    member.hand_in(seminar, talk)
    unfinished = "SELECT 1 FROM cies_app_job WHERE state IN ('waiting', 'running')"
    worker.wait_for(lambda: not query(unfinished))

    assert "Qualified" not in member.open(seminar).text
    assert "Qualified" in tutor.open(seminar).text
    tutor.follow("member")
    tutor.press("Save and release")
    assert "In the gradebook: qualified" in member.open(seminar).text
    assert query("SELECT slug FROM cies_app_teachingunit") == [("science",)]

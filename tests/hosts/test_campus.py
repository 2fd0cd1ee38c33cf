import socket
import sys
from contextlib import suppress

import pytest

from tests.processes import Program, free_port, query, run
from tests.visitor import Visitor

MANAGE = (sys.executable, "-m", "django")
ENROL = "from tests.hosts.campus.enrol import enrol_everyone; enrol_everyone()"


@pytest.fixture
def campus(tmp_path):
    """Its web server and `cies_worker`, as its own administrator would start them."""
    own = {"DJANGO_SETTINGS_MODULE": "tests.hosts.campus.settings", "CAMPUS_DATA": tmp_path}
    for command in (["check", "--fail-level=WARNING"], ["migrate"], ["shell", "-c", ENROL]):
        done = run(*MANAGE, *command, **own)
        assert done.returncode == 0, done.stderr
    address = ("127.0.0.1", free_port())

    def answers():
        with suppress(ConnectionError), socket.create_connection(address):
            return True

    serve = ("runserver", "--noreload", "--insecure", address[1])
    with (
        Program(tmp_path / "web.log", *MANAGE, *serve, **own) as web,
        Program(tmp_path / "worker.log", *MANAGE, "cies_worker", **own) as worker,
    ):
        web.wait_for(answers)
        yield f"http://127.0.0.1:{address[1]}/learn/videos/", worker


def test_the_whole_path_runs_on_the_hosts_people_courses_and_storage(campus, talk, tmp_path):
    url, worker = campus
    lecturer, learner, poet = (
        Visitor().sign_in(url, f"{name}@campus.example") for name in ("lecturer", "learner", "poet")
    )
    assert "New course" not in lecturer.page.text
    assert "1 student" in lecturer.follow("Mechanics").text
    lecturer.follow("New assignment")
    assignment = lecturer.press("Create assignment", title="Explain a force").url

    receipt = learner.hand_in(assignment, talk).url
    database = tmp_path / "campus.sqlite3"
    unfinished = "SELECT 1 FROM cies_app_job WHERE state IN ('waiting', 'running')"
    worker.wait_for(lambda: not query(database, unfinished))

    assert receipt.startswith(url)
    assert "Qualified" not in learner.open(receipt).text
    lecturer.open(assignment)
    assert "Confirm: Qualified" in lecturer.follow("The learner").text
    lecturer.press("Save and release", comment="A clear example.")
    feedback = learner.open(receipt).text
    for part in ("Campus Online", "Qualified", "Given by The lecturer", "A clear example."):
        assert part in feedback
    stretch = learner.open(f"{receipt}video/", Range="bytes=4-7")
    assert (stretch.status, stretch.body) == (206, b"ftyp")
    assert [poet.open(receipt + part).status for part in ("", "video/")] == [404, 404]
    assert query(database, "SELECT 1 FROM cies_app_enrolment") == []

import pytest

from tests.hosts.running import host
from tests.processes import query
from tests.visitor import Visitor


@pytest.fixture
def campus(tmp_path):
    with host("campus", ["cies_worker"], tmp_path, CAMPUS_DATA=tmp_path) as (url, worker):
        yield f"{url}learn/videos/", worker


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

"""`cies serve` with its data on a small file system of its own, which is then filled."""

import json
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.processes import CIES, Program
from tests.recordings import require
from tests.visitor import PASSWORD, Visitor

OWN_MOUNTS = ("unshare", "--map-root-user", "--mount")
ON_A_SMALL_DISK = 'mount -t tmpfs -o size=16m small "$0" && exec "$@"'
FULL = "disk is full"


@pytest.fixture
def site(tmp_path):
    require(subprocess.getstatusoutput(" ".join([*OWN_MOUNTS, "true"]))[0] == 0, "unshare")
    (disk := tmp_path / "disk").mkdir()
    serve = (*CIES, "serve", "--data", disk / "data", "--port", 0, "--no-workers")
    with Program(tmp_path / "log", *OWN_MOUNTS, "sh", "-c", ON_A_SMALL_DISK, disk, *serve) as site:
        site.welcome = site.printed(r"(http\S+/first-administrator/\S+)")
        site.url = site.welcome.partition("first-administrator")[0]
        site.filler = Path(f"/proc/{site.process.pid}/root{disk}/filler")
        yield site


def test_people_can_still_read_and_are_told_why_they_cannot_save(site):
    teacher = Visitor()
    teacher.open(site.welcome)
    teacher.press("Create administrator", username="head", password1=PASSWORD, password2=PASSWORD)
    teacher.open(site.url)
    new_course = teacher.follow("New course").url
    course = teacher.press("Create course", name="Physics").url
    teacher.open(f"{site.url}tokens/")
    made = teacher.press("Make token", name="A script")
    secret = re.search(r"cies_[\w-]{43}", made.body.decode())[0]

    def rest(path, body=None):
        headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
        return Visitor().open(f"{site.url}api/v1/{path}", body, **headers)

    def set_assignment():
        [listed] = json.loads(rest("courses/").body)["results"]
        return rest(f"courses/{listed['id']}/assignments/", b'{"title": "Lenses"}')

    with suppress(OSError):
        site.filler.write_bytes(bytes(17 * 1024**2))
    # SQLite first uses up the room that its log already has.
    while rest("me/").status == 200 and (refusal := set_assignment()).status == 201:
        pass
    assert (refusal.status, FULL in json.loads(refusal.body)["detail"]) == (507, True)
    for _ in range(20):
        assert rest("me/").status == 200

    assert "Physics" in teacher.open(course).text
    assert teacher.open(course, **{"Accept-Language": "zh-hans"}).status == 200
    form = teacher.open(new_course)
    for page in (
        teacher.press("Create course", name="Optics"),
        Visitor().sign_in(site.url, "head").page,
    ):
        assert (page.status, FULL in page.text) == (507, True)

    site.filler.unlink()
    teacher.page = form
    assert "Optics" in teacher.press("Create course", name="Optics").text

"""`cies serve` as a process. Its model cache cannot be written, so it loads and fetches none."""

import os
import re
import signal
import socket
import stat
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.journeys.school import School
from tests.processes import CIES, Site, is_alive, run
from tests.visitor import PASSWORD, Visitor

NO_MODELS = {"CIES_MODELS": f"{os.devnull}/models"}
MEGABYTE = 1024**2


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    with School(tmp_path_factory.mktemp("serve") / "data", **NO_MODELS) as running:
        yield running


def refusal(*arguments):
    """The one line that a command prints as it exits with status 2."""
    done = run(*CIES, *arguments, **NO_MODELS)
    assert done.returncode == 2, done.stderr
    [line] = done.stderr.splitlines()
    return line


def head_of(site, path, **headers):
    connection = HTTPConnection("127.0.0.1", site.port)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        connection.close()
        return response


def test_help_loads_neither_django_nor_the_engine():
    done = run(sys.executable, "-X", "importtime", "-m", "cies_app.standalone", "--help")

    assert {"demo", "serve", "assess", "train"} <= set(done.stdout.split())
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"django", "torch", "onnxruntime", "av"}


def test_it_answers_with_safe_headers_and_no_debug_page(school):
    visitor = Visitor()

    assert visitor.open(f"{school.site.url}healthz").status == 200
    assert visitor.open(f"{school.site.url}static/cies/cies.css").status == 200
    page = visitor.open(f"{school.site.url}nowhere/")
    assert (page.status, "URLconf" in page.text) == (404, False)
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert page.headers["X-Content-Type-Options"] == "nosniff"
    assert head_of(school.site, "/", Host="elsewhere.example").status == 400
    assert "Enter as" not in visitor.open(school.site.url).text


def test_its_secret_and_data_are_for_its_owner_alone(school):
    data = school.site.data
    modes = [
        stat.S_IMODE((data / name).stat().st_mode) for name in ("", "secret_key", "site.sqlite3")
    ]

    assert modes == [0o700, 0o600, 0o600]
    assert school.site.query("PRAGMA journal_mode") == [("wal",)]


def test_the_first_administrators_link_works_once(school):
    link = school.site.printed(r"(http\S+/first-administrator/\S+)")

    assert school.teacher.open(f"{school.site.url}admin/").url.endswith("/admin/")
    assert Visitor().open(link).status == 404
    assert school.site.query("SELECT username FROM auth_user WHERE is_superuser") == [("head",)]


def test_a_student_changes_their_password_and_signs_out(school):
    name = school.new_class().add_student()
    student, new = Visitor().sign_in(school.site.url, name), "twelve pears in a row"
    student.follow("Password")
    student.press("Change password", old_password=PASSWORD, new_password1=new, new_password2=new)
    student.press("Sign out")

    assert "No account has this username" in student.sign_in(school.site.url, name).page.text
    assert "Physics" in student.sign_in(school.site.url, name, new).page.text


def test_without_models_a_hand_in_waits_with_all_its_attempts_and_still_plays(school, talk):
    physics = school.new_class()
    school.site.printed("(could not be prepared)")
    student = physics.new_student()
    receipt = student.hand_in(physics.assignment, talk).url

    school.site.wait_for(lambda: school.job(receipt, "playback")["state"] == "done")
    school.site.wait_for(lambda: school.job(receipt)["stage"] == "models_unavailable")

    assert (school.job(receipt)["state"], school.job(receipt)["attempts"]) == ("waiting", 0)
    assert "until the models can be fetched" in student.open(receipt).text
    assert student.open(f"{receipt}video/").status == 200


def test_a_large_body_that_nobody_reads_is_not_held_in_memory(school):
    def peak_bytes():
        status = Path(f"/proc/{school.site.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024

    before = peak_bytes()
    body = (bytes(MEGABYTE) for _ in range(300))
    length = {"Content-Length": 300 * MEGABYTE}

    assert Visitor().open(f"{school.site.url}nowhere/", body, **length).status == 404
    assert peak_bytes() - before < 50 * MEGABYTE


def test_a_data_folder_in_use_is_refused(school):
    assert "another CIES is running" in refusal("serve", "--data", school.site.data, "--port", 0)


def test_a_port_in_use_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = refusal("serve", "--data", tmp_path, "--port", port)

    assert f"127.0.0.1:{port}: cannot listen here (Address already in use)" in line


def test_a_data_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()

    assert "cannot keep data here" in refusal("serve", "--data", tmp_path / "file" / "data")


def test_the_demo_refuses_a_real_sites_folder_and_leaves_it_as_it_was(school):
    before = set(school.site.data.iterdir())

    assert "holds a real site" in refusal("demo", "--data", school.site.data)
    assert not any("demo" in path.name for path in set(school.site.data.iterdir()) - before)


def test_leaving_loopback_needs_the_public_address(tmp_path):
    assert "also give --url" in refusal("serve", "--data", tmp_path, "--host", "0.0.0.0")


def test_manage_runs_djangos_commands_on_the_same_site(school):
    count = "from django.contrib.auth.models import User; print(User.objects.get(pk=1))"
    shell = ("shell", "--no-imports", "-c", count)

    assert run(*CIES, "manage", "--data", school.site.data, *shell).stdout == "head\n"
    assert run(sys.executable, "manage.py", *shell, CIES_DATA=school.site.data).stdout == "head\n"


def test_behind_an_https_proxy_it_insists_on_https_and_ctrl_c_ends_it_quietly(tmp_path):
    public = {"Host": "videos.school.example"}
    options = ("--url", "https://videos.school.example")
    with Site(tmp_path / "data", *options, CIES_THEME=".", **NO_MODELS) as site:
        plain = head_of(site, "/accounts/sign-in/", **public)
        secure = head_of(site, "/accounts/sign-in/", **public, **{"X-Forwarded-Proto": "https"})
        theme = head_of(site, "/static/school/theme.css", **{"X-Forwarded-Proto": "https"})
        health = head_of(site, "/healthz")
        workers = site.workers()
        status = site.stop(signal.SIGINT)

    assert plain.headers["Location"] == "https://videos.school.example/accounts/sign-in/"
    assert "Secure" in secure.headers["Set-Cookie"]
    assert secure.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert (health.status, theme.status) == (200, 200)
    assert "https://videos.school.example/first-administrator/" in site.output
    assert (status, "Traceback" in site.output) == (0, False)
    assert not any(map(is_alive, workers))

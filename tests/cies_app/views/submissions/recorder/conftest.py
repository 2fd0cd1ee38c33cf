"""Chromium with synthetic talks as its camera and microphone."""

import pytest

from cies_app.standalone.demo.manifest import SAMPLES_FOLDER
from tests.browsers import share_session, watch
from tests.cies_app.classroom import signed_in, url
from tests.cies_app.views.submissions.recorder.chromium import INSECURE_HOST, Chromium
from tests.recordings import ffmpeg


@pytest.fixture(scope="module")
def with_devices(playwright, talk, tmp_path_factory):
    folder = tmp_path_factory.mktemp("devices")
    centred = SAMPLES_FOLDER / "bees.mp4"
    ffmpeg("-t", 3, "-i", centred, "-vf", "fps=10,scale=320:180", folder / "camera.y4m")
    ffmpeg("-i", talk, folder / "microphone.wav")
    with Chromium(
        playwright,
        folder / "profile",
        "--use-fake-device-for-media-stream",
        "--auto-accept-camera-and-microphone-capture",
        f"--use-file-for-fake-video-capture={folder / 'camera.y4m'}",
        f"--use-file-for-fake-audio-capture={folder / 'microphone.wav'}",
    ) as browser:
        yield browser


@pytest.fixture
def without_camera(playwright, tmp_path):
    flag = "--use-fake-device-for-media-stream=device-count=0"
    with Chromium(playwright, tmp_path / "profile", flag) as browser:
        yield browser


@pytest.fixture
def visit(with_devices, transactional_db, live_server, settings, student, assignment):
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, INSECURE_HOST]
    errors = []

    def visit(user=student, browser=with_devices, site=live_server.url):
        share_session(browser.context, signed_in(user), site)
        # On the insecure host, Chromium rightly complains of another policy.
        watch(page := browser.context.new_page(), errors, "Security Policy")
        page.goto(site + url("assignment", assignment))
        page.locator("[data-recorder]").wait_for()
        return page

    yield visit
    with_devices.close_tabs()
    assert not errors

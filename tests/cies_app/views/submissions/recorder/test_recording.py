import hashlib

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from cies_app.adapter import Role
from cies_app.models import Submission
from cies_app.services.enrolment.courses import roster
from grading.media.probe import probe
from tests.cies_app.classroom import person
from tests.cies_app.views.submissions.recorder.chromium import INSECURE_HOST, PATIENCE_MS
from tests.processes import wait_for

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, text):
    page.locator("[data-recorder]").get_by_text(text).wait_for()


def set_up(page, mode):
    page.get_by_role("radio", name=mode, exact=True).check()
    page.locator("[data-part=open]").click()


def kept(page):
    """The seconds of each take in the browser's storage."""
    return page.evaluate(
        """async () => {
          const shelf = await import("/static/cies/recorder/shelf.js");
          const { owner } = document.querySelector("[data-recorder]").dataset;
          return (await shelf.takesOf(owner)).map((take) => take.seconds);
        }"""
    )


def downloaded(page, path):
    link = page.get_by_role("link", name="Download")
    link.wait_for()
    page.context.new_cdp_session(page).send(
        "Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(path)}
    )
    link.click()
    file = path / link.get_attribute("download")
    wait_for(file.exists)
    return file


def handed_in(page):
    press(page, "Hand in this take")
    page.get_by_role("heading", name="Receipt").wait_for()
    return Submission.objects.get()


def test_a_take_outlasts_a_closed_tab_a_retake_and_a_failed_upload(visit, course, tmp_path):
    page = visit()
    page.context.grant_permissions(["camera", "microphone"])
    set_up(page, "Camera")
    [second] = page.get_by_label("Microphone in use").select_option(index=1)
    page.get_by_role("button", name="Start recording").wait_for()
    expect(page.get_by_label("Microphone in use")).to_have_value(second)
    for finding in ("The microphone hears you", "enough light", "in the middle of the picture"):
        says(page, finding)
    press(page, "Start recording")
    wait_for(lambda: sum(kept(page)) > 10)
    other_tab = visit()
    expect(other_tab.get_by_role("radio", name="Take 1")).to_have_count(0)
    other_tab.close()
    page.close()

    classmate = person("ada")
    roster().enrol(course, classmate, Role.STUDENT)
    expect(visit(classmate).get_by_role("radio", name="Take 1")).to_have_count(0)

    page = visit()
    says(page, "has kept what you recorded")
    player = page.get_by_label("The chosen take")
    wait_for(lambda: player.evaluate("video => video.duration < 600 && video.currentTime === 0"))
    recovered = downloaded(page, tmp_path)

    set_up(page, "Sound only")
    press(page, "Start recording")
    wait_for(lambda: len(kept(page)) == 2)
    press(page, "Stop")
    page.get_by_role("radio", name="Take 2").wait_for()
    assert not probe(downloaded(page, tmp_path)).has_video

    page.get_by_role("radio", name="Take 1").check()
    page.context.clear_cookies()
    press(page, "Hand in this take")
    says(page, "was not handed in")
    page = visit()
    page.get_by_role("radio", name="Take 1").check()
    submission = handed_in(page)
    assert submission.sha256 == hashlib.sha256(recovered.read_bytes()).hexdigest()
    found = probe(submission.original.path)
    assert (found.has_video, found.has_audio) == (True, True)
    assert found.seconds > 1
    assert len(kept(visit())) == 1
    page.context.clear_permissions()


def test_the_inset_moves_in_a_hidden_tab_until_sharing_is_stopped(visit, with_devices):
    slides = with_devices.context.new_page()
    slides.goto("data:text/html,<title>Slides</title><body bgcolor=green>")
    page = visit()
    set_up(page, "Screen and camera")
    page.evaluate(
        """() => {
          window.changes = [];
          const note = () => changes.push(performance.now() / 1000);
          document.querySelector("[data-part=start]").addEventListener("click", note);
          document.addEventListener("visibilitychange", note);
          window.paintedWhileHidden = 0;
          const { fillRect } = CanvasRenderingContext2D.prototype;
          CanvasRenderingContext2D.prototype.fillRect = function (...box) {
            paintedWhileHidden += document.hidden;
            fillRect.apply(this, box);
          };
        }"""
    )
    press(page, "Start recording")
    title = page.title()
    slides.bring_to_front()
    tabs = with_devices.leave_alone(seconds=11)
    page = tabs[title]
    started, hidden, shown = wait_for(lambda: page.evaluate("changes.length > 2 && changes"))
    # A throttled timer would paint once a second. The file has fewer frames on a busy machine.
    assert page.evaluate("paintedWhileHidden") > 2 * (shown - hidden)
    tabs["Slides"].close()
    expect(page.get_by_role("alert")).to_contain_text("Sharing was stopped", timeout=PATIENCE_MS)

    with av.open(handed_in(page).original.path) as recording:
        pictures = [
            frame.to_ndarray(format="rgb24", width=320, height=180).astype(int)
            for frame in recording.decode(video=0)
            if hidden < started + frame.time < shown
        ]
    # On a busy machine the shared tab's first picture comes late.
    assert any(picture[90, 160] == pytest.approx([0, 128, 0], abs=25) for picture in pictures)
    insets = np.array([picture[125:175, 225:315] for picture in pictures])
    assert np.ptp(insets, axis=0).max() > 15


def test_with_storage_full_the_take_is_still_whole_and_stops_at_the_limit(
    visit, settings, live_server
):
    settings.CIES = {**settings.CIES, "MAX_RECORDING_SECONDS": 14}
    page = visit(site=live_server.url.replace("localhost", "127.0.0.1"))
    quota = {"origin": page.evaluate("origin"), "quotaSize": 1}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    page.reload()
    set_up(page, "Sound only")
    press(page, "Start recording")
    says(page, "reached this site's limit")
    says(page, "storage is full")
    assert 9 < probe(handed_in(page).original.path).seconds <= 14


def test_each_obstacle_is_explained(visit, without_camera, live_server):
    page = visit(browser=without_camera)
    page.context.grant_permissions(["camera", "microphone"])
    set_up(page, "Camera")
    says(page, "No camera was found")

    refusal = {"permission": {"name": "microphone"}, "setting": "denied", "origin": live_server.url}
    page.context.new_cdp_session(page).send("Browser.setPermission", refusal)
    set_up(page, "Sound only")
    says(page, "blocked for this site")

    page = visit(site=live_server.url.replace("localhost", INSECURE_HOST))
    says(page, "only on secure")
    expect(page.get_by_role("button", name="Set up")).to_be_hidden()

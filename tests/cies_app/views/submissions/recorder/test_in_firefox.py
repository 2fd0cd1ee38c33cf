"""Firefox's own test pattern and tone stand in for a camera and a microphone."""

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import element_to_be_clickable
from selenium.webdriver.support.wait import WebDriverWait

from cies_app.models import Job, Submission
from cies_app.workers.job_runner import attempt_next
from grading.media.probe import probe
from tests.browsers import PATIENCE_MS
from tests.cies_app.classroom import assess, signed_in, url
from tests.firefox import firefox

pytestmark = pytest.mark.browser

DEVICES = {"media.navigator.streams.fake": True, "media.navigator.permission.disabled": True}
PLAYER = 'document.querySelector("[data-player] video")'
CLOCK = 'document.querySelector("[data-part=elapsed]").textContent'


@pytest.fixture
def site(transactional_db, live_server, settings):
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "127.0.0.1"]
    return live_server.url.replace("localhost", "127.0.0.1")


@pytest.fixture
def page(site, student, assignment, settings):
    name = settings.SESSION_COOKIE_NAME
    with firefox(DEVICES) as browser:
        browser.get(f"{site}/static/cies/cies.css")
        browser.add_cookie({"name": name, "value": signed_in(student).cookies[name].value})
        browser.get(site + url("assignment", assignment))
        yield browser


def until(page, condition):
    return WebDriverWait(page, PATIENCE_MS / 1000).until(condition)


def press(page, selector):
    until(page, element_to_be_clickable((By.CSS_SELECTOR, selector))).click()


def comes_true(page, script):
    until(page, lambda _: page.execute_script(script))


@pytest.mark.parametrize(("mode", "has_video"), [("camera", True), ("sound", False)])
def test_a_take_outlasts_a_reload_is_handed_in_and_plays(page, mode, has_video):
    press(page, f"[name=recorder-mode][value={mode}]")
    press(page, "[data-part=open]")
    press(page, "[data-part=start]")
    comes_true(page, f'return {CLOCK} >= "0:12"')
    press(page, "[data-part=stop]")
    until(page, element_to_be_clickable((By.CSS_SELECTOR, "[data-part=hand-in]")))
    page.refresh()
    take = 'document.querySelector("[data-part=playback]")'
    comes_true(page, f"return {take}.duration > 10 && {take}.duration < 600")
    press(page, "[data-part=hand-in]")
    page.find_element(By.XPATH, "//h2[normalize-space()='Receipt']")

    found = probe(Submission.objects.get().original.path)
    assert (found.has_video, found.has_audio) == (has_video, True)
    attempt_next(Job.Queue.PLAYBACK, "one")
    assert assess(Submission.objects.get()).playback_type.endswith("/mp4")

    page.refresh()
    comes_true(page, f"return {PLAYER}.readyState >= 2")
    page.execute_script(f"{PLAYER}.muted = true; {PLAYER}.currentTime = 8; return {PLAYER}.play()")
    comes_true(page, f"return {PLAYER}.currentTime > 8.5")
    assert page.execute_script(f"return {PLAYER}.videoWidth > 0") == has_video

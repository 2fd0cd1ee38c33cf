import re

import pytest
from playwright.sync_api import expect

from tests.journeys.school import TEACHER
from tests.processes import PATIENCE_SECONDS, wait_for
from tests.visitor import PASSWORD

pytestmark = pytest.mark.browser

PATIENCE_MS = PATIENCE_SECONDS * 1000
REASON = "You never name the <b>force</b>."


@pytest.fixture
def signed_in(school, browser):
    """Opens a page as that person. Any script error or blocked resource fails the test."""
    complaints = []

    def open_page(username):
        page = browser.new_context(viewport={"width": 1280, "height": 900}).new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
        page.goto(school.site.url)
        page.get_by_label("Username").fill(username)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert complaints == []


def video_comes_to(page, condition):
    """Playwright's own polling evaluates strings in the page, which the site's policy forbids."""
    video = page.locator("video")
    expect(video).to_be_visible(timeout=PATIENCE_MS)
    wait_for(lambda: video.evaluate(f"video => {condition}"))


def test_a_video_goes_from_upload_through_an_override_to_the_students_feedback(
    school, physics, signed_in, talk
):
    name = physics.add_student()
    student = signed_in(name)
    student.goto(physics.assignment)
    student.get_by_label("Your recording").set_input_files(talk)
    student.get_by_role("button", name="Hand in").click()
    expect(student.get_by_role("heading", name="With your teacher")).to_be_visible(
        timeout=PATIENCE_MS
    )
    assert not re.search("qualified", student.content(), re.IGNORECASE)

    teacher = signed_in(TEACHER)
    teacher.goto(physics.assignment)
    teacher.get_by_role("link", name=name).click()
    teacher.wait_for_url(student.url)
    assert teacher.locator("[data-verdict]").inner_text() == "Qualified"
    assert len(teacher.locator(".transcript").inner_text().split()) > 25

    video_comes_to(teacher, "video.videoWidth === 640")
    teacher.locator("video").evaluate("video => { video.muted = true; return video.play() }")
    video_comes_to(teacher, "video.currentTime > 0.5")
    teacher.locator("video").evaluate("video => video.pause()")
    timeline = teacher.get_by_label("Position in the recording")
    timeline.click(position={"x": timeline.bounding_box()["width"] * 0.75, "y": 10})
    video_comes_to(teacher, "Math.abs(video.currentTime - 18) < 1 && video.readyState >= 2")

    teacher.get_by_label("Override: Unqualified").check()
    teacher.get_by_label("Reason").fill(REASON)
    teacher.get_by_role("button", name="Save decision").click()
    release = teacher.get_by_role("button", name="Release to student")
    release.wait_for()
    student.reload()
    assert not re.search("qualified|never name", student.content(), re.IGNORECASE)

    release.click()
    teacher.get_by_text("The grade is released.").wait_for()
    student.reload()
    assert student.locator("[data-grade]").inner_text() == "Unqualified"
    assert student.get_by_text(REASON).is_visible()
    video_comes_to(student, "video.videoWidth === 640")
    assert not school.site.has_torch_loaded()

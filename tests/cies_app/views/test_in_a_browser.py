"""What the scripts and the stylesheet do, under the site's Content-Security-Policy."""

import shutil

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect, sync_playwright

from cies_app.models import Job, Submission
from tests.cies_app.classroom import DARK, assess, signed_in, url, waiting
from tests.recordings import require

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def visit(live_server, settings, monkeypatch):
    require(shutil.which("chromium"), "Chromium")
    # Playwright keeps an event loop in this thread, which Django would take for an async view.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    errors = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))

        def visit(user, address):
            name = settings.SESSION_COOKIE_NAME
            session = signed_in(user).cookies[name].value
            page.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
            page.goto(live_server.url + address)
            return page

        yield visit
    assert not errors


def test_a_student_uploads_and_follows_the_analysis(student, assignment, clip, visit):
    page = visit(student, url("assignment", assignment))
    essay = {"name": "talk.mp4", "mimeType": "video/mp4", "buffer": b"My essay.\n" * 100}
    page.get_by_label("Your recording").set_input_files(essay)
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("alert")).to_be_visible(timeout=30_000)
    page.get_by_label("Your recording").set_input_files(clip)
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("heading", name="Receipt")).to_be_visible(timeout=30_000)

    submission = Submission.objects.get()
    submission.playback_type = "video/mp4"
    submission.playback.save("playback.mp4", ContentFile(clip.read_bytes()))
    submission.move_to("analysing")
    Job.objects.filter(kind="analyse").update(progress=0.5)
    expect(page.get_by_role("progressbar", name="Being analysed")).to_have_js_property("value", 0.5)
    expect(page.locator("video")).to_be_visible()
    assess(submission)
    expect(page.get_by_text(DARK)).to_be_visible()


def test_the_timeline_seeks_by_pointer_and_keyboard(teacher, student, assignment, clip, visit):
    submission = assess(waiting(assignment, student, playback=clip.read_bytes()))
    page = visit(teacher, url("submission", submission))
    video, timeline = page.locator("video"), page.get_by_label("Position in the recording")
    expect(video).to_have_js_property("readyState", 4)

    def position():
        expect(video).to_have_js_property("seeking", False)
        return video.evaluate("video => video.currentTime")

    timeline.click(position={"x": timeline.bounding_box()["width"] * 0.75, "y": 10})
    assert position() == pytest.approx(15, abs=0.2)
    page.keyboard.press("ArrowLeft")
    assert position() == pytest.approx(10, abs=0.2)
    page.get_by_role("button", name="Play from 0:12").press("Enter")
    assert position() >= 12.5

    expect(page.get_by_label("Reason")).to_be_hidden()
    page.get_by_label("Override: Qualified").check()
    expect(page.get_by_label("Reason")).to_be_visible()


def test_no_page_scrolls_sideways_on_a_phone(teacher, student, course, assessed, visit):
    assignment = assessed.assignment
    assignment.title = "Pendulums" * 20
    assignment.save()
    for_both = [url("course", course), url("assignment", assignment), url("submission", assessed)]
    for_teacher = [url("people", course), url("model", course), url("edit_assignment", assignment)]
    for user, addresses in ((student, for_both), (teacher, for_both + for_teacher)):
        for address in addresses:
            page = visit(user, address)
            page.set_viewport_size({"width": 360, "height": 640})
            assert page.evaluate("document.documentElement.scrollWidth") == 360, address

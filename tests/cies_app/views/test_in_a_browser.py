"""What the scripts and the stylesheet do, under the site's Content-Security-Policy."""

import hashlib
import random

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from cies_app.models import Decision, Job, Submission, Upload
from tests.cies_app.classroom import DARK, assess, url, waiting
from tests.cies_app.tus_client import Tus

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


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
    quick = [{"code": "silent", "start": 0, "end": 20, "message": "Unmute the <b>microphone."}]
    Submission.objects.update(early_problems=quick)
    Job.objects.filter(kind="preview").update(state="done")
    expect(page.get_by_text("Unmute the <b>microphone.")).to_be_visible()
    expect(page.get_by_role("link", name="Record again")).to_be_visible()
    assess(submission)
    expect(page.get_by_text(DARK)).to_be_visible()
    expect(page.get_by_text("Unmute")).to_be_hidden()

    page.locator("track").evaluate("element => { element.track.mode = 'showing' }")
    expect(page.locator("track")).to_have_js_property("readyState", 2)
    cue = page.locator("track").evaluate("({ track }) => track.cues[0].getCueAsHTML().textContent")
    assert cue == "Pendulums <b>swing.</b>"


def test_an_upload_goes_on_after_a_dropped_connection_and_after_a_reload(
    student, assignment, clip, tmp_path, visit
):
    content = clip.read_bytes() + b"\0\0\0\0free" + random.Random(0).randbytes(12_000_000)
    (recording := tmp_path / "talk.mp4").write_bytes(content)
    page = visit(student, url("assignment", assignment))
    offsets, cut_before = [], {2, 4}

    def pass_or_cut(route):
        if route.request.method == "PATCH":
            offsets.append(int(route.request.headers["upload-offset"]))
            assert route.request.headers["upload-checksum"].startswith("sha256 ")
            if len(offsets) in cut_before:
                page.context.set_offline(True)
                return route.abort("connectionreset")
        return route.continue_()

    def hand_in():
        page.get_by_label("Your recording").set_input_files(recording)
        page.get_by_role("button", name="Hand in").click()

    page.route("**/uploads/*/", pass_or_cut)
    page.on("dialog", lambda leaving: leaving.accept())
    hand_in()
    expect(page.get_by_text("No connection.")).to_be_visible(timeout=60_000)
    page.context.set_offline(False)
    while len(offsets) < 4:
        page.wait_for_timeout(50)
    address = page.url
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(address)
    expect(page.get_by_text("talk.mp4 stopped at")).to_be_visible()
    hand_in()

    expect(page.get_by_text(hashlib.sha256(content).hexdigest())).to_be_visible(timeout=60_000)
    assert 0 == offsets[0] < offsets[1] == offsets[2] < offsets[3] == offsets[4]
    assert Upload.objects.get().submission == Submission.objects.get()


def test_an_unfinished_upload_can_be_discarded(student, assignment, visit, stored):
    Tus(student, assignment).create(100, filename="talk.mp4")
    page = visit(student, url("assignment", assignment))
    page.get_by_role("button", name="Discard talk.mp4").click()
    expect(page.get_by_text("talk.mp4")).to_be_hidden()
    assert (Upload.objects.count(), stored()) == (0, [])


def test_pages_take_the_browsers_time_zone(teacher, assignment, visit):
    page = visit(teacher, url("home"))
    developer = page.context.new_cdp_session(page)
    developer.send("Emulation.setTimezoneOverride", {"timezoneId": "America/Sao_Paulo"})
    page.reload()
    visit(teacher, url("edit_assignment", assignment))
    page.get_by_label("Due", exact=True).fill("2030-07-01T17:00")
    page.get_by_role("button", name="Save assignment").click()
    expect(page.get_by_text("Due July 1, 2030, 17:00 UTC-03")).to_be_visible()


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
    page.get_by_role("tab", name="Evidence").click()
    page.get_by_role("button", name="Play from 0:12").press("Enter")
    assert position() >= 12.5

    expect(page.get_by_label("Reason")).to_be_hidden()
    page.get_by_label("Override: Qualified").check()
    expect(page.get_by_label("Reason")).to_be_visible()


def test_a_decision_says_whether_the_recording_was_played(
    teacher, student, assignment, clip, visit
):
    submission = assess(waiting(assignment, student, playback=clip.read_bytes()))
    page = visit(teacher, url("submission", submission))
    page.get_by_role("button", name="Save decision").click()
    expect(page.locator("[data-decision]").get_by_text("Without watching")).to_be_visible()

    page.get_by_role("tab", name="Evidence").click()
    page.get_by_role("button", name="Play from 0:12").click()
    expect(page.locator("[name=played]")).to_have_value("true")
    page.get_by_text("Change the decision").click()
    page.get_by_label("Override: Qualified").check()
    page.get_by_role("button", name="Save decision").click()
    expect(page.get_by_text("Give a reason for this grade")).to_be_visible()
    page.get_by_label("Reason").fill("Slow, but clear.")
    page.get_by_role("button", name="Save decision").click()
    expect(page.locator("[data-decision]").get_by_text("After watching")).to_be_visible()
    assert [each.how for each in Decision.objects.order_by("pk")] == ["unwatched", "watched"]


def test_no_page_scrolls_sideways_on_a_phone(teacher, student, course, assessed, visit):
    assignment = assessed.assignment
    assignment.title = "Pendulums" * 20
    assignment.save()
    for_both = [url("course", course), url("assignment", assignment), url("submission", assessed)]
    for_teacher = [url("people", course), url("model", course), url("edit_assignment", assignment)]
    for_teacher += [url("extensions", assignment), url("hand_in_for", assignment)]
    for user, addresses in ((student, for_both), (teacher, for_both + for_teacher)):
        for address in addresses:
            page = visit(user, address)
            page.set_viewport_size({"width": 360, "height": 640})
            assert page.evaluate("document.documentElement.scrollWidth") == 360, address

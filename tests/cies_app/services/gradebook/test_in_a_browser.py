"""The gradebook, Home, the overview and the hand-in form, as people use them."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from cies_app.adapter import Role
from cies_app.services.assignments.assignments import Marking, Schedule, set_assignment
from grading.criteria import Criteria
from tests.accessibility import faults_of
from tests.cies_app.classroom import url
from tests.cies_app.points import talks
from tests.cies_app.services.totals import schemes
from tests.cies_app.views.desk.marking import joined

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

SMALL_PHONE = {"width": 360, "height": 640}


def test_a_teacher_sets_weights_and_excuses_with_second_thoughts(teacher, course, visit):
    work = schemes.work(schemes.talk(teacher, course, schemes.TYPED), "ada")
    schemes.give(teacher, work, "16", and_release=True)
    set_assignment(teacher, course, "Debate", schedule=Schedule(schemes.DUE))
    page = visit(teacher, url("course", course))
    page.get_by_role("link", name="Gradebook").click()
    total = page.locator("td.course-total")
    expect(total).to_have_text("40%")
    page.get_by_text("Change the weights").click()
    page.get_by_label("Talk").fill("75")
    page.get_by_label("Debate").fill("a quarter")
    page.keyboard.press("Enter")
    expect(page.get_by_text("is not a number")).to_be_visible()
    assert faults_of(page) == []
    page.get_by_label("Debate").fill("25%")
    page.keyboard.press("Enter")
    expect(total).to_have_text("60%")

    page.get_by_role("link", name="ada").click()
    page.get_by_role("button", name="Excuse from Talk").click()
    page.get_by_role("button", name="Undo the excusal from Talk").click()
    page.get_by_role("button", name="Excuse from Debate").click()
    page.get_by_role("link", name="Back to the gradebook").click()
    expect(total).to_have_text("80%")


def test_a_passage_plays_in_the_overview_and_stops_at_its_end(teacher, course, clip, visit):
    marking = Marking(blind_share=0)
    assignment = set_assignment(teacher, course, "Talk", criteria=talks.CRITERIA, marking=marking)
    for login, playback in (("ada", clip.read_bytes()), ("bo", b"no video")):
        student = joined(course, login, role=Role.STUDENT)
        talks.talk(assignment, student, "covered", "contradicted", "covered", playback=playback)
    page = visit(teacher, url("overview", course))
    page.get_by_role("link", name="Talk").click()
    page.get_by_role("link", name="Play 0:04 bo").click()
    expect(page.get_by_text("The video could not be loaded.")).to_be_visible()
    page.get_by_role("link", name="Play 0:04 ada").click()
    video = page.locator("video")
    expect(video).to_have_js_property("paused", False)
    expect(video).to_have_js_property("paused", True)
    start, end = video.evaluate("video => [video.played.start(0), video.played.end(0)]")
    assert start == pytest.approx(3.7, abs=0.1)
    assert 6.5 <= end < 19
    page.set_viewport_size(SMALL_PHONE)
    assert faults_of(page) == []


@pytest.mark.parametrize("text", ["", "Read these words aloud, at your own pace. " * 12])
def test_the_hand_in_form_is_on_a_small_phones_first_screen(teacher, course, student, visit, text):
    title = "Explain how a pendulum keeps time, in your own words"
    schedule = Schedule(timezone.now() - timedelta(hours=1), timezone.now() + timedelta(days=2), 3)
    criteria = replace(Criteria(), text=text.strip())
    set_assignment(teacher, course, title, "Say what you measured. " * 80, criteria, schedule)
    page = visit(student, url("home"))
    page.set_viewport_size(SMALL_PHONE)
    page.get_by_role("link", name=title).click()
    for part in ("input[type=file]", "[data-upload] [data-send]", ".in-brief"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= SMALL_PHONE["height"], part
    page.get_by_role("link", name="Read the task").click()
    expect(page.get_by_role("heading", name="Instructions")).to_be_in_viewport()

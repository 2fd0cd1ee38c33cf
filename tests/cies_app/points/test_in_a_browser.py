"""Ticking at the desk, and writing points on the form, in Chromium."""

import pytest
from playwright.sync_api import expect

from cies_app.models import Assignment, Decision, Tick
from tests.accessibility import PHONE, faults_of
from tests.cies_app.classroom import url
from tests.cies_app.points.talks import SAID, talk
from tests.cies_app.views.desk.test_in_a_browser import press, showing, video_comes_to

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def desk(tab, visit, teacher, assignment, student, clip):
    work = talk(assignment, student, "covered", "missing", "unsure", playback=clip.read_bytes())
    tab.set_viewport_size({"width": 1366, "height": 768})
    return showing(visit(teacher, url("submission", work)), work)


def ticks():
    return dict(Tick.objects.values_list("key", "status"))


def test_a_teacher_ticks_by_keyboard_thinks_again_and_saves(desk):
    points, verdict = desk.locator("[data-points]"), desk.locator("[data-verdict]")
    press(desk, "f")
    desk.keyboard.type("Well tried.")
    # The first key only turns to a point, whose passage plays and then stops.
    press(desk, "Escape", "y")
    video_comes_to(desk, "video.paused && video.currentTime > 2.5 && video.currentTime < 4")
    assert ticks() == {}
    press(desk, "Enter", "y", "Enter")
    expect(points).to_contain_text("2 of 4 ticked")
    expect(verdict).to_have_text("Qualified")
    assert ticks() == {"length": "covered", "mass": "covered"}

    expect(desk.locator("[data-desk][data-ready]")).to_be_visible()
    press(desk, "u")
    expect(verdict).to_have_text("Unqualified")
    expect(desk.locator("[data-desk][data-ready] #point-mass")).to_be_focused()
    desk.locator("video").evaluate("video => { video.pause(); video.currentTime = 13; }")
    press(desk, "i")
    expect(desk.locator("#point-mass > .passage")).to_contain_text(SAID[3])
    expect(desk.locator("[data-desk][data-ready] [data-verdict]")).to_have_text("Qualified")
    assert faults_of(desk) == []

    press(desk, ".", "x", "a", "Enter")
    expect(desk.get_by_text("Saved, and ready to release")).to_be_visible()
    decision = Decision.objects.get()
    assert (decision.grade, decision.comment) == ("qualified", "Well tried.")
    assert ticks() == {"length": "covered", "mass": "covered", "gravity": "missing"}


def test_a_double_click_is_one_tick_and_a_lost_tick_is_told(desk):
    row = desk.locator("#point-gravity")
    row.get_by_role("button", name="Not made").dblclick()
    expect(row).to_contain_text("Ticked by you")
    assert ticks() == {"gravity": "missing"}
    desk.route("**/tick/", lambda route: route.abort())
    row.get_by_role("button", name="Undo").click()
    expect(desk.locator("[data-trouble]")).to_contain_text("a tick may not be saved")
    desk.set_viewport_size(PHONE)
    assert faults_of(desk) == []


def test_points_are_proposed_and_enter_still_saves_the_form(visit, teacher, course):
    page = visit(teacher, url("new_assignment", course))
    page.get_by_text("Propose points from a model answer").click()
    page.get_by_label("Model answer").fill("Cracks grow with each cycle. Steel has a limit.")
    page.get_by_role("button", name="Propose points").click()
    expect(page.get_by_label("Add points")).to_be_focused()
    page.get_by_label("Title").fill("Fatigue")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The assignment is open")).to_be_visible()
    assert len(Assignment.objects.get().current_criteria().criteria.points) == 2

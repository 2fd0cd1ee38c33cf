"""The desk on small screens with a long rubric, and what its keys say when they cannot act."""

from dataclasses import replace
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from cies_app.scheme import RubricRow, Scheme
from cies_app.services.marking import comments
from cies_app.views.player.timeline import timeline_of
from grading import assessment as engine
from tests.accessibility import faults_of
from tests.cies_app.by_point.talks import talk, water_cycle
from tests.cies_app.classroom import RESULT, SLIDES, signed_in, url
from tests.cies_app.services.totals.schemes import numbers
from tests.cies_app.views.desk.marking import change, handed_in, lanes
from tests.cies_app.views.desk.test_in_a_browser import press, showing

TITLES = ("Content", "Structure", "Evidence", "Language", "Delivery", "Slides", "Timing", "Sources")
LEVELS = ("Poor", "Fair", "Good", "Excellent")
DESCRIPTIONS = tuple(f"What it takes to be {each.lower()} here." for each in LEVELS)
LONG = Scheme(
    rubric=tuple(RubricRow(t, LEVELS, DESCRIPTIONS, points=numbers(0, 2, 4, 5)) for t in TITLES),
    max_points=Decimal(40),
)
SCREENS = ((1024, 600), (1200, 610), (1280, 800), (1366, 650), (1920, 1080))
MET = tuple(engine.Check(name, 1, 0, 2, True, f"Zq{name} is fine.") for name in ("pace", "pauses"))
EVIDENCE = {
    "slides": SLIDES,
    "checks": MET,
    "reasons": tuple(each.message for each in MET),
    "timeline": lanes(speech=(0.8,) * 240, words_per_minute=(140.0,) * 240, slide_changes=(9, 90)),
}
# Each control that the Save buttons meet, or that is under something else once it is scrolled to.
COVERED = """() => {
    const send = document.querySelector(".send");
    const kinds = ".marking :is(a, button, input, textarea, summary)";
    const controls = [...document.querySelectorAll(kinds)];
    const meetsSend = (control) => {
        const [a, b] = [control, send].map((each) => each.getBoundingClientRect());
        const meet = a.bottom > b.top && a.top < b.bottom && a.right > b.left && a.left < b.right;
        return meet && !send.contains(control);
    };
    const isCovered = (control) => {
        control.scrollIntoView({ block: "nearest", behavior: "instant" });
        const { x, y, width, height } = control.getClientRects()[0];
        const onTop = (down) => document.elementFromPoint(x + width / 2, y + down * height);
        return [0.2, 0.8].some((down) => !control.contains(onTop(down)));
    };
    const shown = controls.filter((each) => each.checkVisibility());
    return [...shown.filter(meetsSend), ...shown.filter(isCovered)].map((each) => each.outerHTML);
}"""


def in_a_browser(test):
    for mark in (pytest.mark.browser, pytest.mark.slow, pytest.mark.django_db(transaction=True)):
        test = mark(test)
    return test


@in_a_browser
def test_nothing_is_hidden_on_a_small_screen_with_eight_rows(teacher, course, clip, visit):
    assignment = water_cycle(teacher, course, LONG)
    work = talk(assignment, "a", "missing", "unsure", playback=clip.read_bytes(), **EVIDENCE)
    comments.add_comment(teacher, work, 12, "Name a source.")
    page = showing(visit(teacher, url("submission", work)), work)
    press(page, "r", *"12121212")
    expect(page.locator("[data-sum]")).to_have_text("36/40")
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(COVERED) == [], (width, height)
        tops = page.get_by_role("tab").evaluate_all("tabs => tabs.map((tab) => tab.offsetTop)")
        assert (len(tops), len(set(tops))) == (5, 1)
        tabs = page.get_by_role("tablist")
        assert tabs.evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")
        # The whole form is in sight at once, from its first row to its last button.
        page.locator(".decision").evaluate("form => form.scrollIntoView({ block: 'center' })")
        expect(page.locator(".decision")).to_be_in_viewport(ratio=1, timeout=5000)
    assert faults_of(page) == []


@in_a_browser
def test_sound_alone_has_its_transcript_beside_it_and_keys_say_why_not(
    teacher, assignment, clip, visit
):
    media = replace(RESULT.media, has_video=False)
    work = change(
        handed_in(assignment, "a", clip.read_bytes(), media=media), playback_type="audio/mp4"
    )
    page = showing(visit(teacher, url("submission", work)), work)
    expect(page.locator(".watching .transcript")).to_be_in_viewport()
    expect(page.locator(".lane-speech")).to_be_hidden()
    page.get_by_label("Show delivery").check()
    expect(page.locator(".lane-speech")).to_be_visible()
    press(page, "Escape")
    causes = {
        "Enter": "Press A or a digit first",
        "7": "No grade or level has this number",
        "n": "Nothing else is waiting",
        "p": "no saved grade",
        "y": "no points to make",
        "z": "no picture",
        "o": "No slides",
    }
    for key, cause in causes.items():
        press(page, key)
        expect(page.locator("[data-why-not]")).to_contain_text(cause)
    assert faults_of(page) == []
    press(page, "t")
    expect(page.locator("[data-why-not]")).to_be_empty()


def test_met_delivery_checks_are_folded_and_points_are_on_the_timeline(teacher, course):
    work = talk(water_cycle(teacher, course), "a", "missing", "unsure", "contradicted", **EVIDENCE)
    page = signed_in(teacher).get(url("submission", work))
    assert "2 delivery checks are met" in page.text
    assert not any("Zq" in each for each in page.context["reasons"])
    (lane,) = (each for each in page.context["timeline"].lanes if each.name == "points")
    assert {tone: path.count("M") for tone, path in lane.paths.items()} == {
        "caution": 1,
        "poor": 1,
        "good": 2,
    }
    page = signed_in(teacher).get(url("submission", change(work, blind=True)))
    assert [each.paths for each in page.context["timeline"].lanes if each.name == "points"] == [{}]


@pytest.mark.parametrize(
    ("seconds", "times"), [(21, [0, 5, 10, 15, 21]), (490, [0, 120, 240, 360, 490]), (3, [0, 3])]
)
def test_the_scale_has_round_times_and_the_length(seconds, times):
    timeline = timeline_of(replace(RESULT, media=replace(RESULT.media, seconds=seconds)))
    assert [time for time, _ in timeline.ticks] == times

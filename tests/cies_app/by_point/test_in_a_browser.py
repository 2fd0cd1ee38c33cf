"""Marking by point in Chromium, as a teacher would. Run with `-s` for the keys and the seconds."""

from collections import Counter
from decimal import Decimal
from io import BytesIO
from random import Random

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from cies_app.models import RowLevel, Tick
from cies_app.services.by_point import steps
from tests.accessibility import PHONE, faults_of
from tests.cies_app.by_point.talks import CONTENT, DELIVERY, POINTS, SECONDS, talk
from tests.cies_app.by_point.test_marking import FIRST, address
from tests.cies_app.classroom import signed_in, url
from tests.cies_app.views.desk.test_in_a_browser import press, showing
from tests.processes import wait_for

pytestmark = [pytest.mark.browser, pytest.mark.slow, pytest.mark.django_db(transaction=True)]

# The test listens to each passage to its end, but as fast as the browser can play.
HURRY = """addEventListener("play", ({ target }) => (target.playbackRate = 16), true)"""
# It takes a moment over each step, or its key would pass for a double press.
LISTEN = """async () => {
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    await pause(320);
    const stage = document.querySelector("[data-stage]");
    const video = stage.querySelector("video");
    const step = document.querySelector("[data-step]:not(.away)");
    const plays = video && !step.querySelector("[data-counted]");
    for (let n = 0; plays && !stage.matches("[data-heard]") && n < 5000; n++) await pause(20);
    const members = [...step?.querySelectorAll("[data-member]") ?? []];
    const ranges = video?.played ?? [];
    const played = Array.from(ranges, (_, n) => ranges.end(n) - ranges.start(n));
    return {
        members: members.map((each) => each.dataset.member),
        proposed: step?.dataset.proposed,
        seconds: played.reduce((sum, each) => sum + each, 0),
    };
}"""
TWICE = """key => [1, 2].forEach(() =>
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })))"""


def listen(page):
    return page.evaluate(LISTEN)


def opened(page, part):
    page.wait_for_url(f"**/{part.key}/")
    expect(page.locator("[data-by-point][data-ready]")).to_be_visible()
    return page


def ticks():
    return {str(each.submission_id): each.status for each in Tick.objects.all()}


def test_a_class_is_marked_by_keyboard_in_few_keys_and_the_gradebook_agrees(
    teacher, course, assignment, film, tab, visit
):
    chance, work, truth = Random(18), {}, {}
    for number in range(20):
        said = chance.choices(["covered", "missing", "unsure"], [6, 2, 2], k=5)
        ways = chance.choices([0, 1], k=5)
        submission = talk(assignment, f"s{number:02}", *said, ways=ways, playback=film)
        made = [chance.random() < 0.5 if each == "unsure" else each == "covered" for each in said]
        work[str(submission.pk)] = submission
        truth[str(submission.pk)] = dict(zip(POINTS, made, strict=True)) | {
            CONTENT: (0, 0, 0, 1, 1, 2)[sum(made)],
            DELIVERY: chance.randrange(3),
        }
    # A key that answers for a group counts in full for each of its members.
    keys, seconds, between = Counter(), Counter(), []

    def go_on(*pressed):
        press(page, *pressed)
        between.extend(pressed)

    tab.add_init_script(HURRY)
    page = visit(teacher, url("by_point", assignment))
    expect(page.get_by_role("link", name="Start marking")).to_be_focused()
    go_on("Enter")
    for part in (*POINTS, CONTENT, DELIVERY):
        opened(page, part)
        while members := (step := listen(page))["members"]:
            (right,) = {truth[each][part] for each in members}
            chosen = ("y" if right else "x") if part in POINTS else str(3 - right)
            press(page, "Enter" if step["proposed"] else chosen)
            keys.update(members)
            seconds[members[0]] += step["seconds"]
        go_on("Enter")
    expect(page.get_by_role("link", name="See the totals")).to_be_focused()
    go_on("Tab", "Enter")
    at_desk = {}
    for key, submission in work.items():
        total = showing(page, submission).locator("[data-sum]").inner_text()
        at_desk[submission.student.username] = Decimal(total.partition("/")[0])
        press(page, "a", "Shift+Enter")
        keys[key] += 3
    expect(page.get_by_text("Nothing else is waiting for you.")).to_be_visible()

    file = signed_in(teacher).get(url("grades_file", course), {"as": "xlsx"}).getvalue()
    _, *rows = load_workbook(BytesIO(file)).active.values
    in_gradebook = {row[1]: Decimal(str(row[4])) for row in rows}
    meant = {
        work[key].student.username: sum(row.points[each[row]] for row in (CONTENT, DELIVERY))
        for key, each in truth.items()
    }
    assert in_gradebook == at_desk == meant
    for key, submission in work.items():
        keys[key] += len(between) / len(work)
        print(f"{submission.student.username}: {keys[key]} keys, {seconds[key]:.0f} of {SECONDS} s")
    assert max(keys.values()) <= 12
    assert 14 < min(seconds.values()) <= max(seconds.values()) <= SECONDS / 4


def test_double_presses_second_thoughts_and_a_lost_connection(
    teacher, assignment, film, tab, visit
):
    unsure = str(talk(assignment, "a", "unsure", playback=film).pk)
    for name in "bcd":
        talk(assignment, name, playback=film)
    tab.add_init_script(HURRY)
    page = opened(visit(teacher, address(assignment, FIRST)), FIRST)
    said = page.locator("[data-said]")
    for key, why in (("u", "no answer"), ("Enter", "proposes nothing"), ("o", "not in a group")):
        press(page, key)
        expect(said).to_contain_text(why)
    page.evaluate(TWICE, "y")
    expect(said).to_contain_text("double press")
    press(page, "u")
    assert listen(page)["members"] == [unsure]
    press(page, "w")
    first, second, third = listen(page)["members"]
    assert faults_of(page) == []

    press(page, "ArrowDown", "o", "Enter")
    assert listen(page)["members"] == [second]
    wait_for(lambda: len(ticks()) == 3)
    page.context.set_offline(True)
    press(page, "x")
    expect(page.get_by_role("alert")).to_contain_text("Not saved: Pupil")
    page.context.set_offline(False)
    assert listen(page)["members"] == [second]
    press(page, "x", ",")
    listen(page)
    press(page, "w", "u", "q")
    expect(page.get_by_role("link", name="Start marking")).to_be_visible()
    assert ticks() == {
        unsure: "contradicted",
        first: "covered",
        second: "missing",
        third: "covered",
    }


def test_a_longer_class_goes_on_without_a_break_and_skipped_work_is_offered_again(
    teacher, assignment, film, tab, visit, monkeypatch
):
    monkeypatch.setattr(steps, "EXCERPTS_AT_ONCE", 3)
    skipped, *others = [str(talk(assignment, name, playback=film).pk) for name in "abcde"]
    tab.add_init_script(HURRY)
    tab.set_viewport_size(PHONE)
    page = opened(visit(teacher, address(assignment, DELIVERY)), DELIVERY)
    assert faults_of(page) == []
    press(page, ".")
    for key in others:
        expect(page.locator(f'[data-member="{key}"]')).to_be_visible()
        listen(page)
        press(page, "1")
    expect(page.get_by_text("1 left")).to_be_visible()
    page.get_by_role("link", name="Go through the ones that are left").click()
    expect(page.locator(f'[data-member="{skipped}"]')).to_be_visible()
    given = RowLevel.objects.values_list("submission", "level", "played")
    assert [(str(key), *rest) for key, *rest in given] == [(key, "Fluent", True) for key in others]

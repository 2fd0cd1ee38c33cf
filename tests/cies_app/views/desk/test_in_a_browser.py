"""The desk's scripts in Chromium, under the site's Content-Security-Policy."""

import pytest
from playwright.sync_api import expect

from cies_app.models import AuditEntry, Comment, Decision
from cies_app.services.marking import comment_bank, comments
from grading import assessment as engine
from tests.accessibility import PHONE, faults_of
from tests.cies_app.classroom import assess, decide, url
from tests.cies_app.views.desk.marking import (
    CONTENT,
    DELIVERY,
    PROPOSALS,
    SCHEME,
    change,
    give_scheme,
    handed_in,
    lanes,
    mark,
)
from tests.processes import wait_for
from tests.recordings import ffmpeg

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

SECONDS = 100
TALK = {
    "media": engine.Media(SECONDS, 160, 90, has_video=True, has_audio=True),
    "transcript": tuple(
        engine.Word(word, start, start + 2)
        for start, word in zip(range(0, 99, 3), ["Café", "prices.", "Tea."] * 11, strict=True)
    ),
    "moments": (engine.Moment("long_pause", 40, 70, "You pause for 30 seconds."),),
    "timeline": lanes(speech=(1.0,) * 40 + (0.0,) * 30 + (1.0,) * 30, slide_changes=(30, 75)),
    "influences": (engine.Influence("sound", 20, 30, -1.5),),
    "channel_effects": {"sound": -1.5, "picture": 0.4},
    "look_closely": ("doubtful",),
}


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """A synthetic test pattern, as long as `TALK` says."""
    path = tmp_path_factory.mktemp("film") / "film.mp4"
    pattern = ("-f", "lavfi", "-i", "testsrc=size=160x90:rate=2", "-t", SECONDS, "-g", 4)
    ffmpeg(*pattern, "-pix_fmt", "yuv420p", "-movflags", "+faststart", path)
    return path.read_bytes()


@pytest.fixture
def open_desk(tab, visit):
    tab.set_viewport_size({"width": 1440, "height": 900})
    return lambda user, submission: showing(visit(user, url("submission", submission)), submission)


def showing(page, submission):
    expect(page.locator(f'[data-desk="{submission.pk}"][data-ready]')).to_be_visible()
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def video_comes_to(page, condition):
    wait_for(lambda: page.locator("video").evaluate(f"video => {condition}"))


def stored(page):
    """What the browser keeps, once the writes that are under way have ended."""
    return page.evaluate(
        """async () => {
            const { vault } = await import("/static/cies/desk/vault.js");
            await vault("0".repeat(64), "none").read();
            return Object.values(localStorage).join();
        }"""
    )


def test_twenty_submissions_are_marked_by_keyboard_alone(teacher, assignment, film, open_desk):
    verdicts = ["qualified", "unqualified"] * 10
    work = [
        change(handed_in(assignment, f"s{number:02}", film, verdict=verdict), blind=number == 12)
        for number, verdict in enumerate(verdicts)
    ]
    page = open_desk(teacher, work[0])
    for number, submission in enumerate(work):
        expect(showing(page, submission).get_by_text(f"{20 - number} left to mark")).to_be_visible()
        if number == 5:
            press(page, "1")
            page.keyboard.type("Slow, and clear.")
            press(page, "Control+Enter")
        elif number == 12:
            press(page, "2", "Enter")
        elif number == 15:
            press(page, "a", "Shift+Enter")
        else:
            press(page, "a", "Enter")
    expect(page.get_by_text("Nothing else is waiting for you.")).to_be_visible()

    verdicts[5], verdicts[12] = "qualified", "unqualified"
    decisions = list(Decision.objects.order_by("pk"))
    assert [each.submission for each in decisions] == work
    assert [each.grade for each in decisions] == verdicts
    assert {n: each.reason for n, each in enumerate(decisions) if each.reason} == {
        5: "Slow, and clear."
    }
    assert [n for n, each in enumerate(decisions) if each.how == "blind"] == [12]
    assert [n for n, each in enumerate(decisions) if each.submission.state == "released"] == [15]


def test_a_held_key_decides_one_student_whose_successor_is_preloaded(
    teacher, assignment, film, open_desk
):
    give_scheme(assignment, SCHEME)
    first, second, third = (handed_in(assignment, name, film, levels=PROPOSALS) for name in "abc")
    page = open_desk(teacher, first)
    page.evaluate(
        """() => {
            const create = document.createElement.bind(document);
            document.createElement = (tag) =>
                tag === "video" ? (window.ahead = create(tag)) : create(tag);
        }"""
    )
    press(page, "r", "1", "2")
    page.keyboard.down("Enter")
    showing(page, second)
    for _ in range(3):
        page.keyboard.down("Enter")
    press(page, "a")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    wait_for(lambda: page.evaluate("window.ahead?.readyState === 4"))
    page.evaluate("window.ahead.dataset.fetchedAhead = 'yes'")
    press(page, "n")
    showing(page, third)
    assert (
        page.locator("video").evaluate("video => video.dataset.fetchedAhead && video.readyState")
        == 4
    )
    decision = Decision.objects.get()
    assert (decision.submission, decision.level_name) == (first, "D")
    assert decision.rubric == {CONTENT.key: 2, DELIVERY.key: 1}
    page.go_back()
    showing(page, second)


def test_typed_text_survives_and_stays_with_its_student_and_its_teacher(
    teacher, colleague, assignment, film, open_desk
):
    first, second = (handed_in(assignment, name, film) for name in "ab")
    page = open_desk(teacher, first)
    feedback, typed = page.get_by_label("Comment for the student"), "an idea 1 讲得很好"
    press(page, "f")
    page.keyboard.type(typed)
    press(page, "Escape", "n")
    showing(page, second)
    expect(feedback).to_have_value("")
    assert "nonce" in stored(page)
    assert "an idea" not in page.evaluate(
        "Object.values(localStorage).map(each => atob(JSON.parse(each).text)).join()"
    )
    open_desk(colleague, first)
    expect(feedback).to_have_value("")
    open_desk(teacher, first)
    expect(feedback).to_have_value(typed)
    with page.context.new_page() as second_tab:
        second_tab.goto(page.url)
        showing(second_tab, first).get_by_role("button", name="Discard").click()
        stored(second_tab)
        wait_for(lambda: "nonce" in stored(second_tab))

    page.context.set_offline(True)
    press(page, "a", "Enter")
    expect(page.get_by_text("could not be reached")).to_be_visible()
    page.context.set_offline(False)
    decide(colleague, first, "qualified", reason="Good enough.")
    press(page, "Enter")
    expect(page.get_by_text("A decision was saved since")).to_be_visible()
    expect(feedback).to_have_value(typed)
    showing(page, first).reload()
    expect(feedback).to_have_value(typed)

    def lose_the_answer(route):
        route.fetch(max_redirects=0)
        route.abort()

    showing(page, first).route(page.url, lose_the_answer, times=1)
    press(page, "a", "f", "Control+Enter")
    expect(page.get_by_text("could not be reached")).to_be_visible()
    press(page, "Control+Enter")
    showing(page, second)
    assert [each.comment for each in Decision.objects.order_by("pk")] == ["", typed]
    assert "nonce" not in stored(page)


def test_a_timed_comment_holds_the_video_and_can_be_kept_edited_and_deleted(
    teacher, assignment, film, open_desk
):
    submission = handed_in(assignment, "a", film, **TALK)
    page = open_desk(teacher, submission)
    box, listed = page.get_by_label("New timed comment"), page.locator(".comments li .typed")
    video_comes_to(page, "video.readyState >= 2")
    press(page, "l", "k")
    video_comes_to(page, "!video.paused && video.currentTime > 10")
    press(page, "c")
    video_comes_to(page, "video.paused")
    at = page.locator("video").evaluate("video => video.currentTime")
    page.keyboard.type("Name <b>a source</b>.")
    box.dispatch_event("keydown", {"key": "Enter", "ctrlKey": True, "isComposing": True})
    expect(page.locator("[data-desk]")).not_to_have_attribute("aria-busy", "true")
    press(page, "Escape", "a", "Enter")
    expect(page.get_by_text("A timed comment is not saved yet.")).to_be_visible()
    assert not Comment.objects.exists()
    press(page, "Control+Enter")
    expect(listed).to_have_text("Name <b>a source</b>.")
    expect(page.locator(".lane-comments")).to_be_visible()
    video_comes_to(page, "!video.paused")
    assert Comment.objects.get().seconds == pytest.approx(at, abs=1)

    page.get_by_role("button", name="Keep").press("Enter")
    expect(page.get_by_text("Comment bank (1)")).to_be_visible()
    page.get_by_text("Edit", exact=True).press("Enter")
    page.get_by_label("Text of the comment").fill("Reworded.")
    press(page, "Control+Enter")
    expect(listed).to_have_text("Reworded.")
    page.get_by_text("Edit", exact=True).press("Enter")
    page.get_by_role("button", name="Delete").press("Enter")
    expect(listed).to_have_count(0)

    press(page, "d")
    expect(page.get_by_label("Comment for the student")).not_to_be_empty()
    press(page, "Escape", "b", "Enter", "Control+Enter")
    expect(page.get_by_text("Saved, and ready to release.")).to_be_visible()
    decision = Decision.objects.get()
    assert decision.comment.endswith("Pace: 61 is under 80. Name <b>a source</b>.")
    assert decision.how == "watched"
    wait_for(AuditEntry.objects.filter(action="viewed_video").exists)


def test_the_player_skips_follows_searches_and_remembers(teacher, assignment, film, open_desk):
    submission = handed_in(assignment, "a", film, **TALK)
    page = open_desk(teacher, submission)
    video = page.locator("video")
    expect(page.locator(".filmstrip canvas")).to_have_count(3)

    def was_played(second):
        ranges = "({ played: p }) => Array.from(p, (_, n) => [p.start(n), p.end(n)])"
        return any(start <= second <= end for start, end in video.evaluate(ranges))

    press(page, "m", "k", "]")
    expect(page.get_by_text("2 / 6 · A stretch that the model scores low")).to_be_visible()
    video.evaluate("video => { video.currentTime = 29.9; video.play() }")
    video_comes_to(page, "video.currentTime >= 38")
    assert not was_played(35)
    video.evaluate("video => { video.pause(); video.currentTime = 35 }")
    expect(page.get_by_role("button", name="Key moments")).to_have_attribute(
        "aria-pressed", "false"
    )

    press(page, *"++++++", "v", "s", "[")
    video_comes_to(page, "video.currentTime === 30")
    expect(page.locator(".transcript [aria-current]")).to_contain_text("0:27")
    press(page, "l", " ")
    video_comes_to(page, "video.currentTime > 70")
    assert not was_played(55)
    press(page, "k", "/")
    page.keyboard.type("cafe p")
    expect(page.get_by_text("Lines found: 11")).to_be_visible()
    expect(page.locator(".transcript li:visible")).to_have_count(11)

    press(page, "Escape", "?")
    page.get_by_label("Use single-key shortcuts").uncheck()
    page.reload()
    press(showing(page, submission), "k", "1", "-")
    assert video.evaluate("v => [v.playbackRate, v.paused, v.textTracks[0].mode]") == [
        *(3, True, "showing")
    ]
    expect(page.get_by_label("Confirm: Unqualified")).to_be_checked()


def test_the_desk_fits_its_screen_and_meets_wcag(teacher, colleague, assignment, film, open_desk):
    give_scheme(change(assignment, double_marking=True), SCHEME)
    submission = assess(handed_in(assignment, "a", film), **TALK, levels=PROPOSALS)
    comments.add_comment(teacher, submission, 12, "Name a source.")
    comment_bank.keep(teacher, "Name a source.")
    mark(teacher, submission, level=1, rubric={CONTENT.key: 1}, comment="Too slow.")
    mark(colleague, submission, "qualified", level=2, reason="Clear.")
    page = open_desk(teacher, submission)
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(size) == [1440, 900]
    expect(page.get_by_role("button", name="Save and next")).to_be_in_viewport(ratio=1)

    press(page, "e", "b")
    assert faults_of(page) == []
    page.set_viewport_size(PHONE)
    for key in "h?":
        press(page, key)
        assert faults_of(page) == []

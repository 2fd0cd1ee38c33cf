"""A teacher drafts, speaks and sets an assignment in Chromium, with a synthetic microphone."""

import pytest
from playwright.sync_api import expect

from cies_app.models import Assignment, Comment, Decision, Job
from cies_app.services.recordings import spoken_comments
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.runtime.engine import engine_of
from tests.accessibility import PHONE, faults_of
from tests.browsers import launch
from tests.cies_app.classroom import url
from tests.cies_app.feedback.voices import voice_of
from tests.cies_app.points.talks import SAID, share, talk

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture(scope="module")
def browser(playwright, tmp_path_factory):
    voice = voice_of("why-the-seasons-change", tmp_path_factory.mktemp("voice") / "voice.wav")
    with launch(
        playwright,
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-audio-capture={voice}",
    ) as chromium:
        yield chromium
    engine_of(Job.Queue.PREVIEW.value).stop()


@pytest.fixture
def fluent(assignment, student, clip):
    return talk(assignment, student, "covered", "covered", "covered", playback=clip.read_bytes())


def at_desk(page):
    page.locator("[data-desk][data-ready]").wait_for()
    return page


def test_the_draft_follows_the_marks_until_it_is_edited(teacher, assignment, fluent, visit):
    share(teacher, assignment, False)
    page = at_desk(visit(teacher, url("submission", fluent)))
    comment = page.get_by_label("Comment for the student")

    def choose(name, level):
        page.locator(f".decision [name^={name}][value='{level}']").first.check()

    def written():
        return comment.input_value()

    def wait_for(text):
        page.wait_for_function(
            "([field, text]) => field.value.includes(text)", arg=[comment.element_handle(), text]
        )

    comment.fill("Dear Wei,")
    choose("level", 4)
    choose("row_", 2)
    page.get_by_role("button", name="Draft it").dblclick()
    wait_for(SAID[0])
    assert "Zq" not in written()
    page.get_by_role("button", name="Name them").click()
    wait_for("Zqpendulum")
    assert written().startswith("Dear Wei,\n\nWhat went well:")
    assert written().count("What went well:") == 1

    choose("row_", 1)
    wait_for("to reach “Rich”")
    comment.fill(edited := written().replace("Correct.", "All correct."))
    page.get_by_role("button", name="Draft it").click()
    expect(page.get_by_text("You have edited this draft")).to_be_visible()
    choose("row_", 0)
    expect(page.get_by_text("Your marks have changed since this was drafted.")).to_be_visible()
    assert written() == edited

    # A change of mind just before saving must not send the praise with the fail.
    comment.fill("")
    choose("row_", 2)
    page.get_by_role("button", name="Draft it").click()
    wait_for("What went well:")
    at_desk(page.reload() and page)
    wait_for("What went well:")
    page.evaluate("() => fetch(location.href).then((answer) => answer.text())")
    choose("level", 0)
    page.get_by_label("Reason").fill("Off the topic.")
    choose("row_", 0)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved, and ready to release.")).to_be_visible()
    assert Decision.objects.get().comment.startswith("To work on:\n• Content: Thin.")
    assert "What went well" not in Decision.objects.get().comment


def test_a_spoken_comment_is_recorded_corrected_released_and_played(
    teacher, student, fluent, visit
):
    page = at_desk(visit(teacher, url("submission", fluent)))
    page.on("dialog", lambda dialog: dialog.accept())
    add = page.get_by_role("button", name="Add spoken comment")

    def speak():
        expect(page.get_by_role("timer")).to_contain_text("0:0")
        page.wait_for_function(
            "() => /^0:0[2-9]|^0:[1-5]/.test(document.querySelector('[role=timer]').textContent)"
        )
        page.keyboard.press("'")
        expect(add).to_be_focused()

    page.get_by_role("button", name="Record", exact=True).dblclick()
    speak()
    expect(page.get_by_label("On the whole talk")).to_be_checked()
    page.locator("[data-drop]").click()
    page.evaluate("document.querySelector('video').currentTime = 7")
    page.keyboard.press("'")
    speak()

    page.locator(".decision [name=level][value='3']").check()
    page.get_by_role("button", name="Save and release").click()
    expect(page.get_by_text("is not saved yet")).to_be_visible()
    at_desk(page.reload() and page)
    expect(page.get_by_text("This browser has kept a spoken comment")).to_be_visible()
    page.set_viewport_size(PHONE)
    assert faults_of(page) == []
    add.dblclick()
    expect(page.get_by_text("is being prepared for playing")).to_be_visible()
    comment = Comment.objects.get()
    assert comment.seconds == 7

    attempt_next(Job.Queue.PREVIEW.value, "a worker")
    expect(page.locator(".spoken audio")).to_be_visible()
    # The recogniser has its own test. Here the page must only show what it wrote.
    spoken_comments.keep_transcript(comment, "Mind the tilled.")
    expect(page.locator(".spoken .typed")).to_have_text("Mind the tilled.")
    page.get_by_text("Edit", exact=True).click()
    expect(transcript := page.get_by_label("Transcript of the comment")).to_have_value(
        "Mind the tilled."
    )
    transcript.fill("Mind the <tilt>.")
    transcript.press("Control+Enter")
    expect(page.get_by_text("corrected by the teacher")).to_be_visible()
    page.get_by_role("button", name="Save and release").click()
    expect(page.get_by_text("The grade is released.").first).to_be_visible()
    expect(add).to_be_hidden()

    page = visit(student, url("submission", fluent))
    expect(page.locator(".spoken .typed")).to_have_text("Mind the <tilt>.")
    page.keyboard.press("Tab")
    page.evaluate("document.querySelector('video').play()")
    page.evaluate("document.querySelector('audio').play()")
    page.wait_for_function("() => document.querySelector('audio').currentTime > 0.5")
    assert page.evaluate("document.querySelector('video').paused")
    assert faults_of(page) == []


def test_a_fold_opens_on_a_refused_field_and_says_what_it_holds(teacher, course, visit):
    page = visit(teacher, url("new_assignment", course))
    page.get_by_label("Title", exact=True).fill("Speaking")
    fold, attempts = page.get_by_text("Cut-off and attempts"), page.locator("[name=max_attempts]")
    fold.click()
    attempts.fill("0")
    fold.click()
    page.get_by_role("button", name="Oral English").dblclick()
    expect(page.get_by_role("button", name="Oral English", pressed=True)).to_be_visible()
    page.get_by_role("button", name="Create assignment").click()
    expect(attempts).to_be_focused()
    attempts.fill("2")
    fold.click()
    expect(page.get_by_text("Attempts: 2")).to_be_visible()
    assert faults_of(page) == []
    page.get_by_role("button", name="Create assignment").click()
    expect(page.get_by_text("The assignment is open")).to_be_visible()
    made = Assignment.objects.get(title="Speaking")
    assert (made.max_attempts, made.current_criteria().criteria.oral) == (2, True)

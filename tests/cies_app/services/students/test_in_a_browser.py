"""The student's pages on a phone, under the site's Content-Security-Policy."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from cies_app.models import Assignment, Submission
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.marking.comments import add_comment
from tests.accessibility import PHONE, faults_of
from tests.cies_app.classroom import decide, url, waiting
from tests.cies_app.services.students.talks import (
    SOURCES,
    STRUCTURE,
    analysed,
    practice_run,
    set_standard,
    talk,
)
from tests.cies_app.tus_client import Tus

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture(autouse=True)
def on_a_phone(tab):
    tab.set_viewport_size(PHONE)


@pytest.fixture
def pages(teacher, student, course, assignment, clip):
    """Those that hold more than in the walk of the whole site."""
    set_standard(assignment)
    due_at = timezone.now() + timedelta(days=1)
    Assignment.objects.update(instructions="Explain why a pendulum keeps time.", due_at=due_at)
    set_assignment(teacher, course, "Why the seasons change")
    analysed(practice_run(assignment, student), talk(70))
    run = analysed(practice_run(assignment, student), talk(95))
    first = analysed(waiting(assignment, student), talk(75))
    decide(teacher, first, "", level=0, and_release=True)
    graded = analysed(waiting(assignment, student, playback=clip.read_bytes()))
    add_comment(teacher, graded, 12, "The example of the clock makes this easy to picture.")
    rubric = {STRUCTURE.key: 1, SOURCES.key: 2}
    decide(teacher, graded, "", level=2, rubric=rubric, comment="Well told.", and_release=True)
    return [url("course", course), url("submission", run), url("submission", graded)]


def test_advice_and_full_feedback_meet_wcag_on_a_phone(student, pages, visit):
    for address in pages:
        page = visit(student, address)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert faults_of(page) == [], address


def test_a_practice_upload_waits_out_the_rate_limit_and_is_no_hand_in(
    student, assignment, unscreened, settings, visit
):
    settings.CIES = {**settings.CIES, "RATE_LIMITS": {"upload": (1, 600)}}
    Tus(student, assignment).create(8)
    page = visit(student, url("practice", assignment))
    page.clock.install()
    file = {"name": "talk.mp4", "mimeType": "video/mp4", "buffer": b"a recording"}
    page.get_by_label("Your recording").set_input_files(file)
    page.get_by_role("button", name="Get advice", exact=True).click()
    expect(page.get_by_text("starts by itself")).to_be_visible()
    settings.CIES = {**settings.CIES, "RATE_LIMITS": {"upload": None}}
    page.clock.fast_forward(601_000)
    expect(page.get_by_role("heading", name="Practice run 1")).to_be_visible()
    assert Submission.objects.get().practice


def test_a_kept_take_is_offered_only_as_the_kind_that_it_was_recorded_as(
    student, assignment, unscreened, visit
):
    keep = """async (content) => {
        const shelf = await import("/static/cies/recorder/shelf.js");
        const { owner } = document.querySelector("[data-recorder]").dataset;
        const take = { id: content, owner, started: Date.now(), type: "audio/webm", seconds: 20 };
        await shelf.addChunk(take, 0, new Blob([content]));
    }"""
    visit(student, url("assignment", assignment)).evaluate(keep, "for a grade")
    page = visit(student, url("practice", assignment))
    for content in ("first practice", "second practice"):
        page.evaluate(keep, content)
    for name, button, takes, heading in (
        ("practice", "Get advice on this take", 2, "Practice run 1"),
        ("assignment", "Hand in this take", 1, "Receipt"),
        ("practice", "Get advice on this take", 1, "Practice run 2"),
    ):
        page = visit(student, url(name, assignment))
        expect(page.locator("[name=recorder-take]")).to_have_count(takes)
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
    kinds = {each.original.read(): each.practice for each in Submission.objects.all()}
    assert kinds == {b"for a grade": False, b"first practice": True, b"second practice": True}

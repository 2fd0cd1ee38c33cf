"""Attempts and their grades, as a teacher and a student see them."""

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from playwright.sync_api import expect

from cies_app.models import ImportEntry, Submission
from cies_app.services.imports import staging
from tests.accessibility import PHONE, faults_of
from tests.cies_app.classroom import url
from tests.cies_app.services.queue_entries.grades import (
    SILENT,
    attempt,
    counting,
    gradebook,
    past_due,
    release,
)
from tests.cies_app.views.desk.marking import change, joined, mark

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture(autouse=True)
def on_a_phone(tab):
    tab.set_viewport_size(PHONE)


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def shows(page, text):
    expect(page.get_by_role("main")).to_contain_text(text)


def test_a_file_given_to_the_wrong_student_is_withdrawn_found_again_and_moved(
    teacher, student, ada, assignment, visit
):
    wrong = release(teacher, attempt(assignment, student), "B")
    page = visit(teacher, url("submission", wrong))
    follow(page, "Change this hand-in")
    assert faults_of(page) == []
    press(page, "Withdraw the hand-in")
    shows(page, "the student cannot open it")
    follow(page, "Back to the queue")
    follow(page, "Withdrawn 1")
    follow(page, "Wei Zhang")
    press(page, "Put the hand-in back")
    assert gradebook(teacher, assignment) == {"ada": "", "wei": "B"}
    follow(page, "Change this hand-in")
    page.get_by_label("Student", exact=True).select_option(str(ada.pk))
    press(page, "Move the hand-in")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ada Lovelace")
    page.get_by_role("button", name="Release to student").click()
    shows(page, "Released to the student")
    assert gradebook(teacher, assignment) == {"ada": "B", "wei": ""}


def test_the_grade_shows_before_and_beside_a_new_attempt(teacher, student, assignment, visit):
    first = release(teacher, attempt(assignment, student), "A+")
    shows(visit(student, url("assignment", assignment)), "Your grade is A+. If you hand in again")
    second = attempt(assignment, student)
    shows(visit(student, url("course", assignment.course)), "A+")
    page = visit(teacher, url("submission", second))
    shows(page, "Attempt 1 has the released grade A+")
    follow(page, "Open attempt 1")
    follow(page, "Change this hand-in")
    press(page, "Make this attempt count")
    assert counting() == first


def test_a_teacher_asks_for_a_new_recording_after_the_cut_off(teacher, student, assignment, visit):
    past_due(assignment, closes_at=timezone.now())
    page = visit(teacher, url("submission", attempt(assignment, student, **SILENT)))
    follow(page, "Ask for a new recording")
    page.get_by_label("What should the student do").fill("Turn <b>the microphone</b> on.")
    press(page, "Send the request")
    shows(page, "has been asked for a new recording")
    page = visit(student, url("course", assignment.course))
    shows(page, "Needs a new recording")
    follow(page, "Pendulums")
    shows(page, "Turn <b>the microphone</b> on.")
    expect(page.get_by_label("Your recording", exact=True)).to_be_attached()
    assert faults_of(page) == []


def test_start_reviewing_leads_to_moderation(teacher, student, course, assignment, visit):
    change(assignment, double_marking=True)
    submission = attempt(assignment, student)
    for level, marker in enumerate((teacher, joined(course, "second"))):
        mark(marker, submission, "", level=level, reason="As seen.")
    page = visit(teacher, url("assignment", assignment))
    follow(page, "Start reviewing")
    shows(page, "The two marks differ")


def test_a_file_matched_by_hand_to_a_student_with_a_hand_in_waits_for_a_second_look(
    teacher, student, ada, assignment, visit, clip
):
    own = attempt(assignment, student)
    for name in ("Ada Lovelace.mp4", "IMG_0042.MOV"):
        staging.add_whole(teacher, assignment, ContentFile(clip.read_bytes(), name))
    page = visit(teacher, url("import", assignment))
    page.get_by_label("IMG_0042.MOV").select_option(str(student.pk))
    press(page, "Hand in the matched files")
    page.get_by_role("heading", name="Handed in").wait_for()
    assert Submission.objects.get(student=student) == own
    shows(page, "Has a hand-in")
    press(page, "Hand in the matched files")
    page.get_by_role("heading", name="Handed in 2").wait_for()
    assert ImportEntry.objects.get(student=student).submission.attempt == 2

"""The slide gallery, its search, and where the slides' pictures may go."""

import hashlib
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from cies_app.adapter import Role
from cies_app.models import Job, Submission
from cies_app.services.enrolment.courses import roster
from cies_app.services.jobs import enqueue
from cies_app.services.recordings import removal
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.jobs import stored_features
from grading.assessment import Section
from tests.cies_app import classroom
from tests.cies_app.classroom import decide, person, signed_in, slide_picture, url
from tests.grading.vision.scenes import film, slide


@pytest.fixture
def talk(assignment, student):
    return classroom.with_slides(classroom.waiting(assignment, student))


def picture(user, submission, second, name="slide_picture"):
    return signed_in(user).get(reverse(f"cies:{name}", args=[submission.pk, second]))


@pytest.mark.parametrize("name", ["slide_picture", "api_slide_picture"])
def test_a_picture_is_the_slide_at_that_second_and_is_private(teacher, talk, name):
    for user in (teacher, talk.student):
        found = [picture(user, talk, second, name).content for second in (0, 5, 15)]
        assert found == [slide_picture(0), slide_picture(1), slide_picture(0)]
    assert "no-store" in picture(teacher, talk, 5, name)["Cache-Control"]
    assert {picture(teacher, talk, late, name).status_code for late in (18, 10**400)} == {404}
    roster().enrol(talk.assignment.course, classmate := person("classmate"), Role.STUDENT)
    assert picture(classmate, talk, 5, name).status_code == 404


def test_the_student_sees_the_gallery_after_release(teacher, talk):
    client = signed_in(talk.student)
    assert "Galileo" not in client.get(url("submission", talk)).text
    decide(teacher, talk, and_release=True)
    page = client.get(url("submission", talk))
    assert "The &lt;i&gt;period&lt;/i&gt; depends" in page.text
    speech = [each["speech"] for each in page.context["gallery"]]
    assert speech == ["Pendulums", "<b>swing.</b>", ""]


def test_rest_gives_the_slides_and_the_outline(teacher, talk):
    found = signed_in(teacher).get(url("api_desk", talk)).json()["assessment"]
    assert [each["text"] for each in found["slides"]] == [s.text for s in classroom.SLIDES]
    assert found["outline"][0] == {"start": 1, "end": 12.5, "title": "摆的周期"}


def test_a_talk_without_slides_shows_its_topics(teacher, assignment, student):
    outline = (Section(0, 9, "Why it swings"), Section(9, 20, "How clocks use it"))
    talk = classroom.assess(classroom.waiting(assignment, student), outline=outline)
    page = signed_in(teacher).get(url("submission", talk)).text
    assert "How clocks use it" in page
    assert 'class="gallery"' not in page


def test_the_pictures_go_with_the_recording_and_the_text_stays(
    teacher, talk, stored, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        removal.delete_recordings([talk])
    assert (stored(), picture(teacher, talk, 5).status_code) == ([], 404)
    page = signed_in(teacher).get(url("submission", talk)).text
    assert "Galileo" in page
    assert "/slides/" not in page


def test_a_students_export_holds_the_pictures(talk):
    export = ZipFile(BytesIO(signed_in(talk.student).post(url("my_data")).getvalue()))
    (name,) = (name for name in export.namelist() if name.endswith("slides.zip"))
    assert ZipFile(export.open(name)).read("002.jpg") == slide_picture(1)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_worker_stores_the_pictures_apart_and_makes_lost_ones_again(
    teacher, assignment, student, tmp_path
):
    recording = film(tmp_path, lambda time: slide(), 2, rate=2).read_bytes()
    talk = classroom.waiting(assignment, student)
    Path(talk.original.path).write_bytes(recording)
    Submission.objects.update(sha256=hashlib.sha256(recording).hexdigest(), size=len(recording))
    enqueue(Submission.objects.get(), Job.Kind.ANALYSE)
    attempt_next(Job.Queue.GRADING, "one")
    talk.refresh_from_db()
    assert [each.text for each in talk.assessment.findings.slides] == ["Energy, part 1"]
    assert stored_features.read(talk.features.name).slide_pictures == ()
    first = picture(teacher, talk, 1).content

    Path(talk.slide_pictures.path).write_bytes(b"damaged")
    assert picture(teacher, talk, 1).status_code == 404
    attempt_next(Job.Queue.GRADING, "one")
    assert picture(teacher, talk, 1).content == first
    assert first.startswith(b"\xff\xd8")


@pytest.mark.browser
def test_the_search_covers_the_slides_and_a_key_opens_the_gallery(teacher, talk, visit):
    tab = visit(teacher, url("submission", talk))
    lines, search = tab.locator(".transcript > li:visible"), tab.get_by_role("searchbox")
    for typed, found in (("galileo", "Galileo timed a lamp"), ("擺的", "摆的周期"), ("", "swing")):
        search.fill(typed)
        expect(lines).to_contain_text([found])
        expect(lines).to_have_count(1)
    tab.keyboard.press("Escape")
    tab.keyboard.press("o")
    expect(tab.locator(".gallery img").first).to_have_js_property("naturalWidth", 160)

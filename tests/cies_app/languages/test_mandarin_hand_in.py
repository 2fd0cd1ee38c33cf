"""A synthetic Mandarin talk, from an assignment that did not allow it to the feedback."""

import hashlib
from dataclasses import replace
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

import grading
from cies_app.models import Job, Submission
from cies_app.services.assignments.assignments import change_assignment
from cies_app.services.jobs import enqueue
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.jobs import assessing
from cies_app.workers.runtime.next_job import next_job
from grading.criteria import Criteria
from tests.accessibility import PHONE, faults_of
from tests.cies_app.classroom import assess, decide, signed_in, url, waiting

MARKED = """() => [...CSS.highlights.get("cies-found")].map(String)"""


@pytest.fixture(scope="module")
def recording(shared):
    return shared / "faults/speech/mandarin.ogg"


@pytest.fixture(scope="module")
def heard(recording):
    return grading.analyse(recording, language="zh")


@pytest.fixture
def handed_in(assignment, student, recording):
    def handed_in(features):
        submission = waiting(assignment, student, playback=None)
        Path(submission.original.path).write_bytes(recording.read_bytes())
        submission.sha256 = hashlib.sha256(recording.read_bytes()).hexdigest()
        submission.features.save("features", ContentFile(features.to_bytes()))
        return assess(submission, verdict="cannot_assess")

    return handed_in


def work():
    while next_job(Job.Queue.GRADING):
        attempt_next(Job.Queue.GRADING, "one")
    return Submission.objects.get()


def allow(teacher, assignment, language, **more):
    change_assignment(teacher, assignment, "Talk", "", Criteria(language=language, **more))
    return work()


def text_of(submission):
    return "".join(word.word for word in submission.assessment.findings.transcript)


def test_the_sound_is_heard_again_only_for_an_added_language(teacher, assignment, handed_in, heard):
    # As if an English assignment had taken the talk for English.
    misheard = tuple(replace(word, word="when", language="en") for word in heard.words)
    first = handed_in(replace(heard, words=misheard, language="en", heard_for=("en",)))
    assert allow(teacher, assignment, "en", key_terms=("x",)).features == first.features

    again = allow(teacher, assignment, "zh", key_terms=("问题",))
    assert again.features != first.features
    assert (again.verdict, text_of(again).count("问题")) == ("qualified", 2)

    traditional = allow(teacher, assignment, "zh-Hant", key_terms=("问题",))
    assert traditional.features == again.features
    assert (traditional.verdict, text_of(traditional).count("問題")) == ("qualified", 2)


def test_without_its_recording_work_is_scored_as_it_was_heard(
    teacher, assignment, handed_in, heard
):
    first = handed_in(heard)
    Submission.objects.update(original="")
    scored = allow(teacher, assignment, "en,zh")
    assert (scored.features, scored.verdict) == (first.features, "qualified")


def test_a_language_added_during_an_analysis_is_listened_for(
    teacher, assignment, student, heard, monkeypatch
):
    asked = []

    def overtaken(lease, function, path, language, **options):
        if function.endswith(":plan"):
            return {"blocks": []}
        asked.append(language)
        change_assignment(teacher, assignment, "Talk", "", Criteria(language="en,zh"))
        return replace(heard, heard_for=tuple(language.split(",")))

    monkeypatch.setattr(assessing, "_call", overtaken)
    enqueue(waiting(assignment, student), Job.Kind.ANALYSE)
    assert (work().verdict, asked) == ("qualified", ["en", "en,zh"])


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_a_teacher_chooses_mandarin_and_both_read_it(
    visit, teacher, student, assignment, handed_in, heard
):
    submission = handed_in(heard)
    tab = visit(teacher, url("edit_assignment", assignment))
    tab.set_viewport_size(PHONE)
    for fold in ("Languages and oral work", "Measures and key terms"):
        tab.get_by_role("heading", name=fold).click()
    script = tab.get_by_label("Mandarin is written in")
    expect(script).to_be_hidden()
    tab.get_by_label("Mandarin", exact=True).check()
    tab.get_by_label("English", exact=True).uncheck()
    script.select_option(label="Traditional characters")
    tab.get_by_label("Key terms").fill("问题、")
    assert faults_of(tab) == []
    tab.get_by_role("button", name="Save assignment").click()
    expect(tab.get_by_text("is being scored again")).to_be_visible()
    submission = work()

    visit(teacher, url("submission", submission))
    expect(tab.get_by_text("Languages spoken: Mandarin 100%")).to_be_visible()
    lines = tab.locator(".transcript > li:visible > span")
    assert "".join(lines.all_inner_texts()) == text_of(submission)
    for typed in ("问题", "問題", "問题"):
        tab.get_by_label("Search the transcript").fill(typed)
        assert tab.evaluate(MARKED) == ["問題", "問題"]
        assert all("問題" in line for line in lines.all_inner_texts())
    assert faults_of(tab) == []

    decide(teacher, submission, "qualified", and_release=True)
    visit(student, url("submission", submission))
    expect(tab.locator("dt", has_text="Characters a minute").first).to_be_visible()
    assert "Words a minute" not in tab.inner_text("body")
    assert "問題" in signed_in(student).get(url("captions", submission)).text

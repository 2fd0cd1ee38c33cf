import re

import pytest

from cies_app.models import Assignment, CourseModel, Submission
from cies_app.services.assignments.assignments import set_assignment
from cies_app.services.scoring import standard_for
from grading import Criteria
from grading.assessment import ReadWord, Timeline, Word
from grading.criteria import Band
from tests.cies_app import classroom
from tests.cies_app.classroom import signed_in, url

ORAL = {
    "transcript": (
        Word("The", 0.5, 1.0),
        Word("um", 3.0, 3.5, "filler"),
        Word("<i>cat</i>", 8.0, 8.5, "pause"),
    ),
    "reading": (
        ReadWord("kept", "The", "The", 0.5, 1.0),
        ReadWord("skipped", "<b>black</b>", None, 1.0, 1.0),
        ReadWord("changed", "cap", "cat", 8.0, 8.5),
    ),
    "timeline": Timeline(fluency=(6.4,) * 20, segments=classroom.RESULT.timeline.segments),
    "oral_trained": ("fluency", "pronunciation", "rhythm"),
}


def test_a_teacher_sets_a_text_to_read_and_the_student_sees_it(teacher, course, student):
    form = signed_in(teacher).get(url("new_assignment", course) + "?preset=oral").context["form"]
    typed = {field.name: field.value() or "" for field in form}
    typed |= {"title": "Reading", "text": "The <b>black</b> cat.", "text_read_low": "80"}
    typed["text_read_use"] = "criterion"
    signed_in(teacher).post(url("new_assignment", course), typed)
    assignment = Assignment.objects.get()
    criteria = assignment.current_criteria().criteria
    assert criteria.oral
    assert set(criteria.bands) == {"fluency", "pronunciation", "text_read"}
    page = signed_in(student).get(url("assignment", assignment)).text
    assert "The &lt;b&gt;black&lt;/b&gt; cat." in page
    assert "A sound recording is enough" in page
    assert page.index("Read this aloud") < page.index("Record here") < page.index('type="file"')


@pytest.mark.parametrize(
    ("criteria", "mode"),
    [
        (Criteria(oral=True), "sound"),
        (Criteria(), "camera"),
        (Criteria({"facing_camera": Band(low=0.5)}, oral=True), "camera"),
    ],
)
def test_the_recorder_starts_on_sound_where_sound_is_enough(
    teacher, course, student, criteria, mode
):
    assignment = set_assignment(teacher, course, "Speaking", criteria=criteria)
    page = signed_in(student).get(url("assignment", assignment)).text
    assert re.findall(r'name="recorder-mode" value="(\w+)" checked', page) == [mode]
    assert ("A sound recording is enough" in page) == (mode == "sound")


def test_a_student_is_told_which_language_to_speak(teacher, course, student):
    assignment = set_assignment(teacher, course, "Pendel", criteria=Criteria(language="de"))
    assert "Language</dt><dd>German" in signed_in(student).get(url("assignment", assignment)).text


def test_a_skipped_phrase_has_one_mark(teacher, assignment, student):
    skipped = tuple(ReadWord("skipped", word, None, 1.0, 1.0) for word in ("very", "old"))
    submission = classroom.assess(classroom.waiting(assignment, student), reading=skipped)
    page = signed_in(teacher).get(url("submission", submission)).text
    assert re.findall("<del>(.*?)</del>", page) == ["very old"]


@pytest.mark.parametrize("kind", ["audio", "video"])
def test_sound_alone_gets_a_player_without_a_screen(assessed, kind):
    Submission.objects.update(playback_type=f"{kind}/mp4")
    client = signed_in(assessed.student)
    assert ("sound-only" in client.get(url("submission", assessed)).text) == (kind == "audio")
    assert client.get(url("status", assessed)).json()["sound_only"] == (kind == "audio")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"text_read_low": "80"}, "Give the text"),
        ({"fluency_low": "6", "language": "de"}, "Oral scores are for English"),
    ],
)
def test_a_limit_that_could_never_be_measured_is_refused(teacher, course, typed, cause):
    assert (
        cause
        in signed_in(teacher).post(url("new_assignment", course), {"title": "A", **typed}).text
    )


def test_slips_are_named_in_words_and_reach_the_student_on_release(teacher, course, student):
    assignment = set_assignment(teacher, course, "Speaking", criteria=Criteria(oral=True))
    submission = classroom.assess(classroom.waiting(assignment, student), **ORAL)
    address = url("submission", submission)
    assert "filler" not in signed_in(student).get(address).text
    classroom.decide(teacher, submission, and_release=True)
    for person in (teacher, student):
        page = signed_in(person).get(address).text
        assert 'data-seek="2.30"><mark>um</mark> <small>filler</small>' in page
        assert 'data-seek="2.80"><small>pause</small></button> &lt;i&gt;cat' in page
        assert "<del>&lt;b&gt;black&lt;/b&gt;</del> <small>skipped</small>" in page
        assert "<mark>cap</mark> <small>heard as cat</small>" in page
        assert "Expressiveness is not learnt from any rater" in page
        assert "lane-fluency" in page
        assert ("lane-model" in page) == (person == teacher)


def test_oral_work_is_judged_on_its_criteria_in_a_course_with_a_model(
    teacher, course, assignment, student
):
    course.model = CourseModel.objects.create(unit=course.unit, version="a1", figures={})
    course.save()
    oral = set_assignment(teacher, course, "Speaking", criteria=Criteria(oral=True))
    assert standard_for(classroom.waiting(oral, student))[1] is None
    assert standard_for(classroom.waiting(assignment, student))[1] == course.model


def test_oral_work_gets_no_warning_about_its_picture(teacher, course, student):
    oral = set_assignment(teacher, course, "Speaking", criteria=Criteria(oral=True))
    submission = classroom.waiting(oral, student)
    submission.early_problems = [
        {"code": code, "start": 0, "end": 20, "message": f"About {code}."}
        for code in ("no_video", "noisy")
    ]
    submission.save()
    page = signed_in(student).get(url("submission", submission)).text
    assert "About noisy." in page
    assert "About no_video." not in page
